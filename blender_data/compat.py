"""Every difference between the supported versions of Blender."""

import os
import sys
from typing import Any, NoReturn

import bpy


def new_material(name: str) -> bpy.types.Material:
    """A material whose tree is empty."""
    material = bpy.data.materials.new(name)
    if bpy.app.version < (5, 0):
        material.use_nodes = True
    material.node_tree.nodes.clear()
    return material


def set_displacement_method(material: bpy.types.Material, method: str) -> None:
    # Before 5.0, Cycles shades Displacement and Bump with the relief twice over.
    is_doubled = method == "BOTH" and bpy.app.version < (5, 0)
    material.displacement_method = "DISPLACEMENT" if is_doubled else method


def use_matrix(transform: bpy.types.Node) -> None:
    """Of a Transform Geometry node."""
    if "Mode" in transform.inputs:
        transform.inputs["Mode"].default_value = "Matrix"
    else:
        transform.mode = "MATRIX"


def paint_colors(tools: bpy.types.ToolSettings) -> Any:
    """What gives image painting its color: the brush, or the settings that brushes share."""
    shared = (tools if bpy.app.version < (5, 0) else tools.image_paint).unified_paint_settings
    brush = tools.image_paint.brush
    if brush is None:
        return shared
    is_shared = (brush if hasattr(brush, "use_unified_color") else shared).use_unified_color
    return shared if is_shared else brush


def uv_pins(layer: bpy.types.MeshUVLoopLayer) -> Any:
    """From 5.0, a UV map has none until they are asked for."""
    return layer.pin_ensure().data if hasattr(layer, "pin_ensure") else layer.pin


def leave(status: int) -> NoReturn:
    """End a script. bpy 4.5 can hang at a normal exit, if anything still refers to it."""
    if bpy.app.version < (5, 0):
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
    sys.exit(status)


def modifier_input(modifier: bpy.types.NodesModifier, name: str) -> Any:
    """None if its group has no such input."""
    item = modifier.node_group.interface.items_tree.get(name)
    if item is None:
        return None
    if hasattr(modifier, "properties"):
        return getattr(modifier.properties.inputs, item.identifier).value
    return modifier[item.identifier]


def set_modifier_input(modifier: bpy.types.NodesModifier, name: str, value: Any) -> None:
    item = modifier.node_group.interface.items_tree.get(name)
    if item is None:
        return
    if hasattr(modifier, "properties"):
        getattr(modifier.properties.inputs, item.identifier).value = value
    else:
        modifier[item.identifier] = value
    modifier.id_data.update_tag()
