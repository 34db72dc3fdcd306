"""A mesh's faces, and which of them run smoothly into each other."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...support.arrays import Bools, Doubles, Ints
from ...support.jit import kernel
from ..mesh import welded

# A sharper edge is a crease. So ten sides make a round tower, and eight make eight walls.
_SMOOTH = math.cos(math.radians(40))
NONE = -1


@dataclass(frozen=True)
class Polygons:
    # Split vertices are welded, so that the faces of a flat-shaded import have neighbors.
    points: Doubles
    corners: Ints
    # Each face's first corner, and then the number of corners.
    starts: Ints
    normals: Doubles
    areas: Doubles
    centers: Doubles
    # For the edge that follows each corner: the same edge's corner in a smooth neighbor, or NONE.
    twins: Ints
    # For each corner.
    faces: Ints
    nexts: Ints

    @classmethod
    def of(cls, points: Doubles, corners: Ints, sizes: Ints) -> "Polygons":
        grain = 1e-6 * max(float(points.max() - points.min()), 1e-12)
        groups = welded(np.rint(points / grain).astype(np.float32))
        members = np.empty(groups.max() + 1, np.int32)
        members[groups] = np.arange(len(groups), dtype=np.int32)
        corners = members[groups][corners]
        starts = np.append(0, np.cumsum(sizes)).astype(np.int32)
        normals, centers = np.zeros((2, len(sizes), 3))
        areas, (twins, faces, nexts) = np.zeros(len(sizes)), np.empty((3, len(corners)), np.int32)
        _measure(points, corners, starts, normals, areas, centers, faces, nexts)
        heads = np.full(len(points), NONE, np.int32)
        _pair(corners, faces, nexts, normals, heads, np.empty_like(twins), twins)
        return cls(points, corners, starts, normals, areas, centers, twins, faces, nexts)

    def components(self, keys: Ints) -> Ints:
        """Number the smooth stretches that share a key. A face whose key is NONE is in none."""
        labels = np.full(len(keys), NONE, np.int32)
        keys = keys.astype(np.int32, copy=False)
        _label(self.starts, self.twins, self.faces, keys, np.empty_like(labels), labels)
        return labels

    def means(self, labels: Ints, values: NDArray[Any], weights: Doubles | None = None) -> Doubles:
        """Of the faces' values for each label, weighted by area unless other weights are given."""
        rows = np.ascontiguousarray(values, np.float64).reshape(len(labels), -1)
        sums = np.zeros((labels.max() + 1, rows.shape[1] + 1))
        _add_up(labels, rows, self.areas if weights is None else weights, sums)
        means = sums[:, :-1] / np.maximum(sums[:, -1:], 1e-300)
        return np.asarray(means.reshape(-1, *values.shape[1:]))

    def smoothed_normals(self, passes: int) -> Doubles:
        normals = self.normals
        for _ in range(passes):
            before, normals = normals, np.empty_like(normals)
            _blur(self.starts, self.twins, self.faces, self.areas, before, normals)
        return normals

    def straightened(self, keys: NDArray[Any], allowed: Bools) -> Ints:
        """Shorten the borders between keys, which run in a sawtooth along a scan's triangles.

        `allowed` has a row for each face, and says which keys it may take.
        """
        keys = keys.astype(np.int32)
        _straighten(
            self.points, self.corners, self.starts, self.nexts, self.twins, self.faces,
            np.ascontiguousarray(allowed), np.zeros(allowed.shape[1]), keys,
        )  # fmt: skip
        return keys

    def seam_length(self, uvs: Doubles) -> float:
        """Of the smooth edges across which a tile with these UVs does not continue."""
        is_cut = np.zeros(len(uvs), np.bool_)
        _find_jumps(np.ascontiguousarray(uvs, np.float64), self.twins, self.nexts, is_cut)
        cut = np.flatnonzero(is_cut)
        return float(np.linalg.norm(self.edges(cut), axis=1).sum() / 2)

    def edges(self, corners: NDArray[Any]) -> Doubles:
        ends, starts = self.corners[self.nexts[corners]], self.corners[corners]
        return np.asarray(self.points[ends] - self.points[starts])

    @cached_property
    def heading(self) -> float | None:
        """The angle from x, within 45 degrees, that its level creases agree on, if they do."""
        creases = np.flatnonzero(self.twins == NONE)
        x, y, _ = self.edges(creases[:: len(creases) // 20_000 + 1]).T
        lengths = np.hypot(x, y)
        total = (lengths * np.exp(4j * np.arctan2(y, x))).sum()
        return float(np.angle(total)) / 4 if abs(total) > 0.5 * lengths.sum() else None


@kernel
def _straighten(
    points: Doubles, corners: Ints, starts: Ints, nexts: Ints, twins: Ints, faces: Ints,
    allowed: Bools, shared: Doubles, keys: Ints,
) -> None:  # fmt: skip
    """A face takes the key with which it shares the most of its outline."""
    for _ in range(4):
        for face in range(len(keys)):
            is_on_border = False
            for corner in range(starts[face], starts[face + 1]):
                is_on_border |= twins[corner] != NONE and keys[faces[twins[corner]]] != keys[face]
            if not is_on_border:
                continue
            for key in range(len(shared)):
                shared[key] = 0.0
            for corner in range(starts[face], starts[face + 1]):
                if twins[corner] != NONE:
                    squared, a, b = 0.0, corners[corner], corners[nexts[corner]]
                    for k in range(3):
                        squared += (points[a, k] - points[b, k]) ** 2
                    shared[keys[faces[twins[corner]]]] += np.sqrt(squared)
            for key in range(len(shared)):
                if allowed[face, key] and shared[key] > 1.01 * shared[keys[face]]:
                    keys[face] = key


@kernel
def _find_jumps(uvs: Doubles, twins: Ints, nexts: Ints, is_cut: Bools) -> None:
    for corner in range(len(twins)):
        for axis in range(0 if twins[corner] == NONE else 2):
            jump = uvs[corner, axis] - uvs[nexts[twins[corner]], axis]
            is_cut[corner] |= abs(jump - np.rint(jump)) > 2e-3


@kernel
def _measure(
    points: Doubles, corners: Ints, starts: Ints, normals: Doubles, areas: Doubles,
    centers: Doubles, faces: Ints, nexts: Ints,
) -> None:  # fmt: skip
    for face in range(len(areas)):
        first, end = starts[face], starts[face + 1]
        origin, x, y, z = corners[first], 0.0, 0.0, 0.0
        for corner in range(first, end):
            faces[corner], nexts[corner] = face, corner + 1 if corner + 1 < end else first
            a, b = corners[corner], corners[nexts[corner]]
            ax, bx = points[a, 0] - points[origin, 0], points[b, 0] - points[origin, 0]
            ay, by = points[a, 1] - points[origin, 1], points[b, 1] - points[origin, 1]
            az, bz = points[a, 2] - points[origin, 2], points[b, 2] - points[origin, 2]
            x, y, z = x + ay * bz - az * by, y + az * bx - ax * bz, z + ax * by - ay * bx
            for axis in range(3):
                centers[face, axis] += points[a, axis] / (end - first)
        length = math.sqrt(x * x + y * y + z * z)
        areas[face] = length / 2
        if length > 0:
            normals[face, 0], normals[face, 1], normals[face, 2] = (
                x / length,
                y / length,
                z / length,
            )


@kernel
def _pair(
    corners: Ints, faces: Ints, nexts: Ints, normals: Doubles, heads: Ints, links: Ints, twins: Ints
) -> None:
    """`heads` and `links` list the edges that start at each vertex."""
    for corner in range(len(corners)):
        links[corner], heads[corners[corner]] = heads[corners[corner]], corner
    for corner in range(len(corners)):
        best, own, other = _SMOOTH, faces[corner], heads[corners[nexts[corner]]]
        twins[corner] = NONE
        while other != NONE:
            if corners[nexts[other]] == corners[corner] and faces[other] != own:
                agreement = 0.0
                for axis in range(3):
                    agreement += normals[own, axis] * normals[faces[other], axis]
                if agreement > best:
                    best, twins[corner] = agreement, other
            other = links[other]


@kernel
def _label(starts: Ints, twins: Ints, faces: Ints, keys: Ints, stack: Ints, labels: Ints) -> None:
    count = 0
    for seed in range(len(keys)):
        if keys[seed] == NONE or labels[seed] != NONE:
            continue
        stack[0], labels[seed], height = seed, count, 1
        while height:
            height -= 1
            face = stack[height]
            for corner in range(starts[face], starts[face + 1]):
                other = faces[twins[corner]] if twins[corner] != NONE else face
                if labels[other] == NONE and keys[other] == keys[seed]:
                    stack[height], labels[other] = other, count
                    height += 1
        count += 1


@kernel
def _add_up(labels: Ints, rows: Doubles, weights: Doubles, sums: Doubles) -> None:
    for face in range(len(labels)):
        if labels[face] != NONE:
            for column in range(rows.shape[1]):
                sums[labels[face], column] += rows[face, column] * weights[face]
            sums[labels[face], rows.shape[1]] += weights[face]


@kernel
def _blur(
    starts: Ints, twins: Ints, faces: Ints, areas: Doubles, before: Doubles, after: Doubles
) -> None:
    for face in range(len(areas)):
        x, y, z = 0.0, 0.0, 0.0
        for corner in range(starts[face] - 1, starts[face + 1]):
            is_neighbor = corner >= starts[face] and twins[corner] != NONE
            other = faces[twins[corner]] if is_neighbor else face
            x += before[other, 0] * areas[other]
            y += before[other, 1] * areas[other]
            z += before[other, 2] * areas[other]
        length = max(math.sqrt(x * x + y * y + z * z), 1e-300)
        after[face, 0], after[face, 1], after[face, 2] = x / length, y / length, z / length
