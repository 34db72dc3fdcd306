"""Find faces that would flicker against each other."""

import numpy as np

from ..support.jit import kernel
from .model import Array, unit

_PARALLEL = 0.9999
_MIX = np.array([0.31, 0.53, 0.79])


def fighting(triangles: Array, owners: Array, distance: float) -> Array:
    """The owners that have a triangle lying on one of an earlier owner's, facing the same way."""
    normals = unit(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]))
    # Triangles in about one plane are near each other in this order.
    keys = normals @ _MIX + (normals * triangles[:, 0]).sum(axis=1)
    order = np.argsort(keys)
    triangles = triangles[order]
    boxes = np.hstack([triangles.min(axis=1) - distance, triangles.max(axis=1) + distance])
    found = np.zeros(owners.max() + 1, bool)
    reach = distance + 0.015 * (1 + float(np.abs(triangles).max()))
    _search(triangles, normals[order], boxes, keys[order], owners[order], distance, reach, found)
    return np.flatnonzero(found)


@kernel
def _search(
    triangles: Array, normals: Array, boxes: Array, keys: Array, owners: Array, distance: float,
    reach: float, found: Array,
) -> None:  # fmt: skip
    for a in range(len(keys)):
        for b in range(a + 1, len(keys)):
            if keys[b] - keys[a] > reach:
                break
            is_apart = owners[a] == owners[b]
            alike = 0.0
            for k in range(3):
                is_apart |= (boxes[a, k] > boxes[b, 3 + k]) | (boxes[b, k] > boxes[a, 3 + k])
                alike += normals[a, k] * normals[b, k]
            if is_apart or alike < _PARALLEL:
                continue
            is_near = (
                _height(triangles, normals, a, b) < distance
                or _height(triangles, normals, b, a) < distance
            )
            if (
                is_near
                and not _is_outside(triangles, normals, a, b)
                and not _is_outside(triangles, normals, b, a)
            ):
                found[max(owners[a], owners[b])] = True


@kernel
def _height(triangles: Array, normals: Array, a: int, b: int) -> float:
    """How far b's farthest corner is from a's plane."""
    farthest = 0.0
    for corner in range(3):
        height = 0.0
        for k in range(3):
            height += (triangles[b, corner, k] - triangles[a, 0, k]) * normals[a, k]
        farthest = max(farthest, abs(height))
    return farthest


@kernel
def _is_outside(triangles: Array, normals: Array, a: int, b: int) -> bool:
    """Whether all of b lies beyond one of a's edges."""
    for edge in range(3):
        beyond = 0
        for corner in range(3):
            inward = 0.0
            for k in range(3):
                i, j, end = (k + 1) % 3, (k + 2) % 3, (edge + 1) % 3
                along_i = triangles[a, end, i] - triangles[a, edge, i]
                along_j = triangles[a, end, j] - triangles[a, edge, j]
                across = normals[a, i] * along_j - normals[a, j] * along_i
                inward += across * (triangles[b, corner, k] - triangles[a, edge, k])
            beyond += inward < 1e-12
        if beyond == 3:
            return True
    return False
