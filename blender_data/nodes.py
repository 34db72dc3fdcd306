"""A little shorthand for building node trees."""

from typing import Any

import bpy


def add(
    tree: bpy.types.NodeTree,
    idname: str,
    at: tuple[float, float],
    inputs: dict[Any, Any] | None = None,
    **settings: Any,
) -> bpy.types.Node:
    """Each input, by name or index, is a socket to link from or a value."""
    node = tree.nodes.new(idname)
    node.location, node.select = at, False
    for name, value in settings.items():
        setattr(node, name, value)
    for key, source in (inputs or {}).items():
        feed(tree, node.inputs[key], source)
    return node


def feed(tree: bpy.types.NodeTree, socket: bpy.types.NodeSocket, source: Any) -> None:
    if isinstance(source, bpy.types.NodeSocket):
        tree.links.new(source, socket)
    else:
        socket.default_value = source
