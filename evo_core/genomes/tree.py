"""Function trees as flat tuples in prefix order, so that a subtree is a slice."""

from collections.abc import Sequence

from ..errors import InputError
from ..field.graph import Value
from ..field.operations import CODES
from ..formats import fields
from ..limits import MAX_NODES
from ..steering import SYMBOLS

Token = str | float
Tree = tuple[Token, ...]

ARITY: dict[Token, int] = {name: each.arity for name, each in SYMBOLS.items()}
ARITY.update({"x": 0, "y": 0})
MAX_CONSTANT = 3e38


def checked(tokens: Sequence[object]) -> Tree:
    """The tree that these tokens from outside spell."""
    if len(tokens) > MAX_NODES:
        raise InputError(f"the tree has {len(tokens):,} nodes; the limit is {MAX_NODES:,}")
    tree: list[Token] = []
    missing = 1
    for token in tokens:
        if not missing:
            raise InputError("the tree has nodes left over after its end")
        if isinstance(token, str) and fields.plain(token) in ARITY:
            tree.append(fields.plain(token))
        elif isinstance(token, int | float) and type(token) is not bool:
            if not abs(token) <= MAX_CONSTANT:
                raise InputError(f"the number {token!r:.20} is out of range")
            tree.append(float(token))
        else:
            raise InputError(f"the tree has an unknown node, {token!r:.40}")
        missing += ARITY.get(tree[-1], 0) - 1
    if missing:
        raise InputError("the tree ends before its last function has its arguments")
    return tuple(tree)


def subtree_sizes(tree: Tree) -> list[int]:
    sizes = [1] * len(tree)
    for index in range(len(tree) - 1, -1, -1):
        arity = ARITY.get(tree[index])
        if arity:
            first = sizes[index + 1]
            sizes[index] = 1 + first + (sizes[index + 1 + first] if arity == 2 else 0)
    return sizes


def lower(tree: Tree, x: Value, y: Value, z: Value) -> Value:
    graph = x.graph
    terminals = {"x": x, "y": y, "z": z}
    if "radius" in tree:
        terminals["radius"] = x.hypot(y)
    if "angle" in tree:
        terminals["angle"] = y.apply("atan2", x)

    # Bare indices, not Values: this loop runs for every node of every candidate.
    stack: list[int] = []
    push, pop, node = stack.append, stack.pop, graph.node
    for token in reversed(tree):
        if not isinstance(token, str):
            push(graph.constant(token))
        elif ARITY[token] == 2:
            push(node((CODES[token], pop(), pop())))
        elif token in terminals:
            push(terminals[token].index)
        elif token == "gaussian":
            value = Value(graph, pop())
            push((-(value * value)).apply("exp").index)
        else:
            push(node((CODES[token], pop())))
    return Value(graph, pop())
