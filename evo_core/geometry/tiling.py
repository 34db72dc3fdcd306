"""Copy a repeating tile onto the triangles of a UV map."""

import numpy as np

from ..support.arrays import Floats, Ints
from ..support.jit import kernel
from .model import Array
from .raster import EMPTY


@kernel
def copy_tile(
    owners: Ints, top: int, mapping: Array, turns: Array, paints: Ints, texels: Floats,
    table: Floats, band: Floats,
) -> None:  # fmt: skip
    """Fill rows from `top` on with nine planes, painted by `table`, and then a normal.

    `texels` has those nine and the normal's x and y, and repeats its first row and column. For each
    triangle, `mapping` takes a pixel to a texel, and `turns` takes slopes to its tangent space.
    """
    side = len(texels) - 1
    for row in range(band.shape[0]):
        for column in range(band.shape[1]):
            owner = owners[top + row, column]
            is_empty = owner == EMPTY  # It gets one texel, so that the file stays small.
            owner = max(owner, 0)
            x, y = (0.0, 0.0) if is_empty else (column + 0.5, top + row + 0.5)
            u = (
                mapping[owner, 0, 0] * x + mapping[owner, 1, 0] * y + mapping[owner, 2, 0] - 0.5
            ) / side
            v = (
                -(mapping[owner, 0, 1] * x + mapping[owner, 1, 1] * y + mapping[owner, 2, 1]) - 0.5
            ) / side
            u, v = (u - np.floor(u)) * side, (v - np.floor(v)) * side
            i, j = np.uint32(min(v, side - 1)), np.uint32(min(u, side - 1))
            right, down = np.float32(u - j), np.float32(v - i)
            for k in range(11):
                upper = texels[i, j, k] + (texels[i, j + 1, k] - texels[i, j, k]) * right
                lower = (
                    texels[i + 1, j, k] + (texels[i + 1, j + 1, k] - texels[i + 1, j, k]) * right
                )
                band[row, column, k] = upper + (lower - upper) * down
            paint = 0 if is_empty else paints[owner]
            for k in range(9):
                band[row, column, k] = min(
                    band[row, column, k] * table[paint, 0, k] + table[paint, 1, k], 1
                )
            a, b = band[row, column, 9] - 0.5, band[row, column, 10] - 0.5
            x, y = (
                turns[owner, 0, 0] * a + turns[owner, 0, 1] * b,
                turns[owner, 1, 0] * a + turns[owner, 1, 1] * b,
            )
            band[row, column, 9], band[row, column, 10] = 0.5 + x, 0.5 + y
            band[row, column, 11] = 0.5 + np.sqrt(max(0.25 - x * x - y * y, 0.0))
