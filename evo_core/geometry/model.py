"""A whole model as arrays: faces, UVs, normals and what each face is made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..support.arrays import Floats, Ints

Array = NDArray[Any]


class SlotMaterial(NamedTuple):
    """A material. One that is textured takes all that it can from the model's maps."""

    name: str
    textured: bool = True
    color: tuple[float, float, float] = (1.0, 1.0, 1.0)  # Linear.
    roughness: float = 0.5
    metallic: float = 0.0
    glow: float = 0.0


@dataclass(frozen=True)
class Model:
    """In meters, with z up and the front toward -y."""

    points: Floats
    # For each face: 3 or 4, and its material.
    sizes: Ints
    slots: Ints
    # For each corner of each face in turn.
    corners: Ints
    uvs: Floats
    normals: Floats
    materials: tuple[SlotMaterial, ...]

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.sizes, dtype=np.int32) - self.sizes

    @cached_property
    def triangle_faces(self) -> Ints:
        faces = np.arange(len(self.sizes), dtype=np.int32)
        return np.append(faces, faces[self.sizes == 4])

    @cached_property
    def triangles(self) -> Ints:
        """Of corners. A quad is split as Blender splits it."""
        first, quads = self.starts[:, np.newaxis], self.starts[self.sizes == 4, np.newaxis]
        return np.vstack([first + [0, 1, 2], quads + [0, 2, 3]]).astype(np.int32)


class Patch(NamedTuple):
    """Grids of shape (..., rows, columns, 3 or 2). With rows going up and columns going to the
    right, a grid faces the viewer."""

    points: Array
    uvs: Array


def smooth_model(patches: Sequence[Patch], material: SlotMaterial) -> Model:
    """Points that coincide are joined, which closes tubes and seams."""
    positions, uvs, quads, count = [], [], [], 0
    for points, coordinates in patches:
        index = count + np.arange(points.size // 3).reshape(-1, *points.shape[-3:-1])
        around = index[:, :-1, :-1], index[:, :-1, 1:], index[:, 1:, 1:], index[:, 1:, :-1]
        quads.append(np.stack(around, axis=-1).reshape(-1, 4))
        positions.append(points.reshape(-1, 3))
        uvs.append(np.broadcast_to(coordinates, (*points.shape[:-1], 2)).reshape(-1, 2))
        count += index.size
    everywhere, loose = np.concatenate(positions), np.concatenate(quads)
    keys = np.round(everywhere * 2e5).astype(np.int64) @ [1, 1 << 21, 1 << 42]
    _, firsts, joined = np.unique(keys, return_index=True, return_inverse=True)
    points, faces = everywhere[firsts], joined[loose]
    kept = faces != np.roll(faces, 1, axis=1)  # At a pole, a quad is a triangle.
    kept &= kept.sum(axis=1, keepdims=True) > 2
    facing = np.cross(
        points[faces[:, 2]] - points[faces[:, 0]], points[faces[:, 3]] - points[faces[:, 1]]
    )
    sums = np.column_stack([np.bincount(faces.ravel(), axis.repeat(4)) for axis in facing.T])
    sizes = kept.sum(axis=1)[kept.any(axis=1)].astype(np.int32)
    return Model(
        points.astype(np.float32),
        sizes,
        np.zeros_like(sizes),
        faces[kept].astype(np.int32),
        np.concatenate(uvs)[loose[kept]].astype(np.float32),
        unit(sums)[faces[kept]].astype(np.float32),
        (material,),
    )


def unit(vectors: Array) -> Array:
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return np.asarray(vectors / np.maximum(lengths, 1e-30)[..., np.newaxis])


def rotation(axis: int, angle: float | Array) -> Array:
    """Matrices to multiply rows of points by, on the right."""
    matrices = np.zeros((*np.shape(angle), 3, 3))
    a, b = (axis + 1) % 3, (axis + 2) % 3
    matrices[..., axis, axis] = 1
    matrices[..., a, a] = matrices[..., b, b] = np.cos(angle)
    matrices[..., a, b], matrices[..., b, a] = np.sin(angle), -np.sin(angle)
    return matrices
