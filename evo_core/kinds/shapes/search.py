"""The mutations that add, change and reorder shapes, each scored against the cached canvas."""

import math
from typing import NamedTuple

from ...support.arrays import Ints
from ...support.jit import kernel
from .canvas import (
    ScoreCanvas,
    Window,
    add_up,
    around,
    color_of,
    cover,
    extent,
    lay,
    let_through,
    lift,
    paint,
    pixels_of,
    pointers,
    score,
    tint,
    trace,
    whole,
)
from .mutations import change, is_sound, scatter, uniform
from .outlines import (
    BOTTOM,
    COLUMNS,
    DEPTH,
    GAIN,
    ISLAND,
    LEFT,
    OPACITY,
    OUTLINE,
    RIGHT,
    TOP,
    Rows,
    copy,
    prepare,
)
from .vectors import Pointer, address, after, helper, load4, store, total

# For each trial of a new shape: random outlines, and mutations of the best of them.
_GUESSES, _TRIAL_MUTATIONS = 8, 32
_BIRTH_MUTATIONS = 150
_PATIENCE = 12
# A gain below this is less than one level of gray in a few pixels.
_LEAST_GAIN = 1e-4


class MoveRules(NamedTuple):
    # The opacity of new shapes.
    opacity: float
    # The least that an opacity may evolve to. With 0, every shape keeps its own.
    faintest: float
    corners: int
    population: int
    trials: int
    # For each shape, in a generation.
    mutations: int
    top_bias: float
    # The squared error by which a child may typically be worse, and still replace its parent.
    temperature: float
    # Tall shapes are scored on about this many of their rows.
    rows: float
    reorders: bool


@helper
def _size(shape: Pointer) -> float:
    return float(shape[RIGHT] - shape[LEFT] + shape[BOTTOM] - shape[TOP]) / 2


@helper
def _tolerated(temperature: float, state: Pointer) -> float:
    return -temperature * math.log(1 - uniform(state)) if temperature else 0.0


@helper
def _climb(
    canvas: ScoreCanvas,
    shape: Pointer,
    window: Window,
    opacity: float,
    mutations: int,
    rules: MoveRules,
) -> float:
    """Let the fittest of each brood replace the outline. Returns its score."""
    child, fittest = canvas.spare, after(canvas.spare, COLUMNS)
    present = score(canvas, shape, window, opacity)
    reach = 2 + 0.4 * min(_size(shape), extent(canvas))
    for _ in range(-(-mutations // rules.population)):
        bar = lowest = present + _tolerated(rules.temperature, canvas.random)
        for _child in range(rules.population):
            copy(shape, child, OUTLINE)
            if change(child, reach, canvas.random):
                found = score(canvas, child, window, opacity)
                if found < lowest:
                    lowest, child, fittest = found, fittest, child
        if lowest < bar:
            present = lowest
            copy(fittest, shape, OUTLINE)
    return present


@helper
def _poorly_matched(canvas: ScoreCanvas) -> tuple[float, float]:
    """The worst of a few random points."""
    worst, chosen = -1.0, 0
    for _ in range(6):
        pixel = int(uniform(canvas.random) * canvas.width * canvas.height)
        error = load4(canvas.error, 4 * pixel)
        squared = total(error * error) * canvas.weights[4 * pixel]
        if squared > worst:
            worst, chosen = squared, pixel
    row, column = divmod(chosen, canvas.width)
    return (column + 0.5) / canvas.across, (row + 0.5) / canvas.down


@helper
def _invent(canvas: ScoreCanvas, shape: Pointer, forms: Ints, below: int, rules: MoveRules) -> None:
    """Find a good outline for a new top shape."""
    guess, trial = after(canvas.spare, 2 * COLUMNS), after(canvas.spare, 3 * COLUMNS)
    window, lowest = whole(canvas), math.inf
    largest = max(extent(canvas) / math.sqrt(2 + below / 8), 4.0)
    for attempt in range(rules.trials + 1):
        is_last = attempt == rules.trials
        best_guess = math.inf
        form = forms[int(uniform(canvas.random) * len(forms))]
        for _ in range(0 if is_last else _GUESSES):
            x, y = _poorly_matched(canvas)
            size = 2 + largest * uniform(canvas.random) ** 2
            scatter(guess, form, rules.corners, x, y, size, canvas.random)
            found = score(canvas, guess, window, rules.opacity) if is_sound(guess) else math.inf
            if found < best_guess:
                best_guess = found
                copy(guess, trial, OUTLINE)
        if is_last and lowest < math.inf:
            copy(shape, trial, OUTLINE)
        elif best_guess == math.inf:
            continue
        mutations = _BIRTH_MUTATIONS if is_last else _TRIAL_MUTATIONS
        found = _climb(canvas, trial, window, rules.opacity, mutations, rules)
        if found < lowest:
            lowest = found
            copy(trial, shape, OUTLINE)
    shape[GAIN] = -lowest


@kernel
def grow(
    arrays: ScoreCanvas,
    shapes: Rows,
    count: int,
    is_fresh: bool,
    forms: Ints,
    rules: MoveRules,
    fitness: float,
    cost: float,
) -> int:
    """Fill the rows from `count` on, while each removes `cost` of the error. Returns the count."""
    canvas, failures = pointers(arrays), 0
    stale = (0, canvas.height if is_fresh else 0)
    while True:
        add_up(canvas, whole(canvas), rules.opacity, stale[0], stale[1])
        if count == len(shapes) or failures == _PATIENCE:
            return count
        shape, needed = after(address(shapes), count * COLUMNS), max(cost * fitness, _LEAST_GAIN)
        _invent(canvas, shape, forms, count, rules)
        if shape[GAIN] > 0:
            shape[OPACITY], stale = rules.opacity, cover(canvas, shape)
            tint(canvas, shape, stale, rules.faintest)
        if shape[GAIN] > needed:
            lay(canvas, shape, stale)
            count, fitness, failures = count + 1, fitness - shape[GAIN], 0
        else:
            stale, failures = (0, 0), failures + 1


@kernel
def revise(
    arrays: ScoreCanvas, shapes: Rows, start: int, island: int, rules: MoveRules, budget: float
) -> int:
    """Go up through the shapes, and mutate the island's own. Returns where its budget ran out."""
    canvas, first = pointers(arrays), address(shapes)
    for index in range(start, len(shapes)):
        if budget <= 0:
            return index
        shape = after(first, index * COLUMNS)
        rows = cover(canvas, shape)
        skip = max(int(rows[1] / rules.rows), 1)
        window = around(canvas, shape, 3 + 0.12 * _size(shape), skip)
        budget -= (window.right - window.left) * (window.bottom - window.top)
        if shape[ISLAND] != island:
            paint(canvas, shape, rows, 1 / let_through(shape))
            continue
        lift(canvas, shape, rows)
        favor = 1 + rules.top_bias * (2 * (index + 0.5) / len(shapes) - 1)
        mutations = int(rules.mutations * favor)
        if mutations > 0:
            budget -= 100 * mutations
            add_up(canvas, window, shape[OPACITY], 0, -((window.top - window.bottom) // skip))
            _climb(canvas, shape, window, shape[OPACITY], mutations, rules)
            rows = cover(canvas, shape)
        tint(canvas, shape, rows, rules.faintest)
        lay(canvas, shape, rows)
        if rules.reorders:
            _sink(canvas, first, index, rows, rules.temperature)
    return len(shapes)


@helper
def _sink(
    canvas: ScoreCanvas, first: Pointer, index: int, rows: tuple[int, int], temperature: float
) -> None:
    """Put the shape just laid under the next one that it overlaps, if that is fitter."""
    shape = after(first, index * COLUMNS)
    for lower in range(index - 1, -1, -1):
        other = after(first, lower * COLUMNS)
        if (
            (other[LEFT] < shape[RIGHT])
            & (other[RIGHT] > shape[LEFT])
            & (other[TOP] < shape[BOTTOM])
            & (other[BOTTOM] > shape[TOP])
        ) and _overlap(canvas, other, rows):
            break
    else:
        return
    swapped = (color_of(other) - color_of(shape)) * (other[OPACITY] * shape[OPACITY])
    worse = 0.0
    for row in range(rows[1]):
        for pixel in pixels_of(canvas, rows, row):
            added = swapped * canvas.through[pixel]
            error = load4(canvas.error, 4 * pixel)
            worse += total(added * (added - error * 2.0)) * canvas.weights[4 * pixel]
    if worse >= _tolerated(temperature, canvas.random):
        return
    for row in range(rows[1]):
        for pixel in pixels_of(canvas, rows, row):
            store(canvas.under, 4 * pixel, load4(canvas.under, 4 * pixel) + swapped)
            error = load4(canvas.error, 4 * pixel) - swapped * canvas.through[pixel]
            store(canvas.error, 4 * pixel, error)
    shape[DEPTH] = (other[DEPTH] + (other[DEPTH - COLUMNS] if lower else other[DEPTH] - 1)) / 2
    copy(shape, canvas.spare, COLUMNS)
    for moved in range(index, lower, -1):
        copy(after(first, (moved - 1) * COLUMNS), after(first, moved * COLUMNS), COLUMNS)
    copy(canvas.spare, other, COLUMNS)


@helper
def _overlap(canvas: ScoreCanvas, other: Pointer, rows: tuple[int, int]) -> bool:
    """If the other shape meets the spans, narrow them to what the two share."""
    ends = canvas.height + 16
    own, others = canvas.spans, after(canvas.spans, 2 * ends)
    prepare(other, canvas.edges)
    first, count = trace(
        canvas, other, Window(0, rows[0], canvas.width, rows[0] + rows[1], 1), others
    )
    meets = False
    for row in range(count):
        others[row] = max(others[row], own[first + row])
        others[ends + row] = min(others[ends + row], own[ends + first + row])
        meets |= others[row] < others[ends + row]
    if meets:
        for row in range(rows[1]):
            is_shared = first <= row < first + count
            own[row] = others[row - first] if is_shared else 0
            own[ends + row] = others[ends + row - first] if is_shared else 0
    return meets
