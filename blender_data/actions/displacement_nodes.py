"""The node group of the displacement modifier."""

from functools import partial
from typing import Any, NamedTuple

import bpy

from .. import nodes
from ..materials.slots import KEEP_SHADING
from ..meshes.placement import Placement
from ..nodes import Socket, Tree


class HeightSource(NamedTuple):
    """A compiled pattern, or else an image."""

    where: Placement
    uv_map: str | None
    group: Tree | None = None
    image: bpy.types.Image | None = None
    extension: str = "EXTEND"


_INPUTS: dict[str, tuple[str, dict[str, Any]]] = {
    "Strength": (
        "Float",
        {"subtype": "DISTANCE", "description": "From the lowest point to the highest"},
    ),
    "Mid-Level": (
        "Float",
        {
            "subtype": "FACTOR",
            "min_value": 0,
            "max_value": 1,
            "description": "The height that stays in place",
        },
    ),
    "Subdivision": (
        "Int",
        {"min_value": 0, "max_value": 11, "description": "Each level makes four times the faces"},
    ),
    "Smooth": (
        "Int",
        {"default_value": 1, "min_value": 0, "max_value": 50, "description": "Even out spikes"},
    ),
    "Vertex Group": ("String", {"description": "Displace only by this group's weights"}),
    KEEP_SHADING: (
        "Bool",
        {"description": "Leave the normals alone, for a material that shades the relief"},
    ),
}


def build(name: str, source: HeightSource, defaults: dict[str, Any]) -> Tree:
    tree = nodes.new_modifier_group(name)
    tree.is_modifier = True
    for label, (kind, options) in _INPUTS.items():
        default = {"default_value": defaults[label]} if label in defaults else {}
        nodes.socket(tree, "INPUT", label, kind, **options, **default)
    given = nodes.add(tree, "NodeGroupInput").outputs

    node, switch = partial(nodes.geometry, tree), partial(nodes.switch, tree)

    def captured(geometry: Socket, domain: str) -> tuple[Socket, Socket]:
        capture = nodes.add(tree, "GeometryNodeCaptureAttribute", {0: geometry}, domain=domain)
        capture.capture_items.new("VECTOR", "Normal")
        tree.links.new(node("InputNormal")[0], capture.inputs["Normal"])
        return capture.outputs["Geometry"], capture.outputs["Normal"]

    # Normals are taken before subdividing, which would make a smooth surface faceted. Vertices that
    # were split along a seam or a sharp edge are welded, or they would tear apart.
    geometry, shading = captured(given["Geometry"], "CORNER")
    geometry = node("MergeByDistance", {"Geometry": geometry, "Distance": 1e-6})[0]
    geometry, direction = captured(geometry, "POINT")
    geometry = node("SubdivideMesh", {"Mesh": geometry, "Level": given["Subdivision"]})[0]

    where = source.where
    carrier = where.carrier or source.uv_map
    place = node("InputNamedAttribute", {"Name": carrier}, data_type="FLOAT_VECTOR")[0]
    vector = nodes.vector_math(tree, "MULTIPLY", place, where.scale)
    if source.group:
        height = nodes.group(tree, source.group, {"Vector": vector, "Facing": shading}).outputs[0]
    else:
        height = node(
            "ImageTexture", {"Image": source.image, "Vector": vector}, extension=source.extension
        )["Color"]
    if not where.projection.is_spatial:
        # Blend the heights on either side of a seam, not the UVs.
        height = node("FieldOnDomain", {0: height}, domain="CORNER")[0]
    height = node("BlurAttribute", {"Value": height, "Iterations": given["Smooth"]})[0]

    weights = node("InputNamedAttribute", {"Name": given["Vertex Group"]})
    strength = nodes.math(
        tree, "MULTIPLY", given["Strength"], switch("FLOAT", weights["Exists"], 1.0, weights[0])
    )
    distance = nodes.math(
        tree, "MULTIPLY", nodes.math(tree, "SUBTRACT", height, given["Mid-Level"]), strength
    )
    scale = node("ObjectInfo", {"Object": node("SelfObject")[0]})["Scale"]
    in_scene = nodes.vector_math(
        tree, "NORMALIZE", nodes.vector_math(tree, "DIVIDE", direction, scale)
    )
    offset = nodes.vector_math(
        tree, "MULTIPLY", nodes.vector_math(tree, "DIVIDE", in_scene, scale), distance
    )
    moved = node("SetPosition", {"Geometry": geometry, "Offset": offset})[0]

    smooth = node("SetShadeSmooth", {0: moved})[0]
    kept = {0: smooth, "Custom Normal": nodes.vector_math(tree, "NORMALIZE", shading)}
    result = switch(
        "GEOMETRY",
        given[KEEP_SHADING],
        smooth,
        node("SetMeshNormal", kept, mode="TANGENT_SPACE", domain="CORNER")[0],
    )
    nodes.add(tree, "NodeGroupOutput", {0: result})
    nodes.arrange(tree)
    return tree
