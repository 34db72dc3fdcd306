"""Plates, machinery and windows: slabs on the cells of flat faces.

A network scores each cell by its place, so machinery gathers in clusters beside calm areas.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ...geometry.model import Array
from .genome import Ship
from .kit import ACCENT, DARK, HULL, SHADE, WINDOW, Edges, Part, lots
from .surfaces import BuiltFaces

# Takes points and normals, and gives the skin's height there, from 0 to 1.
Heights = Callable[[Array, Array], Array]
_SINK = 0.0015


class _Cells(NamedTuple):
    # From the first corner, the second is across the loft and the fourth is along it.
    quads: Array
    normals: Array
    paints: Array
    keys: Array

    def where(self, chosen: Array) -> "_Cells":
        return _Cells(*(each[chosen] for each in self))

    @property
    def sizes(self) -> Array:
        """The least width, and the length."""
        edges = np.linalg.norm(self.quads - np.roll(self.quads, -1, axis=1), axis=2)
        return np.array(
            [np.minimum(edges[:, 0], edges[:, 2]), np.minimum(edges[:, 1], edges[:, 3])]
        )

    def within(
        self, left: Array | float, right: Array | float, front: Array | float, back: Array | float
    ) -> "_Cells":
        ones = np.ones(len(self.quads))
        u = np.column_stack([left * ones, right * ones, right * ones, left * ones])[..., np.newaxis]
        v = np.column_stack([front * ones, front * ones, back * ones, back * ones])[..., np.newaxis]
        a, b, c, d = (self.quads[:, np.newaxis, k] for k in range(4))
        return self._replace(quads=(a + (b - a) * u) * (1 - v) + (d + (c - d) * u) * v)

    def split(self, across: Array, along: Array) -> "_Cells":
        across, along = (np.maximum(each, 1).astype(int) for each in (across, along))
        owner = np.repeat(np.arange(len(across)), across * along)
        number = np.arange(len(owner)) - (np.cumsum(across * along) - across * along)[owner]
        row, column = np.divmod(number, across[owner])
        cells = self.where(owner)._replace(keys=self.keys[owner] * 131 + number)
        return cells.within(
            column / across[owner],
            (column + 1) / across[owner],
            row / along[owner],
            (row + 1) / along[owner],
        )

    def inset(self, margin: Array | float) -> "_Cells":
        u, v = np.minimum(margin / self.sizes, 0.3)
        return self.within(u, 1 - u, v, 1 - v)

    def slabs(self, height: Array | float, paints: Array | int, chamfer: bool = True) -> Part:
        up = self.normals[:, np.newaxis]
        heights = (height * np.ones(len(up)))[:, np.newaxis, np.newaxis]
        rings = [self.quads - up * _SINK, self.quads + up * heights]
        if chamfer:
            lip = np.minimum(0.5 * heights, 0.0016)
            rings[1:] = [rings[1] - up * lip, self.inset(lip[:, 0, 0]).quads + up * heights]
        colors = np.ones(len(up), np.int32) * paints
        faces = np.broadcast_to(colors[:, np.newaxis, np.newaxis], (len(up), len(rings) - 1, 4))
        return Part(np.stack(rings, axis=1), faces, faces[:, 0, :2], Edges.PLAIN, mirrored=True)


def _faces(parts: Sequence[Part], surface: BuiltFaces) -> _Cells:
    """Of the +x side. A face that lies across the middle is cut there."""
    found, paints, keys = [], [], []
    for number, each in enumerate(parts):
        if each.plated and each.edges is not Edges.SMOOTH:
            copies, bands = len(each.rings), each.paints[0].size
            found.append(
                np.arange(*surface.starts[number : number + 2])
                .reshape(copies, -1)[:, :bands]
                .ravel()
            )
            paints.append(each.paints.ravel())
            keys.append(np.arange(copies * bands) + 1000 * number)
    index = np.concatenate([*found, np.zeros(0, int)])
    cells = _Cells(
        surface.quads[index],
        surface.normals[index],
        *(np.concatenate([*each, index[:0]]) for each in (paints, keys)),
    )
    cells = cells.where((cells.quads[..., 0].max(axis=1) > 0.002) & (cells.paints <= DARK))
    cells.quads[..., 0] = cells.quads[..., 0].clip(min=0)
    return cells.where(cells.sizes.min(axis=0) > 0.007)


def grow(ship: Ship, parts: Sequence[Part], heights: Heights, share: float = 1.0) -> list[Part]:
    """On this share of the cells that would have any."""
    genes, surface = ship.fittings, BuiltFaces(parts)
    faces = _faces(parts, surface)
    is_stepped = ship.livery.relief == "plating"
    size = genes.grain * (0.5 / share**0.5 if is_stepped else 1)
    cells = faces.split(*np.round(faces.sizes / [[0.75 * size], [size]]))
    middles = cells.quads.mean(axis=1)
    cells = cells.where(surface.is_open(middles, cells.normals, 0.006))
    middles = cells.quads.mean(axis=1)
    questions = np.column_stack(
        [middles[:, 1] * 4, middles[:, 0] * 7 - 0.6, middles[:, 2] * 6 + 0.6 * cells.normals[:, 2]]
    )
    busy, armor, tone, lit = genes.network.sample(questions).T
    luck = lots(cells.keys, 1)

    # Machinery keeps to the aft, the dark and the unpainted, and to a share of the whole.
    busy += 0.5 * luck + 0.5 * (cells.paints == DARK) + 0.3 * (cells.paints == SHADE)
    busy += (
        2.5 * np.minimum(middles[:, 1] + 0.2, 0)
        - (cells.paints == ACCENT)
        + 0.4 * cells.normals[:, 2]
    )
    rank = np.argsort(np.argsort(-busy, kind="stable")) / max(len(busy), 1)
    is_busy = (rank < 0.3 * genes.clutter * share**0.5) & ("machinery" in genes.parts)
    is_side = (np.abs(cells.normals[:, 2]) < 0.55) & (np.abs(cells.normals[:, 1]) < 0.35)
    deck = lots(np.floor(middles[:, 2] / (0.5 * genes.grain)).astype(int) + 99, 17)
    is_lit = (
        ~is_busy
        & is_side
        & (0.6 * lit + 0.4 * luck + deck > 1.25 + 5 * genes.grain - 0.85 * share)
        & (cells.sizes[1] > 0.02)
    )
    is_lit &= (cells.paints != ACCENT) & ("windows" in genes.parts)
    is_plate = ~is_busy & ~is_lit & (cells.paints != DARK) & (lots(cells.keys, 18) <= share)
    if is_stepped:
        is_plate = ~is_busy & ~is_lit
        levels = np.floor(heights(middles, cells.normals).clip(0, 0.999) * 4)
        plates = cells.where(is_plate & (levels > 0)).inset(0.0006)
        armored = plates.slabs(0.0035 * levels[is_plate & (levels > 0)], plates.paints)
    else:
        is_plate &= (armor + 0.8 * lots(cells.keys, 2) > 0.2) & ("plates" in genes.parts)
        armored = _plates(cells.where(is_plate), tone[is_plate], genes.grain)
    found = [
        _windows(cells.where(is_lit), genes.grain),
        *_machinery(cells.where(is_busy), genes.grain),
        armored,
    ]
    # A plate that reached the middle would be coplanar with its mirror image.
    found = [each.only(each.rings[..., 0].min(axis=(1, 2)) > 3e-4) for each in found]
    return [each for each in found if len(each.rings)]


def _plates(cells: _Cells, tone: Array, grain: float) -> Part:
    luck = lots(cells.keys, 3)
    paints = np.where((cells.paints == HULL) & (tone + 0.4 * luck > 0.95), SHADE, cells.paints)
    paints = np.where((cells.paints == SHADE) & (tone + 0.4 * luck < -0.55), HULL, paints)
    # Some stop short, which breaks up the grid.
    short = np.where(lots(cells.keys, 4) < 0.3, 0.62, 1.0)
    return (
        cells.within(0, 1, 1 - short, 1)
        .inset(0.028 * grain)
        .slabs(grain * (0.03 + 0.05 * luck), paints)
    )


def _windows(cells: _Cells, grain: float) -> Part:
    tall = 0.8 * grain**2 + 0.0006  # Far smaller on a large ship, which is what tells its size.
    cells = cells.inset(0.06 * grain)
    width, length = cells.sizes
    panes = cells.split(
        np.minimum(width // (5 * tall), 1 + (grain < 0.07)), np.minimum(length // (3 * tall), 5)
    )
    panes = panes.where(lots(panes.keys, 5) < 0.78)
    half = np.minimum(0.5 * tall / panes.sizes[0], 0.4)
    return panes.within(0.5 - half, 0.5 + half, 0.2, 0.8).slabs(0.0007, WINDOW, chamfer=False)


def _machinery(cells: _Cells, grain: float) -> list[Part]:
    """A dark bay that holds louvers, pipes or boxes."""
    bays = cells.inset(0.04 * grain)
    inner, sort = bays.inset(0.03 * grain), lots(cells.keys, 6)
    vents, pipes, boxes = (
        inner.where((low <= sort) & (sort < high))
        for low, high in ((0, 0.18), (0.18, 0.4), (0.4, 1))
    )
    vents = vents.split(
        np.ones(len(vents.keys)), np.minimum(vents.sizes[1] // (0.13 * grain), 6)
    ).within(0, 1, 0.25, 0.75)
    pipes = pipes.split(np.minimum(pipes.sizes[0] // (0.13 * grain), 4), np.ones(len(pipes.keys)))
    pipes = pipes.within(0.2, 0.8, 0.25 * lots(pipes.keys, 7), 1 - 0.25 * lots(pipes.keys, 8))
    boxes = boxes.split(*np.minimum(np.round(boxes.sizes / [[0.26 * grain], [0.3 * grain]]), 3))
    boxes = boxes.where(lots(boxes.keys, 9) < 0.8)
    a, b, c, d, tall, color = (lots(boxes.keys, 10 + k) for k in range(6))
    boxes = boxes.within(0.06 + 0.25 * a, 0.94 - 0.25 * b, 0.05 + 0.25 * c, 0.95 - 0.25 * d)
    return [
        bays.slabs(0.0008, DARK, chamfer=False),
        vents.slabs(0.055 * grain, SHADE, chamfer=False),
        pipes.slabs(0.075 * grain, np.where(lots(pipes.keys, 16) < 0.15, ACCENT, SHADE)),
        boxes.slabs(
            grain * (0.05 + 0.17 * tall**2),
            np.array([HULL, SHADE, SHADE, DARK])[(4 * color).astype(int)],
        ),
    ]
