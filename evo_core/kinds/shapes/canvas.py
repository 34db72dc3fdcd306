"""The cached pictures that let a shape be scored in time proportional to its height.

A shape of color c and opacity a adds T a (c - B) to the picture, where B is the canvas under it
and T is what the shapes above let through. With E the error left without the shape, and
r = E + T a B, running sums along each row of T r, |r|^2 - |E|^2 and T^2 total S, Q and N over the
shape. The best a c is k = S / N, clamped, and the squared error changes by Q - 2 k.S + N |k|^2.

A pixel is premultiplied red, green and blue, then transparency, which is 0 for every shape.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ...support.arrays import Floats
from ...support.jit import kernel
from .outlines import (
    BLUE,
    BOTTOM,
    COLUMNS,
    EDGE_NUMBERS,
    GAIN,
    GREEN,
    LEFT,
    OPACITY,
    RED,
    RIGHT,
    TOP,
    Rows,
    crossings,
    prepare,
)
from .vectors import (
    Pointer,
    Vector,
    address,
    after,
    ceiling,
    four,
    greater,
    helper,
    joined,
    lane,
    lesser,
    load4,
    load8,
    store,
    total,
    zero_to_fifteen,
)

# An opaque shape lets this much through, so that it can be divided out again.
_LEAST_THROUGH = 1e-4


class ScoreCanvas(NamedTuple):
    """Arrays, or inside a kernel pointers to them."""

    error: Any
    under: Any
    through: Any
    weights: Any
    sums: Any
    # For two shapes: the first column of each row, and `height + 16` later the end of that row.
    spans: Any
    edges: Any
    # Room for the outlines that a search is comparing.
    spare: Any
    random: Any
    width: int
    height: int
    # Pixels in one of the shapes' units.
    across: float
    down: float


class Window(NamedTuple):
    """The pixels that have running sums: those of every `skip`th row."""

    left: int
    top: int
    right: int
    bottom: int
    skip: int


def new_canvas(weights: Floats, across: float, down: float, seed: int) -> ScoreCanvas:
    height, width, _ = weights.shape
    sums = np.empty(height * (width + 1) * 8 + 8, np.float32)
    return ScoreCanvas(
        np.empty_like(weights),
        np.empty_like(weights),
        np.empty((height, width)),
        weights,
        sums[-sums.ctypes.data % 32 // 4 :],  # Aligned, so that no vector spans two cache lines.
        np.empty(4 * (height + 16), np.int32),
        np.empty(EDGE_NUMBERS),
        np.zeros(4 * COLUMNS),
        np.array([seed], np.uint64),
        width,
        height,
        across,
        down,
    )


@helper
def pointers(c: ScoreCanvas) -> ScoreCanvas:
    return ScoreCanvas(
        address(c.error), address(c.under), address(c.through), address(c.weights),
        address(c.sums), address(c.spans), address(c.edges), address(c.spare), address(c.random),
        c.width, c.height, c.across, c.down,
    )  # fmt: skip


@helper
def whole(canvas: ScoreCanvas) -> Window:
    return Window(0, 0, canvas.width, canvas.height, 1)


@helper
def around(canvas: ScoreCanvas, shape: Pointer, margin: float, skip: int) -> Window:
    left = min(max(int((shape[LEFT] - margin) * canvas.across), 0), canvas.width)
    top = min(max(int((shape[TOP] - margin) * canvas.down), 0), canvas.height)
    right = min(max(int((shape[RIGHT] + margin) * canvas.across) + 1, left), canvas.width)
    bottom = min(max(int((shape[BOTTOM] + margin) * canvas.down) + 1, top), canvas.height)
    return Window(left, top, right, bottom, skip)


@helper
def trace(canvas: ScoreCanvas, shape: Pointer, window: Window, spans: Pointer) -> tuple[int, int]:
    """Fill `spans` for a prepared shape. Returns its first row in the window, and how many."""
    per_row = 1 / window.skip
    top = max(shape[TOP] * canvas.down - 0.5 - window.top, 0.0)
    bottom = min(shape[BOTTOM] * canvas.down - 0.5, window.bottom) - window.top
    first = math.ceil(top * per_row)
    count = math.ceil(bottom * per_row) - first
    for done in range(0, count, 16):
        rows = (zero_to_fifteen() + (first + done)) * window.skip + (window.top + 0.5)
        starts, ends = crossings(shape, canvas.edges, rows * (1 / canvas.down))
        starts = lesser(greater(ceiling(starts * canvas.across - 0.5), window.left), window.right)
        ends = lesser(greater(ceiling(ends * canvas.across - 0.5), starts), window.right)
        store(spans, done, starts)
        store(spans, canvas.height + 16 + done, ends)
    return first, count


@helper
def cover(canvas: ScoreCanvas, shape: Pointer) -> tuple[int, int]:
    """Trace a shape over the whole canvas, for the functions that take its `rows`."""
    prepare(shape, canvas.edges)
    return trace(canvas, shape, whole(canvas), canvas.spans)


@helper
def pixels_of(canvas: ScoreCanvas, rows: tuple[int, int], index: int) -> range:
    start = (rows[0] + index) * canvas.width
    return range(start + canvas.spans[index], start + canvas.spans[canvas.height + 16 + index])


@helper
def color_of(shape: Pointer) -> Vector:
    return four(shape[RED], shape[GREEN], shape[BLUE], 0.0)


@helper
def let_through(shape: Pointer) -> float:
    return float(max(1 - shape[OPACITY], _LEAST_THROUGH))


@helper
def lift(canvas: ScoreCanvas, shape: Pointer, rows: tuple[int, int]) -> None:
    """Take the lowest of the shapes above out of the picture."""
    color, opacity, factor = color_of(shape), shape[OPACITY], 1 / let_through(shape)
    for index in range(rows[1]):
        for pixel in pixels_of(canvas, rows, index):
            through = canvas.through[pixel] = canvas.through[pixel] * factor
            added = (color - load4(canvas.under, 4 * pixel)) * (through * opacity)
            store(canvas.error, 4 * pixel, load4(canvas.error, 4 * pixel) + added)


@helper
def lay(canvas: ScoreCanvas, shape: Pointer, rows: tuple[int, int]) -> None:
    """Put a shape into the picture, as the highest of the shapes under."""
    color, opacity = color_of(shape), shape[OPACITY]
    for index in range(rows[1]):
        for pixel in pixels_of(canvas, rows, index):
            under = load4(canvas.under, 4 * pixel)
            added = (color - under) * opacity
            store(canvas.under, 4 * pixel, under + added)
            error = load4(canvas.error, 4 * pixel) - added * canvas.through[pixel]
            store(canvas.error, 4 * pixel, error)


@helper
def paint(canvas: ScoreCanvas, shape: Pointer, rows: tuple[int, int], factor: float) -> None:
    """Paint the canvas under, and scale what comes through. The error stays."""
    color, opacity = color_of(shape), shape[OPACITY]
    for index in range(rows[1]):
        for pixel in pixels_of(canvas, rows, index):
            under = load4(canvas.under, 4 * pixel)
            store(canvas.under, 4 * pixel, under + (color - under) * opacity)
            canvas.through[pixel] *= factor


@helper
def add_up(canvas: ScoreCanvas, window: Window, opacity: float, first: int, count: int) -> None:
    """Make the running sums of some of the window's rows."""
    nothing = four(0.0, 0.0, 0.0, 0.0)
    columns = window.right - window.left
    for row in range(first, first + count):
        sums = after(canvas.sums, 8 * row * (columns + 1))
        start = (window.top + row * window.skip) * canvas.width + window.left
        running = joined(nothing, nothing)
        store(sums, 0, running)
        for column in range(columns):
            pixel = start + column
            # Any less would make denormal numbers, which are slow.
            through = np.float32(max(canvas.through[pixel], 1e-6))
            weight = canvas.weights[4 * pixel] * through
            error = load4(canvas.error, 4 * pixel)
            hidden = load4(canvas.under, 4 * pixel) * opacity
            wanted = error + hidden * through
            squares = total(hidden * (wanted + error))
            running = running + joined(wanted, four(squares, through, 0.0, 0.0)) * weight
            store(sums, 8 * column + 8, running)


@helper
def score(canvas: ScoreCanvas, shape: Pointer, window: Window, opacity: float) -> float:
    """How the shape would change the squared error, in its best color."""
    prepare(shape, canvas.edges)
    if (
        (window.left > 0 and shape[LEFT] * canvas.across < window.left)
        | (window.top > 0 and shape[TOP] * canvas.down < window.top)
        | (window.right < canvas.width and shape[RIGHT] * canvas.across > window.right)
        | (window.bottom < canvas.height and shape[BOTTOM] * canvas.down > window.bottom)
        # Far outside the picture, an outline would drift without end.
        | (max(-shape[LEFT], shape[RIGHT], -shape[TOP], shape[BOTTOM]) > 3 * extent(canvas))
    ):
        return math.inf
    first, count = trace(canvas, shape, window, canvas.spans)
    stride = 8 * (window.right - window.left + 1)
    sums = after(canvas.sums, first * stride - 8 * window.left)
    starts, ends = canvas.spans, after(canvas.spans, canvas.height + 16)
    nothing = four(0.0, 0.0, 0.0, 0.0)
    found = joined(nothing, nothing)
    for index in range(count):
        found = found + (load8(sums, 8 * ends[index]) - load8(sums, 8 * starts[index]))
        sums = after(sums, stride)
    wanted = four(lane(found, 0), lane(found, 1), lane(found, 2), lane(found, 3))
    area = lane(found, 5)
    if not area > 1e-6:
        return math.inf
    best = lesser(greater(wanted / area, 0.0), four(opacity, opacity, opacity, 0.0))
    return float((lane(found, 4) + total(best * (best * area - wanted * 2.0))) * window.skip)


@helper
def extent(canvas: ScoreCanvas) -> float:
    """The longer side, in the shapes' units."""
    return max(canvas.width / canvas.across, canvas.height / canvas.down)


@helper
def tint(canvas: ScoreCanvas, shape: Pointer, rows: tuple[int, int], faintest: float) -> None:
    """Give a lifted shape its best color and, unless `faintest` is 0, opacity. Notes its gain."""
    area = errors = unders = products = squares = four(0.0, 0.0, 0.0, 0.0)
    # Measured from the present color, the sums stay small enough for float32.
    color = color_of(shape)
    for index in range(rows[1]):
        for pixel in pixels_of(canvas, rows, index):
            through = np.float32(max(canvas.through[pixel], 1e-6))
            weight = load4(canvas.weights, 4 * pixel) * through
            error = load4(canvas.error, 4 * pixel) * weight
            under, seen = load4(canvas.under, 4 * pixel) - color, weight * through
            area, errors, unders = area + seen, errors + error, unders + seen * under
            products, squares = products + error * under, squares + seen * under * under
    area = greater(area, 1e-12)
    low, high = (faintest, 1.0) if faintest else (shape[OPACITY], shape[OPACITY])
    lowest = math.inf
    for _ in range(3 if faintest else 1):
        spacing = (high - low) / 8
        for step in range(9 if faintest else 1):
            opacity = low + spacing * step
            wanted = errors + unders * opacity
            best = lesser(greater(color + wanted / (area * opacity), 0.0), four(1.0, 1.0, 1.0, 0.0))
            shift = (best - color) * opacity
            change = total(
                (products * 2.0 + squares * opacity) * opacity
                + shift * (shift * area - wanted * 2.0)
            )
            if change < lowest:
                lowest = change
                shape[RED], shape[GREEN], shape[BLUE] = lane(best, 0), lane(best, 1), lane(best, 2)
                shape[OPACITY], shape[GAIN] = opacity, -change
        low, high = max(shape[OPACITY] - spacing, low), min(shape[OPACITY] + spacing, high)


@kernel
def compose(
    arrays: ScoreCanvas, shapes: Rows, photo: Floats, background: Floats, on_top: bool
) -> None:
    """Fill the canvas for work at the bottom of the shapes, or on top of them."""
    canvas, ground, target = pointers(arrays), load4(address(background), 0), address(photo)
    for pixel in range(canvas.width * canvas.height):
        store(canvas.under, 4 * pixel, ground)
        canvas.through[pixel] = 1.0
    for index in range(len(shapes)):
        shape = after(address(shapes), index * COLUMNS)
        paint(canvas, shape, cover(canvas, shape), 1.0 if on_top else let_through(shape))
    for pixel in range(canvas.width * canvas.height):
        store(canvas.error, 4 * pixel, load4(target, 4 * pixel) - load4(canvas.under, 4 * pixel))
        if not on_top:
            store(canvas.under, 4 * pixel, ground)


@kernel
def squared_errors(arrays: ScoreCanvas) -> tuple[float, float]:
    """Weighted, which is the fitness, and plain."""
    canvas, fitness, plain = pointers(arrays), 0.0, 0.0
    for row in range(canvas.height):
        weighted = squares = four(0.0, 0.0, 0.0, 0.0)
        for pixel in range(row * canvas.width, (row + 1) * canvas.width):
            error = load4(canvas.error, 4 * pixel)
            squares = squares + error * error
            weighted = weighted + error * error * load4(canvas.weights, 4 * pixel)
        fitness, plain = fitness + total(weighted), plain + total(squares)
    return fitness, plain
