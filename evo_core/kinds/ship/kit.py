"""The one shape that ships are made of: a loft, which is a row of convex rings closed by two caps.

A ship is built one unit long, from its nose at y = -0.5 to its tail at 0.5.
"""

import math
from collections.abc import Sequence
from enum import Enum, IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...geometry.model import Array


class Paint(IntEnum):
    HULL = 0
    SHADE = 1
    ACCENT = 2
    DARK = 3
    GLASS = 4
    ENGINE = 5
    WINDOW = 6


HULL, SHADE, ACCENT, DARK, GLASS, ENGINE, WINDOW = Paint


class Edges(Enum):
    # Every edge gets a bevel.
    FACETED = 0
    # Smooth around the rings, and beveled along them.
    ROUND = 1
    SMOOTH = 2
    # Too small for a bevel, or made with one.
    PLAIN = 3


class Part(NamedTuple):
    # Of shape (copies, rings, corners, 3).
    rings: Array
    # Of shape (copies, rings - 1, corners): the face from each corner to the next.
    paints: Array
    # Of shape (copies, 2).
    caps: Array
    edges: Edges = Edges.FACETED
    # Whether it is on the +x side, and has a twin on the other.
    mirrored: bool = False
    # Whether plates and machinery may be laid on it.
    plated: bool = False

    def moved(self, offset: ArrayLike, turn: Array | None = None) -> "Part":
        """An offset for each of several copies multiplies them."""
        rings = self.rings if turn is None else self.rings @ turn
        offsets = np.asarray(offset, float).reshape(-1, 1, 1, 1, 3)
        return self._replace(
            rings=(rings + offsets).reshape(-1, *rings.shape[1:]),
            paints=np.concatenate([self.paints] * len(offsets)),
            caps=np.concatenate([self.caps] * len(offsets)),
        )

    @property
    def quads(self) -> Array:
        """Of shape (copies, faces, 4, 3)."""
        return self.rings.reshape(len(self.rings), -1, 3).take(
            quads_of(*self.rings.shape[1:3]), axis=1
        )

    def only(self, copies: Array) -> "Part":
        return self._replace(
            rings=self.rings[copies], paints=self.paints[copies], caps=self.caps[copies]
        )

    def paired(self) -> "Part":
        """Clear of the middle, where it would share planes with its twin."""
        push = np.maximum(0.001 - self.rings[..., :1].min(axis=(1, 2), keepdims=True), 0)
        return self._replace(rings=self.rings + push * (1, 0, 0), mirrored=True)

    def placed(self, spots: Array) -> list["Part"]:
        """Copies of a symmetric part: single where x is 0, and paired elsewhere."""
        middle, side = spots[spots[:, 0] == 0], spots[spots[:, 0] != 0]
        parts = [self.moved(middle)] if len(middle) else []
        return [*parts, self.moved(side).paired()] if len(side) else parts


def part(
    rings: Array,
    paints: Sequence[int] | Array | int,
    caps: Sequence[int] | None = None,
    edges: Edges = Edges.FACETED,
    plated: bool = False,
) -> Part:
    """One paint for all, one for each band, or one for each face."""
    faces = np.empty((len(rings) - 1, rings.shape[1]), np.int32)
    given = np.asarray(paints)
    faces[:] = given[:, np.newaxis] if given.ndim == 1 else given
    ends = np.array([caps or (faces[0, 0], faces[-1, 0])], np.int32)
    return Part(rings[np.newaxis], faces[np.newaxis], ends, edges, plated=plated)


# Around an octagon, from its top face toward +x.
TOP, UPPER, SIDE, LOWER, BOTTOM = [0], [1, 7], [2, 6], [3, 5], [4]
_SIGN_X, _SIGN_Z = np.array([[-1, 1, 1, 1, 1, -1, -1, -1], [1, 1, 1, -1, -1, -1, -1, 1]])
_CUT_X = np.array([1, 1, 0, 0, 1, 1, 0, 0])
_IS_UPPER = _SIGN_Z > 0


def octagons(
    stations: Array | Sequence[Sequence[float]],
    upper: float = 0.5,
    lower: float = 0.5,
    slope: float = 1.0,
) -> Array:
    """Rows of y, half width, half height and z. Corners are cut by these shares, at one slope.

    That keeps each edge parallel to the next ring's, so that every face is flat.
    """
    y, width, height, z = np.asarray(stations, float).T[..., np.newaxis]
    cut = np.minimum(width, height / slope) * np.where(_IS_UPPER, upper, lower)
    rings = np.empty((len(y), 8, 3))
    rings[..., 0] = _SIGN_X * (width - cut * _CUT_X)
    rings[..., 1] = y
    rings[..., 2] = z + _SIGN_Z * (height - cut * slope * (1 - _CUT_X))
    return rings


@cache
def _circle(sides: int) -> Array:
    angle = (np.arange(sides) - 0.5) * 2 * math.pi / sides
    return np.column_stack([np.sin(angle), np.zeros(sides), np.cos(angle)])


def turned(
    profile: Sequence[tuple[float, float, int]], scale: float, sides: int, boxy: bool = False
) -> Part:
    """Rows of y, radius, and the paint from there on. The last row's paint is its cap's."""
    rows = np.array(profile)
    y, radius, paints = rows[:, 0] * scale, rows[:, 1] * scale, rows[:, 2].astype(int)
    caps = (paints[0], paints[-1])
    if boxy:
        return part(
            octagons(np.column_stack([y, radius * 0.95, radius * 0.95, 0 * y]), 0.4, 0.4),
            paints[:-1],
            caps,
        )
    rings = _circle(sides) * radius[:, np.newaxis, np.newaxis]
    rings[..., 1] = y[:, np.newaxis]
    return part(rings, paints[:-1], caps, Edges.ROUND if sides > 6 else Edges.PLAIN)


def block(width: float, length: float, height: float, paint: int, cut: float = 0.25) -> Part:
    """Half sizes, about the origin, with its long edges and its ends cut back."""
    lip = cut * min(width, length, height)
    stations = [(-length, width - lip, height - lip, 0), (lip - length, width, height, 0)]
    stations += [(-y, *rest) for y, *rest in reversed(stations)]  # type: ignore[misc]
    return part(octagons(stations, cut, cut), paint, edges=Edges.PLAIN)


# From its leading edge over the top: along the chord, and across it.
_FOIL = np.array(
    [[0, 0.15], [0.2, 1], [0.74, 1], [1, 0.2], [1, -0.2], [0.74, -1], [0.2, -1], [0, -0.15]]
)
LEADING, FLAT, TRAILING = [0, 6, 7], [1, 5], [2, 3, 4]


def blade(stations: Array, thickness: float) -> Array:
    """Rows of x, the leading edge's y, z and the chord. Thickness is a share of the chord."""
    x, y, z, chord = stations.T[..., np.newaxis]
    rings = np.empty((len(x), 8, 3))
    rings[..., 0] = x
    rings[..., 1] = y + chord * _FOIL[:, 0]
    rings[..., 2] = z + chord * _FOIL[:, 1] * thickness / 2
    return rings


# Turns what lies along y to stand along z.
UPRIGHT = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])


@cache
def quads_of(rings: int, corners: int) -> Array:
    """The faces of one loft: its bands, then its two caps."""
    index = np.arange(rings * corners).reshape(rings, corners)
    onward = np.roll(index, -1, axis=1)
    bands = np.stack([index[:-1], onward[:-1], onward[1:], index[1:]], axis=-1).reshape(-1, 4)
    rung = np.arange(corners // 2 - 1)
    ladder = np.column_stack([rung, rung + 1, corners - 2 - rung, corners - 1 - rung])
    return np.vstack([bands, ladder[:, ::-1], ladder + index[-1, 0]])


def lots(*keys: Array | int) -> Array:
    """From 0 to 1, and the same for the same whole numbers on every machine."""
    mixed = np.zeros(np.broadcast(*keys, 0).shape or 1, np.uint32)
    for key in keys:
        mixed = (mixed + np.asarray(key).astype(np.uint32) + np.uint32(0x9E37)) * np.uint32(
            0x85EBCA6B
        )
        mixed ^= mixed >> np.uint32(15)
    return np.asarray((mixed * np.uint32(0xC2B2AE35) >> np.uint32(8)) / 2**24)
