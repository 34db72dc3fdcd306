"""What a game-ready mesh promises, checked without the code that built it."""

import bpy  # noqa: F401  (It provides mathutils.)
import numpy as np
from mathutils.bvhtree import BVHTree

from evoloom.evo_core.geometry.raster import rasterize


def triangles_of(model):
    return model.corners[model.triangles]


def labels(count, pairs):
    """The same number for all that the pairs join."""
    label = np.arange(count)
    while not np.array_equal(label[pairs[:, 0]], label[pairs[:, 1]]):
        np.minimum.at(label, label[pairs].ravel(), label[pairs].min(axis=1).repeat(2))
        label = label[label]
    return np.unique(label, return_inverse=True)[1]


def uv_faults(model, may_overlap=False):
    if not (model.uvs.min() >= 0 and model.uvs.max() <= 1):
        yield "UVs leave the square"
    if not may_overlap and rasterize(model.uvs * 512, model.triangles, 512, 512)[1].any():
        yield "UVs overlap"


def solid_faults(model, clearance):
    """Names every broken promise. `clearance` is a share of the model's length."""
    points = model.points.astype(float) / np.ptp(model.points[:, 1])
    faces = triangles_of(model)
    corners = points[faces]
    facing = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas = np.linalg.norm(facing, axis=1)
    if not areas.min() > 1e-10:
        yield "a degenerate face"
        return
    normals = facing / areas[:, None]
    if (np.einsum("fki,fi->fk", model.normals[model.triangles], normals) <= 0).any():
        yield "a normal points behind its face"

    edges = np.stack([faces, np.roll(faces, -1, axis=1)], axis=-1).reshape(-1, 2).astype(np.int64)
    forward, backward = (np.sort(each @ [len(points), 1]) for each in (edges, edges[:, ::-1]))
    if not np.array_equal(forward, backward) or not np.diff(forward).all():
        yield "not closed"
    parts = labels(len(points), edges)[faces[:, 0]]
    if (np.bincount(parts, (corners[:, 0] * facing).sum(axis=1)) <= 0).any():
        yield "a part faces inward"

    tree = BVHTree.FromPolygons(points.tolist(), faces.tolist(), all_triangles=True)
    groups = labels(parts.max() + 1, parts[np.array(tree.overlap(tree), int).reshape(-1, 2)])[parts]
    for group in set(groups.tolist()) - {groups[0]}:
        if not is_inside(corners[groups == group][0, 0], corners[groups == groups[0]]):
            yield "a part floats"
            break

    # A short ray through a face must meet no parallel face of another part.
    for face in np.flatnonzero(areas > 2e-6)[:: max(len(faces) // 1500, 1)].tolist():
        middle = corners[face].mean(axis=0)
        for _, _, other, _ in tree.find_nearest_range(middle.tolist(), clearance):
            apart = (corners[face] - corners[other, 0]) @ normals[other]
            is_level = normals[face] @ normals[other] > 0.99995 and np.abs(apart).max() < clearance
            sides = np.cross(
                np.roll(corners[other], -1, axis=0) - corners[other], middle - corners[other]
            )
            if parts[face] != parts[other] and is_level and (sides @ normals[other] > 0).all():
                yield "faces fight"
                return


def is_inside(point, triangles):
    """By the winding number (Van Oosterom and Strackee's solid angle)."""
    a, b, c = np.moveaxis(triangles - point, 1, 0)
    a, b, c = (each / np.linalg.norm(each, axis=1, keepdims=True) for each in (a, b, c))
    below = 1 + (a * b + b * c + c * a).sum(axis=1)
    return np.arctan2((a * np.cross(b, c)).sum(axis=1), below).sum() > np.pi
