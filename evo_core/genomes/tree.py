"""Function trees as flat tuples in prefix order, so that a subtree is a slice."""

from collections.abc import Callable, Sequence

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
# These come only from formulas, and need format 2. Breeding passes them on, but never draws them.
FORMULA_FUNCTIONS: dict[Token, int] = {
    "exp": 1, "log": 1, "tan": 1, "sign": 1, "atan2": 2, "mod": 2, "step": 2,
    "mix": 3, "clamp": 3, "smoothstep": 3,
}  # fmt: skip
ARITY.update(FORMULA_FUNCTIONS)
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
        for _ in range(ARITY.get(tree[index], 0)):
            sizes[index] += sizes[index + sizes[index]]
    return sizes


def _smoothstep(low: Value, high: Value, value: Value) -> Value:
    return ((value - low) / (high - low)).smoothstep(0.0, 1.0)


# Functions that are made of several operations. Their arguments are in GLSL's order.
_COMPOSITES: dict[str, Callable[..., Value]] = {
    "gaussian": lambda value: (-(value * value)).apply("exp"),
    "step": lambda edge, value: 1.0 - value.below(edge),
    "mix": lambda first, second, share: share.mix(first, second),
    "clamp": lambda value, low, high: value.max(low).min(high),
    "smoothstep": _smoothstep,
}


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
        elif token in _COMPOSITES:
            push(_COMPOSITES[token](*(Value(graph, pop()) for _ in range(ARITY[token]))).index)
        elif ARITY[token] == 2:
            push(node((CODES[token], pop(), pop())))
        elif token in terminals:
            push(terminals[token].index)
        else:
            push(node((CODES[token], pop())))
    return Value(graph, pop())
