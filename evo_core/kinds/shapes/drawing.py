"""Anti-aliased pictures of shapes, at any size."""

import math

import numpy as np

from ...jobs import Job, map_in_steps
from ...support.arrays import Floats
from ...support.jit import kernel
from .canvas import color_of
from .genome import Shapes
from .outlines import BOTTOM, COLUMNS, EDGE_NUMBERS, OPACITY, TOP, Rows, crossings, prepare
from .vectors import (
    address,
    after,
    ceiling,
    four,
    greater,
    greatest,
    lane,
    least,
    lesser,
    load4,
    store,
    total,
    zero_to_fifteen,
)

_BAND_PIXELS = 1 << 16


def picture(
    genome: Shapes, width: int, height: int, is_smooth: bool = True, threads: int | None = None
) -> Job[Floats]:
    """Display RGBA. In other proportions than the photo's, it has transparent margins."""
    scale = min(width / genome.width, height / genome.height)
    # A side that differs only by rounding gets no margin.
    inner_width, inner_height = (
        side if abs(side - own * scale) <= 1 + side / 200 else max(round(own * scale), 1)
        for side, own in ((width, genome.width), (height, genome.height))
    )
    inner = yield from stretched(genome, inner_width, inner_height, is_smooth, threads)
    if (inner_width, inner_height) == (width, height):
        return inner
    pixels = np.zeros((height, width, 4), np.float32)
    top, left = (height - inner_height) // 2, (width - inner_width) // 2
    pixels[top : top + inner_height, left : left + inner_width] = inner
    return pixels


def stretched(
    genome: Shapes, width: int, height: int, is_smooth: bool = True, threads: int | None = None
) -> Job[Floats]:
    """As `picture`, but it fills any proportions."""
    pixels = np.empty((height, width, 4), np.float32)
    rows, ground = genome.rows(1.0), genome.ground()
    across, down = width / genome.width, height / genome.height
    band_height = max(_BAND_PIXELS // width, 1)
    _find_bounds(rows, np.empty(EDGE_NUMBERS))
    yield 0.0

    def draw_band(top: int) -> None:
        band = pixels[top : top + band_height]
        seen = rows[(rows[:, BOTTOM] * down > top) & (rows[:, TOP] * down < top + len(band))]
        _draw(band, top, seen, np.empty(EDGE_NUMBERS), ground, across, down, is_smooth)

    yield from map_in_steps(draw_band, range(0, height, band_height), threads, 0.03)
    return pixels


@kernel
def _find_bounds(shapes: Rows, edges: Rows) -> None:
    for index in range(len(shapes)):
        prepare(after(address(shapes), index * COLUMNS), address(edges))


@kernel
def _draw(
    band: Floats,
    top: int,
    shapes: Rows,
    scratch: Rows,
    ground: Floats,
    across: float,
    down: float,
    is_smooth: bool,
) -> None:
    """A pixel's coverage is the mean of sixteen level lines through it, each of them exact."""
    height, width, _ = band.shape
    pixels, edges = address(band), address(scratch)
    for pixel in range(width * height):
        store(pixels, 4 * pixel, load4(address(ground), 0))
    lines = (zero_to_fifteen() - 7.5) * (1 / 16 if is_smooth else 0.0) + 0.5
    for index in range(len(shapes)):
        shape = after(address(shapes), index * COLUMNS)
        prepare(shape, edges)
        color, opacity = color_of(shape), shape[OPACITY]
        last = min(math.ceil(shape[BOTTOM] * down), top + height)
        for row in range(max(math.floor(shape[TOP] * down), top), last):
            starts, ends = crossings(shape, edges, (lines + row) / down)
            starts = lesser(greater(starts * across, 0.0), width)
            ends = lesser(greater(ends * across, starts), width)
            if not is_smooth:
                starts, ends = ceiling(starts - 0.5), ceiling(ends - 0.5)
            solid_start, solid_end = greatest(starts), least(ends) - 1
            line = after(pixels, 4 * (row - top) * width)
            for column in range(int(least(starts)), math.ceil(greatest(ends))):
                share = opacity
                if not solid_start <= column <= solid_end:
                    lengths = lesser(ends, column + 1) - greater(starts, column)
                    share *= total(greater(lengths, 0.0)) / 16
                under = load4(line, 4 * column)
                store(line, 4 * column, under + (color - under) * share)
    for pixel in range(width * height):
        value = load4(pixels, 4 * pixel)
        alpha = 1 - lane(value, 3)
        value = lesser(value * (1 / alpha if alpha > 1e-5 else 0.0), 1.0)
        store(pixels, 4 * pixel, four(lane(value, 0), lane(value, 1), lane(value, 2), alpha))
