"""Find places on what has been built so far."""

from collections.abc import Sequence

import numpy as np

from ...geometry.model import Array, unit
from ...geometry.rays import cast, cut_each_other
from .kit import Part


def spans(quads: Array) -> Array:
    """Each quad's normal, twice as long as its area."""
    a, b = quads[..., 2, :] - quads[..., 0, :], quads[..., 3, :] - quads[..., 1, :]
    found = np.empty_like(a)
    for axis, (i, j) in enumerate(((1, 2), (2, 0), (0, 1))):
        found[..., axis] = a[..., i] * b[..., j] - a[..., j] * b[..., i]
    return np.asarray(found)


def held(parts: Sequence[Part]) -> list[Array]:
    """For each part, the copies that are joined to the first by way of earlier ones."""
    solids: list[Array] = []
    boxes, found = np.empty((sum(len(each.rings) for each in parts), 2, 3)), []
    for each in parts:
        copies = []
        for copy, quads in enumerate(each.quads):
            low, high = boxes[len(solids)] = quads.min(axis=(0, 1)), quads.max(axis=(0, 1))
            earlier = boxes[: len(solids)]
            shared = (
                (np.minimum(earlier[:, 1], high) - np.maximum(earlier[:, 0], low))
                .clip(min=0)
                .prod(axis=1)
            )
            near = np.argsort(-shared, kind="stable")[: np.count_nonzero(shared)]
            if not solids or any(cut_each_other(quads, solids[at]) for at in near):
                solids.append(quads)
                copies.append(copy)
        found.append(np.array(copies, int))
    return found


class BuiltFaces:
    """The faces of some parts. Twins are left out, so ask about the +x side."""

    def __init__(self, parts: Sequence[Part]) -> None:
        quads = [each.quads.reshape(-1, 4, 3) for each in parts]
        # Where each part's faces begin.
        self.starts, self.quads = np.cumsum([0, *map(len, quads)]), np.concatenate(quads)
        facing = spans(self.quads)
        volumes = np.add.reduceat(np.einsum("fi,fi->f", self.quads[:, 0], facing), self.starts[:-1])
        self.normals = unit(facing) * np.sign(volumes).repeat(np.diff(self.starts))[:, np.newaxis]
        self.takes_fittings = np.repeat([each.plated for each in parts], np.diff(self.starts))

    def landings(self, spots: Array, side: int = 1) -> tuple[Array, Array]:
        """Drop from above or below at each x and y. Gives the points, and how level they are."""
        origins = np.column_stack([spots, np.full(len(spots), 2.0 * side)])
        distances, hits = cast(self.quads, origins, np.array([0, 0, -side]))
        origins[:, 2] -= side * np.minimum(distances, 4)
        return origins, np.where(
            (hits >= 0) & self.takes_fittings[hits], side * self.normals[hits, 2], 0
        )

    def is_open(self, points: Array, normals: Array, clearance: float) -> Array:
        """Whether each point is neither inside a part nor closely covered by one."""
        distances, hits = cast(self.quads, points + normals * 3e-4, normals)
        is_inside = (self.normals[hits] * normals).sum(axis=1) > 0
        return np.asarray((hits < 0) | (~is_inside & (distances > clearance)))
