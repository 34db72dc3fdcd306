"""Run a tape on a grid or on scattered points. No result is NaN or infinite: those become 0."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Ints
from ..jobs import map_at_once
from .dispatch import interpret, spread, store_quads
from .graph import Value
from .jit import kernel
from .lanes import WIDTH
from .tape import (
    BLOCK,
    CONSTANTS,
    INPUTS,
    ONCE,
    OUTPUTS,
    PER_COLUMN,
    PER_PIXEL,
    PER_ROW,
    SPREADS,
    Tape,
    compile_tape,
)

_POINTS_PER_TASK = 64 * BLOCK
_ONE_ROW = np.zeros(1, np.float32)


def evaluate(outputs: Sequence[Value], points: Floats, threads: int | None = None) -> Floats:
    """Map points of shape (inputs, n) to values of shape (n, outputs), on all cores."""
    if len(points) != outputs[0].graph.input_count:
        raise ValueError(f"the graph takes {outputs[0].graph.input_count} coordinates a point")
    tape = compile_tape(outputs)
    values = np.empty((points.shape[1], tape.channels), np.float32)

    def fill(start: int) -> None:
        part = slice(start, start + _POINTS_PER_TASK)
        values[part] = run_on_points(tape, points[:, part])

    map_at_once(fill, range(0, len(values), _POINTS_PER_TASK), threads)
    return values


def run_on_points(tape: Tape, points: Floats) -> Floats:
    values = np.empty((1, points.shape[1], tape.channels), np.float32)
    _run(*tape, np.ascontiguousarray(points, np.float32), _ONE_ROW, values, 0, 0)
    return values.reshape(-1, tape.channels)


def run_on_grid(tape: Tape, xs: Floats, ys: Floats, out: Floats, top: int, left: int) -> None:
    """Fill the part of `out` that starts at (top, left). `ys` has at most BLOCK items."""
    _run(*tape, xs[np.newaxis], ys, out, top, left)


@kernel
def _run(
    words: Ints, sections: Ints, numbers: Floats, size: int,
    columns: Floats, rows: Floats, out: Floats, top: int, left: int,
) -> None:  # fmt: skip
    # Zeroed, because stray denormals in unused lanes would be slow; aligned to cache lines.
    memory = np.zeros(size + WIDTH, np.float32)
    memory = memory[(WIDTH - np.int64(memory.ctypes.data) // 4) % WIDTH :]
    channels = out.shape[2]

    for at in range(sections[CONSTANTS], sections[CONSTANTS + 1], 2):
        spread(numbers, words[at + 1], memory, words[at])
    interpret(words, sections[ONCE], memory, numbers, 1)

    for at in range(sections[INPUTS], sections[INPUTS + 1], 2):
        if words[at + 1] == PER_ROW:
            for row in range(len(rows)):
                memory[words[at] + row] = rows[row]
    interpret(words, sections[PER_ROW], memory, numbers, len(rows))

    for first in range(0, columns.shape[1], BLOCK):
        count = min(BLOCK, columns.shape[1] - first)
        axis = 0
        for at in range(sections[INPUTS], sections[INPUTS + 1], 2):
            if words[at + 1] == PER_COLUMN:
                for point in range(count):
                    memory[np.uint64(words[at] + point)] = columns[axis, np.uint64(first + point)]
                axis += 1
        interpret(words, sections[PER_COLUMN], memory, numbers, count)

        for row in range(len(rows)):
            for at in range(sections[SPREADS], sections[SPREADS + 1], 2):
                spread(memory, words[at] + row, memory, words[at + 1])
            interpret(words, sections[PER_PIXEL], memory, numbers, count)

            stored = 0
            if channels == 4:
                offset = ((top + row) * out.shape[1] + left + first) * 4
                store_quads(words, sections[OUTPUTS], memory, out, offset, count // WIDTH)
                stored = count - count % WIDTH
            for channel in range(channels):
                at = sections[OUTPUTS] + 2 * channel
                step = words[at + 1] // WIDTH
                for point in range(stored, count):
                    value = memory[np.uint64(words[at] + point * step)]
                    finite = value if abs(value) < np.inf else np.float32(0)
                    out[top + row, np.uint64(left + first + point), channel] = finite
