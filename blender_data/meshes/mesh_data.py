"""Read meshes as arrays, as they are at rest, and make meshes from arrays."""

from typing import Any

import bpy
import numpy as np

from ...evo_core.geometry.mesh import Mesh
from ...evo_core.support.arrays import Bools, Floats, Ints
from ...evo_core.support.errors import InputError
from .targets import DISPLACEMENT, PLACEMENT

UV_MAP = "UVMap"
MAX_UV_MAPS = 8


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
    """The one that the artist's materials read. A placement's is never that."""
    layers = obj.data.uv_layers if obj.type == "MESH" else ()
    own = [layer for layer in layers if not layer.name.startswith(PLACEMENT)]
    return next(
        (layer.name for layer in sorted(own, key=lambda each: not each.active_render)), None
    )


def face_sizes(mesh: bpy.types.Mesh) -> Ints:
    return np.diff(ints(mesh.polygons, "loop_start"), append=np.int32(len(mesh.loops)))


def faces_in(mesh: bpy.types.Mesh, slot: int | None) -> Bools:
    """With no slot, all of them."""
    slots = mesh.attributes.get("material_index")
    if slot is None or slots is None:
        return np.full(len(mesh.polygons), not slot)
    return np.asarray(ints(slots.data, "value") == slot)


def arrays(
    obj: bpy.types.Object,
    mesh: bpy.types.Mesh,
    vectors: Floats | None = None,
    slot: int | None = None,
) -> Mesh:
    """`mesh` is the object's own, or an evaluated one. `vectors` are its pattern's coordinates."""
    corners = triangles(mesh, slot)
    if not len(corners):
        raise InputError("no face uses its active material slot")
    points, normals = (
        positions(mesh)[corner_vertices(mesh)],
        floats(mesh.corner_normals, "vector", 3),
    )
    return Mesh(corners, points, normals, points if vectors is None else vectors, scale_of(obj))


def triangles(mesh: bpy.types.Mesh, slot: int | None = None) -> Ints:
    """The corners of each triangle, or of each that is in a material slot."""
    corners = ints(mesh.loop_triangles, "loops", 3)
    if (in_slot := faces_in(mesh, slot)).all():
        return corners
    return np.compress(in_slot[ints(mesh.loop_triangle_polygons, "value")], corners, axis=0)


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
    if not obj.data.polygons and not obj.modifiers:
        raise InputError("this mesh has no faces")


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
