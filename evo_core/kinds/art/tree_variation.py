"""Crossover and mutation of function trees."""

import math
from collections.abc import Callable

from ...support.arrays import Rng
from ...support.chance import pick
from .tree import ARITY, Tree, subtree_sizes
from .tree_growth import Grower, call, rounded

# Breeding never grows a tree past this, so that a long run stays as quick as a short one.
NODE_BUDGET = 600
_MAX_NEW_SUBTREE = 60
_ATTEMPTS = 8


def cross(receiver: Tree, donor: Tree, rng: Rng, budget: int = NODE_BUDGET) -> Tree:
    """Put one of the donor's subtrees in place of one of the receiver's, or beside it."""
    donor_sizes = subtree_sizes(donor)

    def graft(old: Tree) -> Tree:
        gift = _subtree(donor, donor_sizes, _choose_node(donor_sizes, rng))
        if rng.random() < 0.5 and {"add", "mul"} <= {*receiver, *donor}:
            return _blend(old, gift, rng.uniform(0.1, 0.6))
        return gift

    return _replace_somewhere(receiver, graft, rng, budget)


def mutate_subtree(tree: Tree, grower: Grower, strength: float, budget: int = NODE_BUDGET) -> Tree:
    """Replace a subtree by a random one of similar size, or add a little of a random one to it."""
    rng = grower.rng

    def regrow(old: Tree) -> Tree:
        if rng.random() > 0.1 + 0.8 * strength and {"add", "mul"} <= grower.functions:
            # Growing over the old subtree makes the new detail follow the old shapes.
            leaves = [old, ("x",), ("y",)] if len(old) < _MAX_NEW_SUBTREE else [("x",), ("y",)]
            detail = grower.grow(int(rng.integers(4, 12)), lambda: pick(rng, leaves))
            return _blend(old, detail, rng.uniform(0.05, 0.6) * (0.15 + strength))
        return grower.grow(round(min(len(old), _MAX_NEW_SUBTREE) * rng.uniform(0.7, 1.3)))

    return _replace_somewhere(tree, regrow, rng, budget)


def mutate_node(tree: Tree, grower: Grower, strength: float) -> Tree:
    """Replace a function by another of the same arity, or a terminal by another terminal."""
    rng = grower.rng
    constants = [index for index, token in enumerate(tree) if not isinstance(token, str)]
    index = pick(
        rng, constants if constants and rng.random() > 0.1 + 0.8 * strength else range(len(tree))
    )
    token = tree[index]
    if isinstance(token, str):
        others = [name for name in grower.by_arity[ARITY[token]] if name != token]
        new: Tree = (pick(rng, others or [token]),)
    elif rng.random() < 0.85:
        moved = token + rng.normal() * (0.05 + 0.6 * strength) * max(abs(token), 0.3)
        new = (rounded(min(max(moved, -1e6), 1e6)),)
    else:
        new = grower.terminal()
    sizes = subtree_sizes(tree)
    if isinstance(token, str) and sizes[index] == 1:
        return tree[:index] + new + tree[index + 1 :]
    arguments = tree[index + 1 : index + sizes[index]]
    return _replace(tree, sizes, index, new + arguments, rng, len(tree))


def _blend(old: Tree, other: Tree, share: float) -> Tree:
    return call("add", old, call("mul", share, other))


def _subtree(tree: Tree, sizes: list[int], index: int) -> Tree:
    return tree[index : index + sizes[index]]


def _choose_node(sizes: list[int], rng: Rng) -> int:
    """Most nodes are leaves, so choose a size first: every scale is then as likely as another."""
    wanted = math.exp(rng.uniform(0, math.log(sizes[0] + 1)))
    near = [index for index, size in enumerate(sizes) if wanted / 1.6 <= size <= wanted * 1.6]
    return pick(rng, near or range(len(sizes)))


def _replace(tree: Tree, sizes: list[int], index: int, new: Tree, rng: Rng, budget: int) -> Tree:
    """A subtree that recurs acts as one feature, so its copies usually change together."""
    old = _subtree(tree, sizes, index)
    places = [index]
    if rng.random() < 0.75:
        alike = (at for at, size in enumerate(sizes) if size == len(old) and tree[at] == old[0])
        places = [at for at in alike if tree[at : at + len(old)] == old]
    if len(tree) + len(places) * (len(new) - len(old)) > budget:
        return tree
    child = list(tree)
    for at in reversed(places):
        child[at : at + len(old)] = new
    return tuple(child)


def _replace_somewhere(tree: Tree, remake: Callable[[Tree], Tree], rng: Rng, budget: int) -> Tree:
    sizes = subtree_sizes(tree)
    for _ in range(_ATTEMPTS):
        index = _choose_node(sizes, rng)
        old = _subtree(tree, sizes, index)
        child = _replace(tree, sizes, index, remake(old), rng, max(budget, len(tree)))
        if child != tree:
            return child
    return tree
