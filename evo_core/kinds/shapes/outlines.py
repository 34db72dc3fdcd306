"""A shape as kernels hold it, and where it crosses each row. Every shape is convex."""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from .options import FORMS, MAX_CORNERS
from .vectors import Pointer, Vector, after, greater, helper, lesser, root

TRIANGLE, POLYGON, RECTANGLE, ROTATED_RECTANGLE, ELLIPSE, ROTATED_ELLIPSE, CIRCLE = range(
    len(FORMS)
)

# One row for each shape, from the bottom up, with these columns.
Rows: TypeAlias = NDArray[np.float64]
FORM, CORNERS, LEFT, TOP, RIGHT, BOTTOM, POINTS = range(7)
# Forms past POLYGON have a center, two radii and the first one's direction in place of points.
X, Y, RADIUS, OTHER_RADIUS, COSINE, SINE = range(POINTS, POINTS + 6)
OUTLINE = POINTS + 2 * MAX_CORNERS
# GAIN is the squared error that the shape removes. DEPTH and ISLAND are for cross-breeding.
RED, GREEN, BLUE, OPACITY, GAIN, DEPTH, ISLAND, COLUMNS = range(OUTLINE, OUTLINE + 8)

# Scratch space for `prepare`: four numbers for each edge, then a rectangle's corners.
_BOX = 4 * MAX_CORNERS
EDGE_NUMBERS = _BOX + 8
_FAR = 1e30


@helper
def prepare(shape: Pointer, edges: Pointer) -> None:
    """Fill in the shape's bounds, and the edges that `crossings` reads."""
    if shape[FORM] <= POLYGON:
        _prepare_polygon(shape, after(shape, POINTS), edges)
        return
    x, y, a, b = shape[X], shape[Y], shape[RADIUS], shape[OTHER_RADIUS]
    cosine, sine = shape[COSINE], shape[SINE]
    if shape[FORM] < ELLIPSE:
        points = after(edges, _BOX)
        for corner in range(4):
            along, across = a if 0 < corner < 3 else -a, b if corner > 1 else -b
            points[2 * corner] = x + along * cosine - across * sine
            points[2 * corner + 1] = y + along * sine + across * cosine
        _prepare_polygon(shape, points, edges)
        return
    squared = max((a * sine) ** 2 + (b * cosine) ** 2, 1e-12)
    wide, high = math.sqrt((a * cosine) ** 2 + (b * sine) ** 2), math.sqrt(squared)
    shape[LEFT], shape[TOP], shape[RIGHT], shape[BOTTOM] = x - wide, y - high, x + wide, y + high
    edges[0], edges[1], edges[2] = (
        squared,
        cosine * sine * (a * a - b * b) / squared,
        a * b / squared,
    )


@helper
def _prepare_polygon(shape: Pointer, points: Pointer, edges: Pointer) -> None:
    """The corners go clockwise on screen, so an edge that rises is on the left."""
    count = int(shape[CORNERS])
    x, y = points[2 * count - 2], points[2 * count - 1]
    left, top, right, bottom = x, y, x, y
    for corner in range(count):
        next_x, next_y = points[2 * corner], points[2 * corner + 1]
        # A level edge is tilted a little, and then bounds the rows like any other.
        drop = next_y - y if next_y != y else 1e-12
        edge = after(edges, 4 * corner)
        edge[0], edge[1] = (next_x - x) / drop, y
        edge[2], edge[3] = x if drop < 0 else -_FAR, _FAR if drop < 0 else x
        x, y = next_x, next_y
        left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
    shape[LEFT], shape[TOP], shape[RIGHT], shape[BOTTOM] = left, top, right, bottom


@helper
def crossings(shape: Pointer, edges: Pointer, ys: Vector) -> tuple[Vector, Vector]:
    """Where the shape starts and ends at each height. Where it is absent, it ends no later."""
    if shape[FORM] >= ELLIPSE:
        down = ys - shape[Y]
        middle = down * edges[1] + shape[X]
        half = root(greater(edges[0] - down * down, 0.0)) * edges[2]
        return middle - half, middle + half
    run = (ys - edges[1]) * edges[0]
    starts, ends = run + edges[2], run + edges[3]
    for corner in range(1, int(shape[CORNERS])):
        edge = after(edges, 4 * corner)
        run = (ys - edge[1]) * edge[0]
        starts, ends = greater(starts, run + edge[2]), lesser(ends, run + edge[3])
    return starts, ends


@helper
def copy(source: Pointer, target: Pointer, count: int) -> None:
    for column in range(count):
        target[column] = source[column]
