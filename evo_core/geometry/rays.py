"""Cast a few rays at a few quads."""

import numpy as np

from ..support.jit import kernel
from .model import Array


def cast(quads: Array, origins: Array, directions: Array) -> tuple[Array, Array]:
    """For each ray, the distance to the first quad, and that quad's index or -1."""
    rays = np.hstack([origins, np.broadcast_to(directions, origins.shape)]).astype(np.float32)
    distances, hits = np.full(len(rays), np.inf, np.float32), np.full(len(rays), -1, np.int32)
    _cast(_columns(quads), rays, np.empty(2 * len(quads), np.float32), distances, hits)
    return distances.astype(float), np.where(hits < 0, -1, hits % len(quads))


def cut_each_other(first: Array, second: Array) -> bool:
    """Whether an edge of some quad passes through a quad of the other set."""
    for quads, others in ((first, second), (second, first)):
        edges = (np.roll(quads, -1, axis=1) - quads).reshape(-1, 3)
        if (np.abs(cast(others, quads.reshape(-1, 3), edges)[0] - 0.5) < 0.49).any():
            return True
    return False


def _columns(quads: Array) -> Array:
    """For each triangle: a corner, and the two edges from it."""
    triangles = np.concatenate([quads[:, :3], quads[:, [0, 2, 3]]])
    triangles[:, 1:] -= triangles[:, :1]
    return np.ascontiguousarray(triangles.reshape(-1, 9).T, np.float32)


@kernel
def _cast(triangles: Array, rays: Array, found: Array, distances: Array, hits: Array) -> None:
    """Möller and Trumbore's test. The first loop has no branch, so that it runs on vectors."""
    slack, one, far = np.float32(-1e-5), np.float32(1), np.float32(np.inf)
    for ray in range(len(rays)):
        ox, oy, oz, dx, dy, dz = (
            rays[ray, 0],
            rays[ray, 1],
            rays[ray, 2],
            rays[ray, 3],
            rays[ray, 4],
            rays[ray, 5],
        )
        for at in range(len(found)):
            x, y, z = ox - triangles[0, at], oy - triangles[1, at], oz - triangles[2, at]
            ax, ay, az = triangles[3, at], triangles[4, at], triangles[5, at]
            bx, by, bz = triangles[6, at], triangles[7, at], triangles[8, at]
            px, py, pz = dy * bz - dz * by, dz * bx - dx * bz, dx * by - dy * bx
            qx, qy, qz = y * az - z * ay, z * ax - x * az, x * ay - y * ax
            inverse = one / (ax * px + ay * py + az * pz)
            s, t = (x * px + y * py + z * pz) * inverse, (dx * qx + dy * qy + dz * qz) * inverse
            distance = (bx * qx + by * qy + bz * qz) * inverse
            inside = (s > slack) & (t > slack) & (one - s - t > slack) & (distance > -slack)
            found[at] = distance if inside else far
        for at in range(len(found)):
            if found[at] < distances[ray]:
                distances[ray], hits[ray] = found[at], at
