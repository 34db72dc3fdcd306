"""Build the objective for a goal, from the panel's choices or the command line's."""

from collections.abc import Iterable
from pathlib import Path

from ..evo_core.evolution import objectives
from ..evo_core.evolution.objectives import Objective
from ..evo_core.jobs import Job, stage
from ..evo_core.kinds.base import Genome
from ..evo_core.support.errors import blame
from .files import photos

# A larger photo would tell no more.
_PHOTO_SIDE = 512


def objective_for(
    goal: str,
    photo: Path | None,
    complexity: float,
    seen: Iterable[Genome],
    liked: Iterable[Genome],
) -> Job[Objective]:
    """Each goal reads one of these. The genomes may be parsed as they are taken."""
    if goal == "match":
        assert photo is not None
        return (yield from _matching(photo))
    if goal == "complexity":
        return objectives.Complexity(complexity)
    genomes = []
    for genome in liked if goal == "similar" else seen:
        genomes.append(genome)
        yield 0.0
    return objectives.Similar(genomes) if goal == "similar" else objectives.Explore(genomes)


def _matching(path: Path) -> Job[objectives.Match]:
    def sizing(width: int, height: int) -> tuple[int, int]:
        shrink = min(_PHOTO_SIDE / min(width, height), 8 * _PHOTO_SIDE / max(width, height), 1)
        return max(round(width * shrink), 1), max(round(height * shrink), 1)

    photo = (yield from stage(photos.read_file(path, sizing), 0, 0)).pixels
    photo[..., :3] /= photo[..., 3:].clip(1e-6)
    with blame(path):
        return objectives.Match(photo)
