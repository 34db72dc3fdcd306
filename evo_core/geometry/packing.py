"""Pack UV charts into the unit square, on shelves, all at one scale."""

import numpy as np

from .model import Array

# Between charts: four pixels of a 2,048 px texture.
_GAP = 4 / 2048


def pack(uvs: Array, charts: Array) -> Array:
    """`uvs` has shape (faces, corners, 2), and `charts` a number for each face, in runs."""
    starts = np.flatnonzero(np.diff(charts, prepend=charts[0] - 1))
    owner = np.cumsum(np.diff(charts, prepend=charts[0]) != 0)
    low = np.minimum.reduceat(uvs.min(axis=1), starts)
    sizes = np.maximum.reduceat(uvs.max(axis=1), starts) - low
    uvs = uvs - low[owner, np.newaxis]
    # Lying down, charts make lower shelves.
    is_tall = sizes[:, 1] > sizes[:, 0]
    turned = np.stack([sizes[owner, 1:] - uvs[..., 1], uvs[..., 0]], axis=-1)
    uvs = np.where(is_tall[owner, np.newaxis, np.newaxis], turned, uvs)
    sizes = np.where(is_tall[:, np.newaxis], sizes[:, ::-1], sizes)

    gap = min(_GAP, 0.35 / len(sizes) ** 0.5)
    order = np.argsort(-sizes[:, 1], kind="stable")
    fits, too_large = 0.0, min(1 / sizes.prod(axis=1).sum() ** 0.5, (1 - 2 * gap) / sizes.max())
    for _ in range(9):
        scale = (fits + too_large) / 2
        if _shelved(sizes[order] * scale + gap)[1] <= 1:
            fits = scale
        else:
            too_large = scale
    corners = np.empty_like(sizes)
    corners[order] = _shelved(sizes[order] * fits + gap)[0] + gap / 2
    return np.asarray(uvs * fits + corners[owner, np.newaxis])


def _shelved(sizes: Array) -> tuple[Array, float]:
    """Each one's corner, for sizes in falling height; and the height of it all."""
    ends = np.concatenate([[0], np.cumsum(sizes[:, 0])])
    corners, first, top = np.empty_like(sizes), 0, 0.0
    while first < len(sizes):
        stop = max(int(np.searchsorted(ends, ends[first] + 1)) - 1, first + 1)
        corners[first:stop, 0], corners[first:stop, 1] = ends[first:stop] - ends[first], top
        first, top = stop, top + sizes[first, 1]
    return corners, top
