"""Random trees.

Plain random trees are mostly flat, striped or noisy. These first fold and bend the plane,
then grow over the bent axes. The result is an ordinary tree in which a few subtrees recur.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

from ..arrays import Rng
from ..errors import InputError
from .tree import ARITY, Tree

Item = TypeVar("Item")
Axes = tuple[Tree, Tree]

_WEIGHTS = {"div": 0.35, "abs": 0.5, "pow": 0.3, "fract": 0.4, "floor": 0.3, "sqrt": 0.5}
_MAX_AXIS_NODES = 70


def pick(rng: Rng, items: Sequence[Item], weights: Sequence[float] | None = None) -> Item:
    if weights is None:
        return items[int(rng.random() * len(items))]
    point = rng.random() * sum(weights)
    for item, weight in zip(items, weights, strict=True):
        point -= weight
        if point < 0:
            return item
    return items[-1]


def rounded(number: float) -> float:
    """Few digits keep formulas readable."""
    return float(f"{number:.3g}")


def call(name: str, *arguments: Tree | float) -> Tree:
    tree: Tree = (name,)
    for argument in arguments:
        tree += argument if isinstance(argument, tuple) else (rounded(argument),)
    return tree


class Grower:
    """Grows trees from the functions that are switched on."""

    def __init__(self, rng: Rng, functions: frozenset[str]) -> None:
        self.rng = rng
        self.functions = functions
        self.by_arity = [sorted(f for f in functions if ARITY[f] == arity) for arity in range(4)]
        self.by_arity[0] += ["x", "y"]
        if not self.by_arity[2]:
            raise InputError("switch on a function of two values, such as Add or Multiply")

    def allows(self, tree: Tree) -> bool:
        return all(token in self.functions for token in set(tree) if ARITY.get(token))

    def function(self, arity: int) -> str:
        names = self.by_arity[arity]
        return pick(self.rng, names, [_WEIGHTS.get(name, 1.0) for name in names])

    def terminal(self) -> Tree:
        return (rounded(self.rng.random()) if self.rng.random() < 0.25 else self.function(0),)

    def grow(self, size: int, leaf: Callable[[], Tree] | None = None) -> Tree:
        """A tree of about this many nodes, if leaves count as one."""
        rng = self.rng
        if size <= 1:
            return leaf() if leaf else self.terminal()
        if self.by_arity[1] and (size == 2 or rng.random() < 0.36):
            name = self.function(1)
            if size > 3 and name != "abs" and "mul" in self.functions and rng.random() < 0.7:
                return call(name, call("mul", rng.uniform(1.5, 5), self.grow(size - 3, leaf)))
            return call(name, self.grow(size - 1, leaf))
        left = round((size - 1) * rng.uniform(0.25, 0.75))
        name, first, second = (
            self.function(2),
            self.grow(left, leaf),
            self.grow(size - 1 - left, leaf),
        )
        # A divisor that crosses zero draws a line of noise.
        softened = call("add", rng.uniform(0.1, 0.5), call("abs", second))
        if name == "div" and self.allows(softened) and rng.random() < 0.8:
            second = softened
        return call(name, first, second)

    def pattern(self, max_nodes: int) -> Tree:
        """A whole picture."""
        rng = self.rng
        axes: Axes = (("x",), ("y",))
        for bend in self._bends():
            bent = bend(self, *(axes if rng.random() < 0.5 else axes[::-1]))
            if max(map(len, bent)) <= _MAX_AXIS_NODES and self.allows(bent[0] + bent[1]):
                axes = bent
        turn = 0

        def leaf() -> Tree:
            nonlocal turn
            if rng.random() < 0.15:
                return (rounded(rng.random()),)
            extras = self.by_arity[0][:-2]
            if extras and rng.random() < 0.2:
                extra: Tree = (pick(rng, extras),)
                # A bare angle has a seam where it wraps around.
                rays = call("cos", call("mul", float(rng.integers(2, 9)), extra))
                return rays if extra == ("angle",) and self.allows(rays) else extra
            turn += 1  # Alternating keeps a picture from varying along one axis only.
            return axes[turn % 2]

        room = 3 * max_nodes // (len(axes[0]) + len(axes[1]) + 4)
        body = self.grow(min(int(rng.integers(14, 46)), room), leaf)
        engraved = self._engrave(body, axes)
        return engraved if rng.random() < 0.75 and self.allows(engraved) else body

    def _engrave(self, body: Tree, axes: Axes) -> Tree:
        """Broad shapes alone look out of focus: add fine lines that follow the same bends."""
        rng = self.rng
        u, v = axes if rng.random() < 0.5 else axes[::-1]
        guide = pick(rng, [u, call("add", u, v), call("mul", u, v), call("sub", u, call("abs", v))])
        lines, _ = _wave(self, guide, 8, 26)
        lines = pick(rng, [lines, call("abs", lines), call("mul", lines, _wave(self, v, 2, 20)[0])])
        if rng.random() < 0.5:
            return call("mul", body, call("add", rng.uniform(2, 6), lines))
        return call("add", body, call("mul", rng.uniform(0.08, 0.3), lines))

    def _bends(self) -> list[Callable[["Grower", Tree, Tree], Axes]]:
        rng = self.rng
        first = pick(rng, [_shift, _mirror, _mirror_both, _rotate, _polar], [2, 2, 2, 2, 1.5])
        later = [_ripple, _lens, _repeat, _square, _drift, _rotate, _mirror]
        weights = [4, 2, 1.6, 1.2, 2, 0.8, 0.5]
        return [first, *(pick(rng, later, weights) for _ in range(rng.integers(1, 4)))]


def _shift(grower: Grower, u: Tree, v: Tree) -> Axes:
    return call("add", u, grower.rng.uniform(-1, 1)), call("sub", v, grower.rng.uniform(-1, 1))


def _mirror(grower: Grower, u: Tree, v: Tree) -> Axes:
    return call("abs", u), v


def _mirror_both(grower: Grower, u: Tree, v: Tree) -> Axes:
    return call("abs", u), call("abs", v)


def _rotate(grower: Grower, u: Tree, v: Tree) -> Axes:
    lean = grower.rng.uniform(0.3, 1)
    return call("add", u, call("mul", lean, v)), call("sub", v, call("mul", lean, u))


def _polar(grower: Grower, u: Tree, v: Tree) -> Axes:
    if not {"radius", "angle"} <= grower.functions:
        # Eightfold symmetry from the classic functions.
        return call("add", call("mul", u, u), call("mul", v, v)), call("abs", call("mul", u, v))
    turns = call("mul", float(grower.rng.integers(3, 10)), ("angle",))
    if grower.rng.random() < 0.4:
        turns = call("add", turns, call("mul", grower.rng.uniform(-9, 9), ("radius",)))
    return ("radius",), call("mul", call("mul", 0.5, ("radius",)), call("cos", turns))


def _wave(grower: Grower, along: Tree, low: float, high: float) -> tuple[Tree, float]:
    frequency = grower.rng.uniform(low, high)
    return call(pick(grower.rng, ["sin", "cos"]), call("mul", frequency, along)), frequency


def _ripple(grower: Grower, u: Tree, v: Tree) -> Axes:
    def pushed(axis: Tree, along: Tree) -> Tree:
        wave, frequency = _wave(grower, along, 2, 9)
        return call("add", axis, call("mul", grower.rng.uniform(0.6, 1.7) / frequency, wave))

    u = pushed(u, v)
    return u, pushed(v, u)


def _lens(grower: Grower, u: Tree, v: Tree) -> Axes:
    bulge = call(
        "add", grower.rng.uniform(0.08, 0.4), call("add", call("mul", u, u), call("mul", v, v))
    )
    return call("div", u, bulge), call("div", v, bulge)


def _repeat(grower: Grower, u: Tree, v: Tree) -> Axes:
    frequency = grower.rng.uniform(2.5, 7)
    return call("sin", call("mul", frequency, u)), call("cos", call("mul", frequency, v))


def _square(grower: Grower, u: Tree, v: Tree) -> Axes:
    return call("sub", call("mul", u, u), call("mul", v, v)), call("mul", 2.0, call("mul", u, v))


def _drift(grower: Grower, u: Tree, v: Tree) -> Axes:
    wave, _ = _wave(grower, grower.grow(7, lambda: pick(grower.rng, [u, v])), 1.5, 4)
    return call("add", u, call("mul", grower.rng.uniform(0.15, 0.5), wave)), v
