"""Read meshes as arrays, as they are at rest, and make meshes from arrays."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np

from ...evo_core.support.arrays import Floats, Ints
from ...evo_core.support.errors import InputError
from .targets import DISPLACEMENT

UV_MAP = "UVMap"
# The modifiers that only move vertices. Blender's Generated coordinates leave them out too.
DEFORMING = {
    "ARMATURE", "CAST", "CLOTH", "CORRECTIVE_SMOOTH", "CURVE", "DISPLACE", "HOOK",
    "LAPLACIANDEFORM", "LAPLACIANSMOOTH", "LATTICE", "MESH_CACHE", "MESH_DEFORM", "SHRINKWRAP",
    "SIMPLE_DEFORM", "SMOOTH", "SOFT_BODY", "SURFACE_DEFORM", "WARP", "WAVE",
}  # fmt: skip


def floats(collection: Any, name: str, width: int) -> Floats:
    values = np.empty((len(collection), width), np.float32)
    collection.foreach_get(name, values.ravel())
    return values


def ints(collection: Any, name: str, width: int = 1) -> Ints:
    values = np.empty((len(collection), width) if width > 1 else len(collection), np.int32)
    collection.foreach_get(name, values.ravel())
    return values


def positions(mesh: bpy.types.Mesh) -> Floats:
    return floats(mesh.attributes["position"].data, "vector", 3)


def corner_vertices(mesh: bpy.types.Mesh) -> Ints:
    return ints(mesh.attributes[".corner_vert"].data, "value")


def uvs(mesh: bpy.types.Mesh, name: str) -> Floats:
    if name not in mesh.uv_layers:
        raise InputError(f"its modifiers drop the UV map {name}")
    return floats(mesh.uv_layers[name].uv, "vector", 2)


def render_uv_map(obj: bpy.types.Object) -> str | None:
    layers = obj.data.uv_layers if obj.type == "MESH" else ()
    return next((layer.name for layer in layers if layer.active_render), None)


def triangles(mesh: bpy.types.Mesh, slot: int | None = None) -> Ints:
    """The corners of each triangle, or of each that is in a material slot."""
    corners = ints(mesh.loop_triangles, "loops", 3)
    slots = mesh.attributes.get("material_index")
    if slot is None or (slots is None and slot == 0):
        return corners
    if slots is None:
        return corners[:0]
    in_slot = ints(slots.data, "value")[ints(mesh.loop_triangle_polygons, "value")] == slot
    return np.compress(in_slot, corners, axis=0)


def scale_of(obj: bpy.types.Object) -> Floats:
    return np.array([max(abs(each), 1e-9) for each in obj.matrix_world.to_scale()], np.float32)


def deforms(obj: bpy.types.Object) -> bool:
    keys = getattr(obj.data, "shape_keys", None)
    is_rigged = any(
        each.type in ("ARMATURE", "LATTICE", "MESH_DEFORM", "SURFACE_DEFORM", "CURVE", "CLOTH")
        for each in obj.modifiers
    )
    return is_rigged or bool(
        keys and any(not key.name.startswith(DISPLACEMENT) for key in keys.key_blocks[1:])
    )


def require_faces(obj: bpy.types.Object) -> None:
    if obj.type != "MESH":
        raise InputError("this is not a mesh; convert it to one first")
    if obj.mode == "EDIT":
        raise InputError("leave Edit Mode first")
    if not obj.data.polygons:
        raise InputError("this mesh has no faces")


@contextmanager
def stand_in(
    obj: bpy.types.Object, without: Iterable[bpy.types.Modifier] = ()
) -> Iterator[bpy.types.Object]:
    """A temporary copy at rest, with its modifiers as they render. Never hold it across a step."""
    copy, data, unwanted = obj.copy(), obj.data.copy(), {each.name for each in without}
    try:
        copy.data, copy.hide_viewport = data, False
        copy.animation_data_clear()
        if data.shape_keys:
            copy.active_shape_key_index, copy.show_only_shape_key = 0, True
        for modifier in list(copy.modifiers):
            is_wanted = (
                modifier.name not in unwanted
                and modifier.show_render
                and not modifier.name.startswith(DISPLACEMENT)
            )
            if not is_wanted or modifier.type in DEFORMING:
                copy.modifiers.remove(modifier)
                continue
            modifier.show_viewport = True
            if modifier.type in ("SUBSURF", "MULTIRES"):
                modifier.levels = modifier.render_levels
        bpy.context.scene.collection.objects.link(copy)
        yield copy
    finally:
        bpy.data.objects.remove(copy)
        bpy.data.meshes.remove(data)


def evaluated(obj: bpy.types.Object) -> bpy.types.Mesh:
    mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    if not mesh.polygons:
        raise InputError("its modifiers leave no faces")
    return mesh


def put_at_cursor(obj: bpy.types.Object) -> None:
    """Add a new object to the scene, as the only one selected."""
    context = bpy.context
    collection = context.collection if context.collection.is_editable else context.scene.collection
    collection.objects.link(obj)
    obj.location = context.scene.cursor.location
    context.view_layer.update()
    for other in list(context.view_layer.objects.selected):
        other.select_set(False)
    if obj.name in context.view_layer.objects:  # Its collection may be excluded.
        obj.select_set(True)
        context.view_layer.objects.active = obj


def new_mesh(
    name: str, points: Floats, corners: Ints, sizes: Ints, corner_uvs: Floats
) -> bpy.types.Mesh:
    """`corners` lists each face's vertices in turn, and `sizes` says how many each face has."""
    mesh = bpy.data.meshes.new(name)
    mesh.vertices.add(len(points))
    mesh.loops.add(len(corners))
    mesh.polygons.add(len(sizes))
    mesh.vertices.foreach_set("co", points.ravel())
    mesh.loops.foreach_set("vertex_index", corners)
    mesh.polygons.foreach_set("loop_start", (sizes.cumsum() - sizes).astype(np.int32))
    mesh.uv_layers.new(name=UV_MAP, do_init=False).uv.foreach_set("vector", corner_uvs.ravel())
    mesh.update(calc_edges=True)
    return mesh
