"""Find UVs that can hold a bake, or make some, without Edit Mode and without touching the mesh."""

from dataclasses import replace
from typing import NamedTuple

import bpy
import numpy as np

from ...evo_core.catalog.presets import free_name
from ...evo_core.catalog.projections import Projection
from ...evo_core.rendering import baking
from ...evo_core.support.arrays import Floats
from ...evo_core.support.errors import InputError
from .. import nodes
from . import mesh_data, stacks, targets

_NAME = "Evoloom"
_MARGIN = 0.004


class UvMap(NamedTuple):
    name: str
    # For each corner, if the mesh does not have this map yet.
    new: Floats | None = None

    def add_to(self, mesh: bpy.types.Mesh) -> None:
        """The mesh's own maps stay, and stay active."""
        if self.new is not None and self.name not in mesh.uv_layers:
            mesh.uv_layers.new(name=self.name, do_init=False).uv.foreach_set(
                "vector", self.new.ravel()
            )


def for_baking(
    obj: bpy.types.Object, projection: Projection, slot: int | None, one_tile: bool = False
) -> UvMap:
    data, own = obj.data, mesh_data.render_uv_map(obj)
    mesh = mesh_data.arrays(obj, data)
    in_slot = mesh_data.triangles(data, slot)
    # A modifier may be what gives faces the slot.
    mesh = replace(mesh, triangles=in_slot) if len(in_slot) else mesh
    earlier = [layer.name for layer in data.uv_layers if layer.name.rstrip(" 0123456789") == _NAME]
    for name in [own, *earlier] if own else earlier:
        uvs = mesh_data.uvs(data, name)
        # A pattern that goes by these very UVs is the same wherever they overlap.
        is_sound = baking.can_hold_a_bake(mesh, uvs, projection == Projection.UV and name == own)
        if is_sound and not (one_tile and uvs.max() > 1.001):
            return UvMap(name)
    if not targets.owns_data(obj):
        raise InputError("it needs a new UV map, but its mesh is linked; make that local first")
    if len(data.uv_layers) >= mesh_data.MAX_UV_MAPS:
        raise InputError(f"it needs a new UV map, but has {mesh_data.MAX_UV_MAPS} already")
    return UvMap(free_name(_NAME, data.attributes.__contains__), _unwrap(obj))


def _unwrap(obj: bpy.types.Object) -> Floats:
    """Project each face along its main axis, and let Blender pack the islands."""
    data, scale = obj.data, mesh_data.scale_of(obj)
    facing = mesh_data.floats(data.polygon_normals, "vector", 3) / scale * (1.0, 1.01, 1.02)
    axes = np.abs(facing).argmax(axis=1)
    is_back = np.take_along_axis(facing, axes[:, np.newaxis], 1)[:, 0] < 0
    sizes = mesh_data.ints(data.polygons, "loop_total")
    axes, is_back = np.repeat(axes, sizes), np.repeat(is_back, sizes)
    points = mesh_data.positions(data)[mesh_data.corner_vertices(data)] * scale
    points = (points - points.min(axis=0)) / max(float(np.ptp(points, axis=0).max()), 1e-12)
    u, v = (np.take_along_axis(points, (axes[:, np.newaxis] + k) % 3, 1)[:, 0] for k in (1, 2))
    # The six directions start apart, so that their islands stay apart.
    flat = np.column_stack([np.where(is_back, -1 - u, u), v + 2 * axes]).astype(np.float32)

    tree = nodes.new_modifier_group("Evoloom Unwrap")
    try:
        with stacks.stand_in(obj, without=obj.modifiers) as copy:
            layer = copy.data.uv_layers.new(do_init=False)
            layer.uv.foreach_set("vector", flat.ravel())
            name = layer.name
            loose = nodes.add(
                tree, "GeometryNodeInputNamedAttribute", {"Name": name}, data_type="FLOAT_VECTOR"
            )
            packed = nodes.add(
                tree, "GeometryNodeUVPackIslands", {"UV": loose.outputs[0], "Margin": _MARGIN}
            )
            stored = {
                "Geometry": nodes.add(tree, "NodeGroupInput").outputs[0],
                "Name": name,
                "Value": packed.outputs[0],
            }
            store = nodes.add(
                tree, "GeometryNodeStoreNamedAttribute", stored, data_type="FLOAT2", domain="CORNER"
            )
            nodes.add(tree, "NodeGroupOutput", {0: store.outputs[0]})
            copy.modifiers.new("Unwrap", "NODES").node_group = tree
            return mesh_data.uvs(stacks.evaluated(copy), name).clip(0, 1)
    finally:
        bpy.data.node_groups.remove(tree)


def is_possible(obj: bpy.types.Object) -> bool:
    """Whether it can take a further UV map, which its modifiers would keep."""
    return (
        obj.type == "MESH"
        and targets.owns_data(obj)
        and obj.data.users == 1
        and len(obj.data.uv_layers) < mesh_data.MAX_UV_MAPS
        and all(
            each.type in stacks.INTERPOLATING | stacks.DEFORMING | {"MIRROR"}
            for each in stacks.shaping(obj)
        )
    )
