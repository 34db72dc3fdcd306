"""One generation: each island mutates the shapes of one region, and then they cross-breed."""

import math
from collections.abc import Sequence

import numpy as np

from ...jobs import Job, map_in_steps
from ...support.arrays import Rng
from . import search
from .canvas import ScoreCanvas, squared_errors
from .outlines import BOTTOM, DEPTH, ISLAND, LEFT, RIGHT, TOP, Rows

# About 10 ms of work, in pixels.
STEP = 6e6
_SHAPES_PER_ISLAND = 16


def evolve_apart(
    parent: Rows, canvases: Sequence[ScoreCanvas], rules: search.MoveRules, rng: Rng, threads: int
) -> Job[list[tuple[float, Rows]]]:
    """Each island's fitness and shapes. The first canvas must be composed for the parent."""
    count = len(parent)
    canvases = canvases[: max(count // _SHAPES_PER_ISLAND, 1)]
    parent = parent.copy()
    parent[:, DEPTH] = np.arange(count)
    # The borders move each time, so that no two shapes are always on different islands.
    angle = rng.uniform(0, math.pi)
    across, down = parent[:, LEFT] + parent[:, RIGHT], parent[:, TOP] + parent[:, BOTTOM]
    order = np.argsort(across * math.cos(angle) + down * math.sin(angle), kind="stable")
    parent[order, ISLAND] = np.arange(count) * len(canvases) // max(count, 1)
    for canvas in canvases[1:]:
        for plane in ("error", "under", "through"):
            np.copyto(getattr(canvas, plane), getattr(canvases[0], plane))
        yield 0.0
    variants, reached = [parent.copy() for _ in canvases], [0 for _ in canvases]

    def advance(island: int) -> None:
        reached[island] = search.revise(
            canvases[island], variants[island], reached[island], island, rules, STEP
        )

    while min(reached) < count:
        yield from map_in_steps(advance, range(len(canvases)), threads, 0.02)
    return [(squared_errors(c)[0], rows) for c, rows in zip(canvases, variants, strict=True)]


def cross(variants: Sequence[Rows]) -> Rows:
    """The child has each region as its island left it."""
    child: Rows = np.concatenate([rows[rows[:, ISLAND] == at] for at, rows in enumerate(variants)])
    return child[np.argsort(child[:, DEPTH], kind="stable")]
