"""Node groups between Rec.709, which patterns compute in, and the working space.

They are given Rec.709's primaries as colors, and not a matrix as numbers. Blender converts colors
when the working space changes, and on appending, so the groups stay right.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from .. import nodes, working_space
from . import Socket, Tree

_PRIMARIES = ("Red", "Green", "Blue")


class Converter:
    """Adds conversions to one tree, which share their groups."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree

    def from_rec709(self, color: Socket) -> Socket:
        return self._node(self._from_rec709, color, "From Rec.709")

    def to_rec709(self, color: Socket) -> Socket:
        return self._node(self._to_rec709, color, "To Rec.709")

    @cached_property
    def _from_rec709(self) -> Tree:
        return self._group("From Rec.709", _mixed)

    @cached_property
    def _to_rec709(self) -> Tree:
        return self._group("To Rec.709", _unmixed)

    def _node(self, group: Tree, color: Socket, label: str) -> Socket:
        colors = ((*primary, 1.0) for primary in working_space.matrix_from_rec709())
        inputs = {"Color": color, **dict(zip(_PRIMARIES, colors, strict=True))}
        node = nodes.group(self.tree, group, inputs)
        node.label = label
        for name in _PRIMARIES:
            node.inputs[name].hide = True
        return node.outputs[0]

    def _group(self, name: str, convert: Callable[..., Socket]) -> Tree:
        group = nodes.new_group(f".{self.tree.name} {name}", self.tree.bl_idname)
        for side in ("INPUT", "OUTPUT"):
            nodes.socket(group, side, "Color", "Vector")
        for primary in _PRIMARIES:
            nodes.socket(group, "INPUT", primary, "Color")
        given = nodes.add(group, "NodeGroupInput").outputs
        nodes.add(group, "NodeGroupOutput", {0: convert(group, *given[:4])})
        nodes.arrange(group)
        return group


def _mixed(tree: Tree, color: Socket, *primaries: Socket) -> Socket:
    total: Any = (0.0, 0.0, 0.0)
    for share, primary in zip(nodes.separate(tree, color), primaries, strict=True):
        total = nodes.vector_math(tree, "MULTIPLY_ADD", primary, share, total)
    return total


def _unmixed(tree: Tree, color: Socket, red: Socket, green: Socket, blue: Socket) -> Socket:
    """How much of each primary makes the color, by Cramer's rule."""

    def dot(a: Socket, b: Socket) -> Socket:
        node = nodes.add(tree, "ShaderNodeVectorMath", {0: a, 1: b}, operation="DOT_PRODUCT")
        return node.outputs["Value"]

    pairs = ((green, blue), (blue, red), (red, green))
    across = [nodes.vector_math(tree, "CROSS_PRODUCT", *pair) for pair in pairs]
    shares = nodes.combine(tree, [dot(color, each) for each in across])
    return nodes.vector_math(tree, "DIVIDE", shares, dot(red, across[0]))
