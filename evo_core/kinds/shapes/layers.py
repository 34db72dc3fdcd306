"""Shapes as flat faces for a renderer, which blends light where a picture blends display values."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...color.srgb import decode_srgb
from ...jobs import Job, stage
from ...support.arrays import Floats
from . import drawing, islands, search
from .canvas import compose, new_canvas
from .genome import MEASURES, Shape, Shapes
from .options import FEWEST_ROWS
from .outlines import OPACITY, RED

Point = tuple[float, float]

_SIDE = 384
_PASSES = 12
# How far a round shape's sides may stray, as a share of the picture's longer side.
_TOLERANCE = 2e-4
_FACES_PER_STEP = 200


class Face(NamedTuple):
    # (n, 2), in the photo's pixels and inside it.
    corners: Floats
    # Linear RGB, and opacity.
    color: list[float]


class Layers(NamedTuple):
    # From the bottom up, starting with the background unless that is transparent.
    faces: list[Face]
    # The most faces that overlap at any sampled point.
    overlap: int


def layers_of(genome: Shapes) -> Job[Layers]:
    size = tuple(max(side, FEWEST_ROWS) for side in genome.size(_SIDE))
    colors, overlap = yield from stage(_linear_colors(genome, *size), 0, 0.8)
    width, height = genome.width, genome.height
    faces = []
    if genome.background[3]:
        frame = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
        faces.append(Face(frame, _linear(np.array([genome.background]) / 255)[0].tolist()))
    for index, (shape, color) in enumerate(zip(genome.shapes, colors.tolist(), strict=True)):
        corners = _corners(shape, _TOLERANCE * max(width, height))
        for axis, sign, limit in ((0, -1, 0), (0, 1, width), (1, -1, 0), (1, 1, height)):
            corners = _clipped(corners, axis, sign, limit)
        if len(corners) > 2:
            faces.append(Face(np.array(corners, np.float32), color))
        if index % _FACES_PER_STEP == 0:
            yield 0.8 + 0.2 * index / len(colors)
    return Layers(faces, overlap + 1)


def _linear(display: NDArray[Any]) -> Floats:
    linear = display.astype(np.float32)
    linear[..., :3] = decode_srgb(linear[..., :3])
    return linear


def _on_canvas(linear: Floats) -> Floats:
    return np.concatenate([linear[..., :3] * linear[..., 3:], 1 - linear[..., 3:]], axis=-1)


def _linear_colors(genome: Shapes, width: int, height: int) -> Job[tuple[Floats, int]]:
    """Fit each shape's color and opacity again, so that blended light gives the same picture."""
    seen = yield from stage(drawing.stretched(genome, width, height, is_smooth=False), 0, 0.1)
    photo = _on_canvas(_linear(seen))
    ground = _on_canvas(_linear(np.array(genome.background) / 255))
    # An error in light shows more in the dark, by the slope of the display curve.
    weights = np.ones_like(photo)
    weights[..., :3] = np.maximum(photo[..., :3] + photo[..., 3:] / 4, 0.003) ** -1.17 / 5
    scale, across, down = genome.units(width, height)
    canvas, rows = new_canvas(weights, across, down, 0), genome.rows(scale)
    rows[:, RED : OPACITY + 1] = _linear(rows[:, RED : OPACITY + 1])
    rules = search.MoveRules(0.0, 0.002, 0, 1, 0, 0, 0.0, 0.0, math.inf, False)
    for done in range(_PASSES):
        compose(canvas, rows, photo, ground, False)
        reached = 0
        while reached < len(rows):
            yield 0.1 + 0.9 * done / _PASSES
            reached = search.revise(canvas, rows, reached, 0, rules, islands.STEP)
    counters = rows.copy()
    counters[:, OPACITY] = 0.5
    compose(canvas, counters, photo, ground, False)
    overlap = round(-math.log2(max(canvas.through.min(), 1e-300)))
    return rows[:, RED : OPACITY + 1].astype(np.float32), overlap


def _corners(shape: Shape, tolerance: float) -> list[Point]:
    if shape.form not in MEASURES:
        return list(zip(shape.numbers[::2], shape.numbers[1::2], strict=True))
    x, y, a, b, degrees = shape.frame()
    unit: list[Point] = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
    if "rectangle" not in shape.form:
        count = max(4 * math.ceil(math.pi * math.sqrt(max(a, b) / tolerance / 32)), 12)
        turns = (2 * math.pi * index / count for index in range(count))
        unit = [(math.cos(turn), math.sin(turn)) for turn in turns]
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return [(x + a * u * cosine - b * v * sine, y + a * u * sine + b * v * cosine) for u, v in unit]


def _clipped(corners: list[Point], axis: int, sign: int, limit: float) -> list[Point]:
    """Sutherland and Hodgman's method, for one side of the picture."""
    beyond = [sign * (corner[axis] - limit) for corner in corners]
    kept = []
    for index, (x, y) in enumerate(corners):
        if beyond[index] * beyond[index - 1] < 0:
            share = beyond[index] / (beyond[index] - beyond[index - 1])
            last_x, last_y = corners[index - 1]
            kept.append((x + (last_x - x) * share, y + (last_y - y) * share))
        if beyond[index] <= 0:
            kept.append((x, y))
    return kept
