"""The labyrinth, and the walk of a robot whose DNA gives a direction for each cell."""

import numpy as np

from ..support.arrays import Ints
from ..support.jit import kernel
from ..support.splitmix import RngState, below
from .dna import Dna

PLAN = """\
+--+--+--+--+--+--+--+--+--+--+
|                             >
+  +  +  +--+--+  +  +--+  +--+
|     |     |     |     |  |  |
+  +  +--+  +  +--+--+  +  +  +
|  |        |        |     |  |
+  +  +  +--+--+--+  +--+--+  +
|     |  |     |  |     |     |
+--+  +  +  +  +  +--+  +  +  +
|  |  |  |  |  |        |  |  |
+  +--+  +  +--+--+  +  +--+  +
|           |     |        |  >
+  +  +--+--+  +  +--+--+  +  +
|  |        |  |     |  |     |
+--+  +--+--+  +  +  +  +--+  +
|              |  |        |  |
+  +--+--+--+--+  +  +  +--+  +
|  |           |     |        |
+  +  +  +--+  +--+  +  +--+--+
|           |     |  |        >
+--+--+--+--+--+--+--+--+--+--+
""".splitlines()
SIDE = 10
CELLS = SIDE * SIDE
# Cells are numbered in reading order. The door closes behind the robot.
ENTRANCE = 5 * SIDE
OUTSIDE, WALL = -1, -2
# Rows and columns: up, right, down and left.
MOVES = ((-1, 0), (0, 1), (1, 0), (0, -1))


def _neighbor(cell: int, down: int, right: int) -> int:
    row, column = divmod(cell, SIDE)
    if PLAN[2 * row + 1 + down][3 * column + 1 + (2 if right > 0 else right)] in "|-":
        return WALL
    return cell + down * SIDE + right if column + right < SIDE else OUTSIDE


NEIGHBORS = np.array(
    [[_neighbor(cell, *move) for move in MOVES] for cell in range(CELLS)], np.int32
)


@kernel
def walk(rng: RngState, dna: Dna, neighbors: Ints, steps: int) -> tuple[Ints, Ints, Ints]:
    """Each robot's cell after every move, how many walls it hit, and how often it turned back."""
    trails = np.empty((len(dna), steps), np.int32)
    walls, u_turns = np.zeros(len(dna), np.int32), np.zeros(len(dna), np.int32)
    for robot in range(len(dna)):
        cell, before = ENTRANCE, WALL
        for step in range(steps):
            if cell != OUTSIDE:
                ahead = neighbors[cell, 2 * dna[robot, 2 * cell] + dna[robot, 2 * cell + 1]]
                if ahead == WALL:
                    walls[robot] += 1
                    ahead = neighbors[cell, below(rng, 4)]
                if ahead != WALL:
                    u_turns[robot] += ahead == before
                    cell, before = ahead, cell
            trails[robot, step] = cell
    return trails, walls, u_turns
