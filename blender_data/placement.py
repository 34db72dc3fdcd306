"""How a flat pattern is laid on an object so that it comes out at its real size."""

from typing import NamedTuple

import bpy
import numpy as np


class Placement(NamedTuple):
    # The Texture Coordinate node's output. All but UV are projected as a box.
    coordinates: str = "UV"
    scale: tuple[float, ...] = (1.0, 1.0, 1.0)
    # How wide one copy of the pattern is, in scene units.
    width: float = 1.0


def on(obj: bpy.types.Object, meters: float | None) -> Placement:
    """A pattern with no size of its own covers the UV square, or the object, once."""
    spans = _uv_spans(obj)
    if meters is None:
        if spans:
            return Placement(width=_rounded((spans[0][0] * spans[1][0]) ** 0.5))
        return Placement("Generated", width=_rounded(max(obj.dimensions)))
    width = meters / bpy.context.scene.unit_settings.scale_length
    if spans is None:
        return Placement(
            "Object", tuple(_rounded(abs(s) / width) for s in obj.matrix_world.to_scale()), width
        )
    # Where the UVs wrap around, as on a cylinder, only whole repeats hide the seam.
    repeats = (
        max(round(span / width), 1) if wraps else _rounded(span / width) for span, wraps in spans
    )
    return Placement("UV", (*repeats, 1.0), width)


def _rounded(number: float) -> float:
    """Objects that agree this closely share a material."""
    return float(f"{number:.3g}")


def _read(
    collection: bpy.types.bpy_prop_collection, name: str, width: int, dtype: type
) -> np.ndarray:
    values: np.ndarray = np.empty((len(collection), width), dtype)
    collection.foreach_get(name, values.ravel())
    return values


def _uv_spans(obj: bpy.types.Object) -> list[tuple[float, bool]] | None:
    """For u and for v: the length on the surface of one unit, and whether it wraps around."""
    if obj.type != "MESH" or not obj.data.uv_layers:
        return None
    if obj.mode == "EDIT":
        obj.update_from_editmode()
    mesh = obj.data.copy() if obj.mode == "EDIT" else obj.data  # Edit Mode hides the UVs.
    try:
        layer = next((each for each in mesh.uv_layers if each.active_render), mesh.uv_layers[0])
        uvs = _read(layer.uv, "vector", 2, np.float32)
        corners = _read(mesh.loop_triangles, "loops", 3, np.int32)
        vertices = _read(mesh.loops, "vertex_index", 1, np.int32)[:, 0]
        positions = _read(mesh.vertices, "co", 3, np.float32) @ np.array(obj.matrix_world)[:3, :3].T
    finally:
        if mesh != obj.data:
            bpy.data.meshes.remove(mesh)
    corners = corners[:: len(corners) // 50_000 + 1]
    sides, steps = (
        each[:, 1:] - each[:, :1] for each in (positions[vertices[corners]], uvs[corners])
    )
    area = np.abs(np.linalg.det(steps)).sum()
    if area < 1e-9:
        return None
    spans = []
    for axis in (0, 1):
        along = sides[:, 0] * steps[:, 1, [1 - axis]] - sides[:, 1] * steps[:, 0, [1 - axis]]
        at_start, at_end = (vertices[np.abs(uvs[:, axis] - end) < 1e-4] for end in (0, 1))
        spans.append(
            (
                float(np.linalg.norm(along, axis=1).sum() / area),
                len(np.intersect1d(at_start, at_end)) > 1,
            )
        )
    return spans
