"""Pack islands into the unit square: each, in its best quarter turn, drops onto those before it."""

import math

import numpy as np

from ...support.arrays import Doubles, Ints
from ...support.errors import InputError
from ...support.jit import kernel

_CELLS = 2048
TRIES, _MOST_FAILURES = 7, 20
_ANGLES = 18


def pack(outlines: Doubles, starts: Ints, areas: Doubles, gap: float, tries: int) -> Doubles:
    """For each island, the 2 x 3 matrix that takes it to its place. All have one scale.

    `outlines` has shape (edges, 2, 2). `starts` has each island's first edge, and then their count.
    """
    angles, extents = np.zeros(len(areas)), np.zeros((len(areas), 2))
    _straighten(outlines, starts, angles, extents)
    order = np.argsort(-extents.prod(axis=1), kind="stable").astype(np.int32)
    scratch, cells = np.empty((3, _CELLS + 2), np.int32), max(round(gap * _CELLS), 1)
    places, best = np.zeros((2, len(areas), 2, 3))
    fits, too_large = 0.0, min(1 / math.sqrt(areas.sum()), 1 / extents.max()) * _CELLS
    scale = 0.72 * too_large
    while tries > 0 or not fits:
        if _drop_all(outlines, starts, order, angles, scale, cells, scratch, places):
            fits, best[:] = scale, places
        else:
            too_large = scale
        tries, scale = tries - 1, (fits + too_large) / 2 if fits else 0.8 * scale
        if tries < -_MOST_FAILURES:
            raise InputError("it has too many separate faces to unwrap")
    return np.asarray(best / _CELLS)


@kernel
def _bounds(
    outlines: Doubles, first: int, end: int, cos: float, sin: float
) -> tuple[float, float, float, float]:
    left, bottom, right, top = np.inf, np.inf, -np.inf, -np.inf
    for edge in range(first, end):
        for side in range(2):
            u, v = outlines[edge, side, 0], outlines[edge, side, 1]
            x, y = u * cos - v * sin, u * sin + v * cos
            left, right, bottom, top = min(left, x), max(right, x), min(bottom, y), max(top, y)
    return left, bottom, right - left, top - bottom


@kernel
def _straighten(outlines: Doubles, starts: Ints, angles: Doubles, extents: Doubles) -> None:
    """The turn that gives each island its smallest box. No turn at all is preferred."""
    for island in range(len(angles)):
        least = np.inf
        for step in range(_ANGLES):
            angle = step * math.pi / 2 / _ANGLES
            _, _, width, height = _bounds(
                outlines, starts[island], starts[island + 1], math.cos(angle), math.sin(angle)
            )
            if width * height < 0.97 * least:
                least, angles[island] = width * height, angle
                extents[island, 0], extents[island, 1] = width, height


@kernel
def _profile(
    outlines: Doubles,
    first: int,
    end: int,
    cos: float,
    sin: float,
    gap: int,
    lows: Ints,
    highs: Ints,
) -> tuple[int, float, float]:
    """Its lowest and highest cell in each column, with half the gap all around.

    Gives its width, and the shift that brings it there.
    """
    left, bottom, span, _ = _bounds(outlines, first, end, cos, sin)
    width, margin = max(math.ceil(span + gap), 1), gap / 2
    if width > _CELLS:
        return width, 0.0, 0.0
    lows[:width], highs[:width] = 1 << 20, -(1 << 20)
    for edge in range(first, end):
        ax = outlines[edge, 0, 0] * cos - outlines[edge, 0, 1] * sin - left + margin
        ay = outlines[edge, 0, 0] * sin + outlines[edge, 0, 1] * cos - bottom + margin
        bx = outlines[edge, 1, 0] * cos - outlines[edge, 1, 1] * sin - left + margin
        by = outlines[edge, 1, 0] * sin + outlines[edge, 1, 1] * cos - bottom + margin
        if ax > bx:
            ax, ay, bx, by = bx, by, ax, ay
        for column in range(max(int(ax - margin), 0), min(int(bx + margin) + 1, width)):
            one, other = ay, by
            if bx - ax > 1e-9:
                one = ay + (by - ay) * (max(column - margin, ax) - ax) / (bx - ax)
                other = ay + (by - ay) * (min(column + 1 + margin, bx) - ax) / (bx - ax)
            lows[column] = min(lows[column], math.floor(min(one, other) - margin + 1e-6))
            highs[column] = max(highs[column], math.ceil(max(one, other) + margin))
    return width, margin - left, margin - bottom


@kernel
def _drop_all(
    outlines: Doubles, starts: Ints, order: Ints, angles: Doubles, scale: float, gap: int,
    scratch: Ints, places: Doubles,
) -> bool:  # fmt: skip
    sky, lows, highs = scratch[0], scratch[1], scratch[2]
    sky[:] = 0
    for island in order:
        first, end = starts[island], starts[island + 1]
        best, best_turn, best_x, best_y = np.inf, -1, 0, 0
        # A small island's other two turns would gain nothing.
        for turn in range(4 if end - first > 4 else 2):
            angle = angles[island] + turn * math.pi / 2
            cos, sin = scale * math.cos(angle), scale * math.sin(angle)
            width, _, _ = _profile(outlines, first, end, cos, sin, gap, lows, highs)
            if width > _CELLS:
                continue
            height, middle, used = highs[:width].max(), 0.0, 0
            for column in range(width):
                if highs[column] >= lows[column]:
                    middle, used = middle + (highs[column] + lows[column]) / 2, used + 1
            middle /= max(used, 1)
            # The place that leaves its middle lowest is the best.
            for x in range(0, _CELLS - width + 1, width // 24 + 1):
                if (
                    width < 64
                    and x > 0
                    and sky[x - 1] == sky[x]
                    and sky[x + width] == sky[x + width - 1]
                ):
                    continue
                limit, y = min(best - middle, _CELLS - height + 0.5), 0
                for column in range(width):
                    y = max(y, sky[x + column] - lows[column])
                    if y >= limit:
                        break
                if y < limit:
                    best, best_turn, best_x, best_y = y + middle, turn, x, y
        if best_turn < 0:
            return False
        angle = angles[island] + best_turn * math.pi / 2
        cos, sin = scale * math.cos(angle), scale * math.sin(angle)
        width, across, up = _profile(outlines, first, end, cos, sin, gap, lows, highs)
        for column in range(width):
            sky[best_x + column] = max(sky[best_x + column], best_y + highs[column])
        places[island, 0, 0], places[island, 0, 1], places[island, 0, 2] = (
            cos,
            -sin,
            best_x + across,
        )
        places[island, 1, 0], places[island, 1, 1], places[island, 1, 2] = sin, cos, best_y + up
    return True
