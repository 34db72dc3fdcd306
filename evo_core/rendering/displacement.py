"""Move a mesh's vertices by a pattern's height."""

import math

import numpy as np

from ..catalog.projections import Projection
from ..field.evaluator import evaluate
from ..geometry.mesh import Mesh, welded
from ..kinds.base import Genome
from ..support.arrays import Floats, Ints
from .projection import project, surface_inputs


def vertex_spacing(area: float, faces: int) -> float:
    """As the side of a pixel: detail finer than the mesh would come out as spikes."""
    return math.sqrt(area / max(faces, 1))


def mean_height(genome: Genome, projection: Projection, mesh: Mesh) -> float:
    """The mid-level at which the surface neither swells nor shrinks."""
    inputs = surface_inputs(*mesh.scattered(8192))
    return float(evaluate([project(genome, projection).height], inputs).mean())


def averaged(values: Floats, groups: Ints, count: int) -> Floats:
    sums = np.bincount(groups, values, count) / np.maximum(np.bincount(groups, minlength=count), 1)
    return np.asarray(sums, np.float32)


def offsets(
    heights: Floats,
    positions: Floats,
    normals: Floats,
    edges: Ints,
    scale: Floats,
    mid_level: float | None,
) -> Floats:
    """Each vertex's move in the object's space, for a strength of one scene unit.

    Vertices that were split along a seam or a sharp edge move as one, so nothing tears.
    """
    groups = welded(positions)
    count = int(groups.max()) + 1
    heights, (a, b) = averaged(heights, groups, count), groups[edges].T
    # One pass of averaging with the neighbors, as the modifier's Smooth does.
    sums = heights + np.bincount(a, heights[b], count) + np.bincount(b, heights[a], count)
    smooth = (sums / (1 + np.bincount(a, minlength=count) + np.bincount(b, minlength=count)))[
        groups
    ]
    smooth -= smooth.mean() if mid_level is None else mid_level
    if count < len(groups):
        normals = np.column_stack([averaged(axis, groups, count)[groups] for axis in normals.T])
    direction = normals / scale
    length = np.sqrt(np.einsum("ij,ij->i", direction, direction))
    return np.asarray(
        direction / scale * (smooth / np.maximum(length, 1e-12)).astype(np.float32)[:, np.newaxis]
    )
