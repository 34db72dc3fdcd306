"""Auto-Evolve on a scene's grid. The artist may do anything meanwhile; only the end changes it."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from threading import Event

import bpy

from ...evo_core.evolution import charts
from ...evo_core.evolution.objectives import Objective
from ...evo_core.evolution.search import Search
from ...evo_core.formats import genome_file
from ...evo_core.jobs import Job, stage, thread_count
from ...evo_core.kinds.base import Genome
from ...evo_core.kinds.registry import KINDS
from ...evo_core.support.errors import InputError
from ...pipeline.goals import objective_for
from .. import paths, scenes
from . import editing, figures, grid, lineages, thumbnails
from .properties.evolve import liked_keys

# The latest that the artist has seen or liked.
_MAX_KNOWN = 150


def evolve(scene: bpy.types.Scene, seed: int, stop: Event) -> Job[str]:
    lineage, settings = scene.evoloom.lineage, scene.evoloom
    cells = lineage.grid.cells
    room = settings.population_size - sum(cell.pinned for cell in cells)
    if room < 1:
        raise InputError("pins fill the grid; unpin some, or raise Population")
    # Locks keep the sections of the first.
    keys = [*lineage.grid.picks.keys(), lineage.grid.active_key, *cells.keys()]
    start = [lineages.genome(lineage, key) for key in dict.fromkeys(keys)]
    make = partial(
        Search,
        settings.kind,
        start=start,
        steering=editing.steering(settings),
        seed=seed,
        count=room,
    )
    generations = settings.evolve.generations
    return _evolve(scene.session_uid, make, _objective(scene), generations, stop)


def _objective(scene: bpy.types.Scene) -> Job[Objective]:
    """Reads the scene at once, and leaves the slow part to the job."""
    evolve, lineage = scene.evoloom.evolve, scene.evoloom.lineage
    photo = paths.resolve(evolve.photo) if evolve.objective == "match" else None

    def parsed(keys: Sequence[str]) -> Iterator[Genome]:
        return map(genome_file.loads, [lineage.genomes[key].text for key in keys[:_MAX_KNOWN]])

    seen, liked = parsed(lineages.seen_keys(lineage)), parsed(liked_keys(lineage))
    return objective_for(evolve.objective, photo, evolve.complexity, seen, liked)


def _evolve(
    scene_uid: int,
    make: Callable[[Objective], Search],
    objective: Job[Objective],
    generations: int,
    stop: Event,
) -> Job[str]:
    figures.shown.pop("evolve", None)
    search = make((yield from objective))

    def show_curve(done: float) -> Job[None]:
        painters = {"fitness": partial(charts.draw, chart=search.chart(generations))}
        caption = f"{search.evaluations:,} candidates tried"
        subject = scene_uid, search.kind_name
        return stage(figures.show("evolve", subject, caption, painters), done, done)

    shown_at = 0.0
    for done in search.run(generations, None, stop.is_set):
        yield done
        if search.history and time.perf_counter() > shown_at + figures.SECONDS_APART:
            yield from show_curve(done)
            shown_at = time.perf_counter()
    if not search.history:
        return "Stopped before the first generation"
    yield from show_curve(1.0)
    if not bpy.app.background:
        yield from stage(_render_thumbnails(scene_uid, search.best), 1, 1)
    bred = max(search.history[-1].generation, 1)
    grid.show_evolved(scenes.find(scene_uid), search.best, bred)
    return f"{KINDS[search.kind_name].label}: the best of {search.evaluations:,} are in the grid"


def _render_thumbnails(scene_uid: int, genomes: Sequence[Genome]) -> Job[None]:
    """A few at a time, or showing the grid would hold the window for all of them."""
    at_once = thread_count(None)
    for first in range(0, len(genomes), at_once):
        scene = scenes.find(scene_uid)
        settings = scene.evoloom
        if settings.kind == genomes[0].kind and settings.lineage:
            with lineages.borrowing(settings.lineage, genomes[first : first + at_once]) as keys:
                thumbnails.render(scene, [thumbnails.for_grid(settings, key) for key in keys])
        yield first / len(genomes)
