"""Turn parts into one mesh: bevels, twins, normals and UVs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...geometry.model import Array, Model, SlotMaterial, unit
from ...geometry.packing import pack
from .kit import Edges, Part, quads_of
from .surfaces import spans

BEVEL = 0.0016
# Added to a face's paint where it is a bevel, on which paint wears thin.
WORN = 8


@dataclass(frozen=True)
class ShipModel(Model):
    # For each face.
    paints: Array


def triangle_count(part: Part) -> int:
    rings, corners = part.rings.shape[1:3]
    return 2 * len(quads_of(rings, corners)) * len(part.rings) * (1 + part.mirrored)


def _toward(points: Array, others: Array) -> Array:
    apart = others - points
    return np.asarray(
        points + apart * np.minimum(BEVEL / np.linalg.norm(apart, axis=-1, keepdims=True), 0.25)
    )


def beveled(part: Part) -> Part:
    """Each sharp corner becomes two, which slide a little way along its edges."""
    if part.edges in (Edges.PLAIN, Edges.SMOOTH):
        return part
    rings, paints = part.rings, part.paints
    # Whole rings slide by one share, so that each face stays in its plane.
    steps = rings[:, 1:] - rings[:, :-1]
    share = np.minimum(BEVEL / np.linalg.norm(steps, axis=-1).mean(axis=-1), 0.25)[
        ..., np.newaxis, np.newaxis
    ]
    bands = np.stack([rings[:, :-1] + steps * share, rings[:, 1:] - steps * share], axis=2)
    ends = [
        _toward(each, each.mean(axis=2, keepdims=True)) for each in (rings[:, :1], rings[:, -1:])
    ]
    rings = np.concatenate(
        [ends[0], bands.reshape(len(rings), -1, *rings.shape[2:]), ends[1]], axis=1
    )
    paints = np.concatenate([paints[:, :1], paints.repeat(2, axis=1)], axis=1)
    paints[:, ::2] |= WORN
    if part.edges is Edges.FACETED:
        onward = np.roll(rings, -1, axis=2)
        rings = np.stack([_toward(rings, onward), _toward(onward, rings)], axis=3).reshape(
            *rings.shape[:2], -1, 3
        )
        paints = np.stack([paints, paints | WORN], axis=3).reshape(*paints.shape[:2], -1)
    return part._replace(rings=rings, paints=paints, edges=Edges.SMOOTH)


@dataclass(frozen=True)
class Solids:
    """Quads that face outward, without the twins."""

    points: Array
    quads: Array
    # For each quad.
    paints: Array
    solids: Array
    is_smooth: Array
    is_mirrored: Array

    @classmethod
    def of(cls, parts: Sequence[Part]) -> "Solids":
        points, quads, paints, sizes, count = [], [], [], [], 0
        for each in parts:
            copies, rings, corners, _ = each.rings.shape
            faces = quads_of(rings, corners)
            points.append(each.rings.reshape(-1, 3))
            starts = count + np.arange(copies) * rings * corners
            quads.append((faces + starts[:, np.newaxis, np.newaxis]).reshape(-1, 4))
            caps = each.caps.repeat(corners // 2 - 1, axis=1)
            paints.append(np.concatenate([each.paints.reshape(copies, -1), caps], axis=1).ravel())
            sizes += [len(faces)] * copies
            count += len(points[-1])
        everywhere, faces = np.concatenate(points), np.concatenate(quads)
        solids = np.repeat(np.arange(len(sizes)), sizes)
        corners_at = everywhere.take(faces, axis=0)
        volumes = np.bincount(solids, np.einsum("fi,fi->f", corners_at[:, 0], spans(corners_at)))
        # This order keeps the diagonal along which a quad is split.
        faces = np.where(volumes[solids, np.newaxis] < 0, faces[:, [0, 3, 2, 1]], faces)
        flags = np.repeat(
            [(each.edges is Edges.SMOOTH, each.mirrored) for each in parts],
            [*map(len, quads)],
            axis=0,
        )
        return cls(everywhere, faces, np.concatenate(paints), solids, *flags.T)

    def with_twins(self) -> "Solids":
        chosen = self.is_mirrored
        used = np.zeros(len(self.points), bool)
        used[self.quads[chosen]] = True
        twin_of = np.cumsum(used) + (len(self.points) - 1)
        return Solids(
            np.vstack([self.points, self.points[used] * (-1, 1, 1)]),
            np.vstack([self.quads, twin_of[self.quads[chosen][:, [0, 3, 2, 1]]]]),
            np.concatenate([self.paints, self.paints[chosen]]),
            np.concatenate([self.solids, self.solids[chosen] + self.solids[-1] + 1]),
            np.concatenate([self.is_smooth, self.is_smooth[chosen]]),
            np.zeros(len(chosen) + chosen.sum(), bool),
        )

    def corner_normals(self) -> Array:
        """Large faces outweigh their bevels, and so stay flat up to the edge."""
        facing = spans(self.points.take(self.quads, axis=0))
        flat = unit(facing)[:, np.newaxis].repeat(4, axis=1)
        if self.is_smooth.any():
            sums = np.column_stack(
                [np.bincount(self.quads.ravel(), axis.repeat(4)) for axis in facing.T]
            )
            smooth = unit(sums)[self.quads]
            # Around a knife's edge, the mean can point behind a face.
            is_usable = self.is_smooth[:, np.newaxis] & ((smooth * flat).sum(axis=2) > 0.25)
            flat[is_usable] = smooth[is_usable]
        return flat

    def model(
        self,
        points: Array,
        normals: Array,
        uvs: Array,
        slots: Array,
        materials: tuple[SlotMaterial, ...],
    ) -> ShipModel:
        return ShipModel(
            points.astype(np.float32),
            np.full(len(self.quads), 4, np.int32),
            slots.astype(np.int32),
            self.quads.ravel().astype(np.int32),
            uvs.reshape(-1, 2).astype(np.float32),
            normals.reshape(-1, 3).astype(np.float32),
            materials,
            self.paints,
        )


def unwrapped(parts: Sequence[Part], solids: Solids) -> Array:
    """UVs for each corner of `solids.with_twins()`: a chart for each loft and each cap."""
    places, charts, count = [], [], 0
    for each in parts:
        copies, rings, corners, _ = each.rings.shape
        rungs = corners // 2 - 1
        around = np.linalg.norm(np.roll(each.rings, -1, axis=2) - each.rings, axis=3).cumsum(axis=2)
        around = np.concatenate([0 * around[..., :1], around], axis=2) - around[..., -1:] / 2
        along = np.linalg.norm(np.diff(each.rings, axis=1), axis=3).mean(axis=2).cumsum(axis=1)
        along = np.concatenate([0 * along[:, :1], along], axis=1)[..., np.newaxis]
        grid = np.stack(np.broadcast_arrays(around, along), axis=-1)
        bands = np.stack(
            [grid[:, :-1, :-1], grid[:, :-1, 1:], grid[:, 1:, 1:], grid[:, 1:, :-1]], axis=3
        )
        caps = each.quads[:, -2 * rungs :].reshape(copies, 2, rungs, 4, 3)
        first = unit(caps[:, :, 0, 1] - caps[:, :, 0, 0])
        frames = np.stack([first, np.cross(unit(spans(caps).sum(axis=2)), first)], axis=-1)
        flat = (caps @ frames[:, :, np.newaxis]).reshape(copies, -1, 4, 2)
        places.append(
            np.concatenate([bands.reshape(copies, -1, 4, 2), flat], axis=1).reshape(-1, 4, 2)
        )
        numbers = np.repeat([0, 1, 2], [(rings - 1) * corners, rungs, rungs])
        charts.append((count + 3 * np.arange(copies)[:, np.newaxis] + numbers).ravel())
        count += 3 * copies
    uvs, chart = np.concatenate(places), np.concatenate(charts)
    # Corners run the other way on a mirrored solid, and on one that was inside out.
    plain = np.concatenate(
        [
            quads_of(*each.rings.shape[1:3])[:, 1] - quads_of(*each.rings.shape[1:3])[:, 0]
            for each in parts
            for _ in each.rings
        ]
    )
    is_reversed = (solids.quads[:, 1] - solids.quads[:, 0] != plain)[:, np.newaxis, np.newaxis]
    uvs = np.where(is_reversed, uvs[:, [0, 3, 2, 1]] * (-1, 1), uvs)
    twins = solids.is_mirrored
    uvs = np.concatenate([uvs, uvs[twins][:, [0, 3, 2, 1]] * (-1, 1)])
    return pack(uvs, np.concatenate([chart, chart[twins] + count]))
