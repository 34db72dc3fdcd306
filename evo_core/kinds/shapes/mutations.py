"""Random outlines, and random changes to them. Lengths are in the canvas's units."""

import math

import numpy as np

from .outlines import (
    CIRCLE,
    CORNERS,
    COSINE,
    FORM,
    OTHER_RADIUS,
    POINTS,
    POLYGON,
    RADIUS,
    ROTATED_ELLIPSE,
    ROTATED_RECTANGLE,
    SINE,
    TRIANGLE,
    X,
    Y,
)
from .vectors import Pointer, after, helper

# A thinner shape could pick out pixel centers, and would then fade when it is anti-aliased.
_THINNEST = 1.5
_SMALLEST_STEP = 0.4


@helper
def uniform(state: Pointer) -> float:
    """From 0 up to 1, by Knuth's linear congruential generator."""
    state[0] = state[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return float(np.int64(state[0] >> np.uint64(33))) * 2.0**-31


@helper
def _signed(state: Pointer) -> float:
    return 2 * uniform(state) - 1


@helper
def scatter(
    shape: Pointer, form: int, corners: int, x: float, y: float, size: float, state: Pointer
) -> None:
    """A new outline around a point."""
    a, b = size, size if form == CIRCLE else max(size * uniform(state), _THINNEST)
    turns = form <= POLYGON or form in (ROTATED_RECTANGLE, ROTATED_ELLIPSE)
    angle = 2 * math.pi * uniform(state) if turns else 0.0
    cosine, sine = math.cos(angle), math.sin(angle)
    if uniform(state) < 0.5:
        a, b = b, a
    count = 3 if form == TRIANGLE else corners if form == POLYGON else 4
    shape[FORM], shape[CORNERS] = form, count
    if form > POLYGON:
        shape[X], shape[Y], shape[RADIUS], shape[OTHER_RADIUS] = x, y, a, b
        shape[COSINE], shape[SINE] = cosine, sine
        return
    for corner in range(count):
        around = 2 * math.pi * (corner + 0.6 * uniform(state)) / count
        along, across = 1.4 * a * math.cos(around), 1.4 * b * math.sin(around)
        shape[POINTS + 2 * corner] = x + along * cosine - across * sine
        shape[POINTS + 2 * corner + 1] = y + along * sine + across * cosine


@helper
def change(shape: Pointer, reach: float, state: Pointer) -> bool:
    """Mutate an outline, mostly by far less than `reach`. False if it is no longer sound."""
    step = _SMALLEST_STEP + reach * uniform(state) ** 3
    dx, dy = step * _signed(state), step * _signed(state)
    if shape[FORM] > POLYGON:
        _change_frame(shape, dx, dy, uniform(state))
    else:
        _change_corners(after(shape, POINTS), int(shape[CORNERS]), dx, dy, state)
    return is_sound(shape)


@helper
def _change_corners(points: Pointer, count: int, dx: float, dy: float, state: Pointer) -> None:
    corner, choice = int(uniform(state) * count), uniform(state)
    following = corner + 1 if corner + 1 < count else 0
    if choice < 0.6:
        # Sliding along an edge leaves that edge where it fits.
        other = following if choice < 0.3 else corner - 1 if corner else count - 1
        along_x = points[2 * other] - points[2 * corner]
        along_y = points[2 * other + 1] - points[2 * corner + 1]
        share = 2 * dx / (abs(along_x) + abs(along_y))
        dx, dy = along_x * share, along_y * share
    elif choice < 0.7:
        points[2 * following] += dx
        points[2 * following + 1] += dy
    points[2 * corner] += dx
    points[2 * corner + 1] += dy


@helper
def _change_frame(shape: Pointer, dx: float, dy: float, choice: float) -> None:
    form, cosine, sine = shape[FORM], shape[COSINE], shape[SINE]
    if choice < 0.2:
        shape[X] += dx
        shape[Y] += dy
    elif form == CIRCLE:
        shape[X] += dx
        shape[Y] += dy
        grown = math.sqrt(dx * dx + dy * dy) * (choice - 0.6) * 3
        shape[RADIUS] = shape[OTHER_RADIUS] = shape[RADIUS] + grown
    elif choice < 0.45 and int(form) in (ROTATED_RECTANGLE, ROTATED_ELLIPSE):
        turn = dx / max(shape[RADIUS], shape[OTHER_RADIUS])
        length = math.sqrt(1 + turn * turn)
        shape[COSINE], shape[SINE] = (
            (cosine - turn * sine) / length,
            (sine + turn * cosine) / length,
        )
    else:
        # One side moves, and the opposite one stays where it fits.
        shift = dx if dy > 0 else -dx
        is_first = int(choice * 1024) % 2 == 0
        shape[RADIUS if is_first else OTHER_RADIUS] += dx
        shape[X] += shift * (cosine if is_first else -sine)
        shape[Y] += shift * (sine if is_first else cosine)


@helper
def is_sound(shape: Pointer) -> bool:
    """Convex, clockwise and thick enough, with a margin that outlasts rounding."""
    if shape[FORM] > POLYGON:
        return bool(min(shape[RADIUS], shape[OTHER_RADIUS]) >= _THINNEST / 2)
    points, count = after(shape, POINTS), int(shape[CORNERS])
    x, y = points[2 * count - 2], points[2 * count - 1]
    dx, dy = x - points[2 * count - 4], y - points[2 * count - 3]
    is_convex, reversals, area, perimeter = True, 0, 0.0, 0.0
    for corner in range(count):
        next_dx, next_dy = points[2 * corner] - x, points[2 * corner + 1] - y
        length = abs(next_dx) + abs(next_dy)
        is_convex &= dx * next_dy - dy * next_dx > 0.03 * (abs(dx) + abs(dy) + length)
        reversals += (dy > 0) != (next_dy > 0)
        area += x * next_dy - y * next_dx
        perimeter += length
        x, y, dx, dy = points[2 * corner], points[2 * corner + 1], next_dx, next_dy
    return is_convex & (reversals == 2) & (area > 0.4 * _THINNEST * perimeter)
