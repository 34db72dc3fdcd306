"""What every genome lowers to: a graph in which equal expressions are one node."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .operations import CODES, CONSTANT, FURTHER_RESULT, INPUT, OPERATIONS


class Knob(NamedTuple):
    node: int
    default: float


class Graph:
    """Nodes in dependency order.

    A node is `(code, *operand indices)`, `(INPUT, number)` or `(CONSTANT, place in numbers)`. An
    operation with several results is followed by a `(FURTHER_RESULT, its index)` for each extra.
    """

    def __init__(self, inputs: int = 2, with_knobs: bool = False) -> None:
        self.nodes: list[tuple[int, ...]] = [(INPUT, number) for number in range(inputs)]
        self.numbers: list[float] = []
        self.input_count = inputs
        self.knobs: dict[str, Knob] = {}
        # Whether it is to become live nodes.
        self.with_knobs = with_knobs
        self._known: dict[tuple[int, ...] | float, int] = {}

    @property
    def inputs(self) -> list[Value]:
        return [Value(self, index) for index in range(self.input_count - len(self.knobs))]

    def node(self, entry: tuple[int, ...]) -> int:
        index = self._known.get(entry)
        if index is None:
            index = self._known[entry] = len(self.nodes)
            self.nodes.append(entry)
        return index

    def constant(self, number: float) -> int:
        index = self._known.get(number)
        if index is None:
            index = self._known[number] = len(self.nodes)
            self.nodes.append((CONSTANT, len(self.numbers)))
            self.numbers.append(number)
        return index

    def knob(self, name: str, default: float) -> Term:
        """A number that becomes a further input where the graph is to be live nodes."""
        if not self.with_knobs:
            return default
        if name not in self.knobs:
            self.knobs[name] = Knob(self.node((INPUT, self.input_count)), default)
            self.input_count += 1
        return Value(self, self.knobs[name].node)

    def table(self, numbers: Sequence[float]) -> float:
        """Keep numbers side by side. The result is the operand that stands for them."""
        self.numbers.extend(numbers)
        return float(len(self.numbers) - len(numbers))

    def index(self, term: Term) -> int:
        return term.index if isinstance(term, Value) else self.constant(term)

    def value(self, term: Term) -> Value:
        return Value(self, self.index(term))

    def apply(self, name: str, *operands: Term) -> Value:
        indices = [each.index if type(each) is Value else self.index(each) for each in operands]
        return Value(self, self.node((CODES[name], *indices)))

    def results(self, name: str, *operands: Term) -> list[Value]:
        """Apply an operation that has several results."""
        first = self.apply(name, *operands).index
        count = OPERATIONS[CODES[name]].results
        if first == len(self.nodes) - 1:
            self.nodes.extend([(FURTHER_RESULT, first)] * (count - 1))
        return [Value(self, first + offset) for offset in range(count)]


def _binary(name: str) -> Callable[[Value, Term], Value]:
    # Spelled out rather than through `apply`: screening spends most of its time here.
    code = CODES[name]

    def method(self: Value, other: Term) -> Value:
        graph = self.graph
        second = other.index if isinstance(other, Value) else graph.constant(other)
        return Value(graph, graph.node((code, self.index, second)))

    return method


_MULTIPLY_ADD = CODES["multiply_add"]


@dataclass(slots=True)
class Value:
    """A node, with operators that add further nodes."""

    graph: Graph
    index: int

    def apply(self, name: str, *others: Term) -> Value:
        return self.graph.apply(name, self, *others)

    __add__ = __radd__ = _binary("add")
    __sub__ = _binary("sub")
    __mul__ = __rmul__ = _binary("mul")
    __truediv__ = _binary("div")
    min = _binary("min")
    max = _binary("max")
    below = _binary("less")  # 1 or 0.

    def __rsub__(self, other: float) -> Value:
        return self.graph.value(other) - self

    def __neg__(self) -> Value:
        return self * -1.0

    def __abs__(self) -> Value:
        return self.graph.apply("abs", self)

    def multiply_add(self, factor: Term, addend: Term) -> Value:
        graph = self.graph
        return Value(
            graph, graph.node((_MULTIPLY_ADD, self.index, graph.index(factor), graph.index(addend)))
        )

    def clamp(self) -> Value:
        return self.graph.apply("clamp", self)

    def floor(self) -> Value:
        return self.graph.apply("floor", self)

    def fract(self) -> Value:
        return self.graph.apply("fract", self)

    def sqrt(self) -> Value:
        return self.graph.apply("sqrt", self)

    def hypot(self, other: Value) -> Value:
        return self.multiply_add(self, other * other).sqrt()

    def between(self, low: float, high: float) -> Value:
        """0 at `low` and 1 at `high`, which may be the smaller, and level beyond them."""
        return self.multiply_add(1 / (high - low), low / (low - high)).clamp()

    def smoothstep(self, low: float, high: float) -> Value:
        share = self.between(low, high)
        return share * share * share.multiply_add(-2.0, 3.0)

    def mix(self, at_zero: Term, at_one: Term) -> Value:
        return self.multiply_add(at_one - at_zero, at_zero)

    def choose(self, if_zero: Term, if_one: Term) -> Value:
        """As `mix` for a switch that is 0 or 1, but exact."""
        return self.multiply_add(if_one, (1.0 - self) * if_zero)


Term = Value | float
