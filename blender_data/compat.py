"""Every difference between the supported versions of Blender."""

import bpy


def new_material(name: str) -> bpy.types.Material:
    """A material whose tree is empty."""
    material = bpy.data.materials.new(name)
    if bpy.app.version < (5, 0):
        material.use_nodes = True
    material.node_tree.nodes.clear()
    return material
