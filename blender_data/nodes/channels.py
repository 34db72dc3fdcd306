"""Rewire a copy of any material so that it emits some of its channels, for Cycles to bake.

Each function gives the value instead, if that is the same everywhere. Copies go in `made`.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import bpy
import numpy as np

from .. import fingerprints, nodes

_METALS = {"BSDF_GLOSSY", "BSDF_ANISOTROPIC", "BSDF_METALLIC"}
_MAPPED_SHADERS = {"BSDF_PRINCIPLED", "BSDF_DIFFUSE", "EMISSION", *_METALS}
_MAPPED_INPUTS = {"Base Color", "Metallic", "Roughness", "Emission Color", "Emission Strength"}
# Takes a tree and one of its shaders, and gives what that should emit instead.
_Channel = Callable[[nodes.Tree, bpy.types.Node], Any]


def _input(node: bpy.types.Node, names: Sequence[str], default: Any) -> Any:
    """The socket that feeds the first of these inputs that the node has, or else its value."""
    for name in names:
        if (socket := node.inputs.get(name)) is not None:
            if socket.links:
                return socket.links[0].from_socket
            value = socket.default_value
            return value if isinstance(value, float) else value[:3]
    return default


def _emit(tree: nodes.Tree, value: Any) -> nodes.Socket:
    color = value if isinstance(value, bpy.types.NodeSocket) else (*value, 1.0)
    return nodes.add(tree, "ShaderNodeEmission", {"Color": color}).outputs[0]


def _replace_shaders(tree: nodes.Tree, channel: _Channel, made: list[bpy.types.ID]) -> list[Any]:
    """Each emits one of its inputs instead, so that Mix Shader nodes blend those. Lists them."""
    emitted = []
    for node in list(tree.nodes):
        outputs = [each for each in node.outputs if each.type == "SHADER" and each.is_linked]
        if outputs and node.type == "GROUP" and node.node_tree:
            node.node_tree = node.node_tree.copy()
            made.append(node.node_tree)
            emitted += _replace_shaders(node.node_tree, channel, made)
        elif outputs and _is_closure(node):
            emitted.append(channel(tree, node))
            emission = _emit(tree, emitted[-1])
            for target in [link.to_socket for link in outputs[0].links]:
                tree.links.new(emission, target)
    return emitted


def _rewired(material: bpy.types.Material, made: list[bpy.types.ID], channel: _Channel) -> Any:
    emitted = _replace_shaders(material.node_tree, channel, made) or [(0.0, 0.0, 0.0)]
    return (
        emitted[0]
        if all(isinstance(each, tuple) and each == emitted[0] for each in emitted)
        else None
    )


def emit_color(material: bpy.types.Material, made: list[bpy.types.ID]) -> Any:
    def channel(tree: nodes.Tree, node: bpy.types.Node) -> Any:
        return (
            (0.0, 0.0, 0.0)
            if node.type == "EMISSION"
            else _input(node, ("Base Color", "Color"), (0.0, 0.0, 0.0))
        )

    return _rewired(material, made, channel)


def emit_finish(material: bpy.types.Material, made: list[bpy.types.ID]) -> Any:
    def channel(tree: nodes.Tree, node: bpy.types.Node) -> Any:
        # A Diffuse shader's Roughness means something else.
        roughness = 1.0 if node.type == "BSDF_DIFFUSE" else _input(node, ("Roughness",), 1.0)
        return _combined(tree, roughness, _input(node, ("Metallic",), float(node.type in _METALS)))

    return _rewired(material, made, channel)


def emit_glow(material: bpy.types.Material, made: list[bpy.types.ID]) -> Any:
    def channel(tree: nodes.Tree, node: bpy.types.Node) -> Any:
        prefix = "" if node.type == "EMISSION" else "Emission "
        color, strength = (
            _input(node, (f"{prefix}Color",), (0.0,) * 3),
            _input(node, (f"{prefix}Strength",), 0.0),
        )
        if strength == 0.0 or color == (0.0,) * 3:
            return (0.0, 0.0, 0.0)
        return nodes.vector_math(tree, "MULTIPLY", color, nodes.combine(tree, [strength] * 3))

    return _rewired(material, made, channel)


def emit_shape(material: bpy.types.Material, made: list[bpy.types.ID]) -> Any:
    """Height and occlusion are no shader's inputs, so it looks where they usually are."""
    tree, height, occlusion = material.node_tree, 0.5, 1.0
    for node in tree.nodes:
        if node.type in ("BUMP", "DISPLACEMENT") and node.inputs["Height"].is_linked:
            height = _input(node, ("Height",), height)
        elif node.type == "GROUP":
            occlusion = node.outputs.get("Ambient Occlusion") or _input(
                node, ("Occlusion",), occlusion
            )
            if node.name == fingerprints.PATTERN_NODE:
                height = node.outputs.get("Height", height)
    value, output = _combined(tree, height, occlusion), tree.get_output_node("CYCLES")
    if isinstance(value, tuple) or output is None:
        return value if isinstance(value, tuple) else (0.5, 1.0, 0.0)
    tree.links.new(_emit(tree, value), output.inputs["Surface"])
    return None


def carry_over(material: bpy.types.Material, shader: bpy.types.Node) -> set[str]:
    """Give a bake's Principled shader what no map holds, and name what it cannot take."""
    found = list(_shaders_in(material.node_tree))
    lost = {each.bl_label for each in found if each.type not in _MAPPED_SHADERS}
    principled = [each for each in found if each.type == shader.type]
    for at, socket in enumerate(shader.inputs):
        if socket.name in _MAPPED_INPUTS or socket.hide_value or not principled:
            continue
        inputs = [each.inputs[at] for each in principled]
        values = np.array([np.array(each.default_value) for each in inputs])
        if any(each.is_linked for each in inputs) or (values != values[0]).any():
            lost.add(socket.name)
        else:
            socket.default_value = inputs[0].default_value
    return lost


def _shaders_in(tree: nodes.Tree) -> Iterator[bpy.types.Node]:
    """The closures that lead somewhere, also in groups."""
    for node in tree.nodes:
        if any(each.type == "SHADER" and each.is_linked for each in node.outputs):
            if node.type == "GROUP" and node.node_tree:
                yield from _shaders_in(node.node_tree)
            elif _is_closure(node):
                yield node


def _is_closure(node: bpy.types.Node) -> bool:
    is_passing = node.type in ("GROUP", "GROUP_INPUT")
    return not is_passing and not any(each.type == "SHADER" for each in node.inputs)


def _combined(tree: nodes.Tree, first: Any, second: Any) -> Any:
    is_even = isinstance(first, float) and isinstance(second, float)
    return (first, second, 0.0) if is_even else nodes.combine(tree, [first, second, 0.0])
