"""Typed trees. A production has a type, typed children, named genes, and a meaning."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from ...support import fields
from ...support.errors import InputError

# A scalar pattern; a division of the plane into cells; and a whole surface with its layers.
FIELD, LAYOUT, SURFACE = "field", "layout", "surface"
MAX_NODES = 120
MAX_DEPTH = 40

Function = TypeVar("Function", bound=Callable[..., object])


class Gene(NamedTuple):
    low: float
    high: float
    default: float
    # How it mutates: by "amount", by "ratio", by ratio in whole numbers ("count"), to any other
    # whole number ("choice"), or not at all ("fixed").
    style: str = "amount"

    @property
    def is_whole(self) -> bool:
        return self.style in ("count", "choice", "fixed")

    def fit(self, value: float) -> float:
        tidy = round(value) if self.is_whole else float(f"{value:.3g}")
        return min(max(tidy, self.low), self.high)


def share(default: float) -> Gene:
    return Gene(0, 1, default)


def signed(default: float = 0.0) -> Gene:
    return Gene(-1, 1, default)


def ratio(low: float, high: float, default: float) -> Gene:
    return Gene(low, high, default, "ratio")


def count(high: int, default: int, low: int = 1) -> Gene:
    return Gene(low, high, default, "count")


def choice(options: int) -> Gene:
    return Gene(0, options - 1, 0, "choice")


SEED = Gene(0, 999, 0, "choice")


class Production(NamedTuple):
    type: str
    children: tuple[str, ...]
    genes: dict[str, Gene]
    meaning: Callable[..., Any]


PRODUCTIONS: dict[str, Production] = {}


def production(type: str, *children: str, **genes: Gene) -> Callable[[Function], Function]:
    """Register `meaning(place, *children, **genes)` under its name."""

    def register(meaning: Function) -> Function:
        PRODUCTIONS[meaning.__name__] = Production(type, children, genes, meaning)
        return meaning

    return register


@dataclass(frozen=True)
class Node:
    """Calling a node with a place adds its meaning there to the place's graph."""

    name: str
    values: tuple[float, ...]
    children: tuple[Node, ...] = ()

    @classmethod
    def of(cls, name: str, *children: Node, **genes: float) -> Node:
        known = PRODUCTIONS[name].genes
        values = tuple(gene.fit(genes.pop(key, gene.default)) for key, gene in known.items())
        assert not genes, genes
        return cls(name, values, children)

    @property
    def type(self) -> str:
        return PRODUCTIONS[self.name].type

    @property
    def genes(self) -> dict[str, float]:
        return dict(zip(PRODUCTIONS[self.name].genes, self.values, strict=True))

    def __call__(self, place: Any) -> Any:
        return PRODUCTIONS[self.name].meaning(place, *self.children, **self.genes)

    def walk(self, path: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], Node]]:
        """Every node in prefix order, with the child numbers that lead to it."""
        yield path, self
        for index, child in enumerate(self.children):
            yield from child.walk((*path, index))

    def replaced(self, path: Sequence[int], new: Node) -> Node:
        if not path:
            return new
        children = list(self.children)
        children[path[0]] = children[path[0]].replaced(path[1:], new)
        return Node(self.name, self.values, tuple(children))


def flatten(tree: Node) -> list[dict[str, Any]]:
    return [{"is": node.name, **node.genes} for _, node in tree.walk()]


def unflatten(entries: list[Any]) -> Node:
    if len(entries) > MAX_NODES:
        raise InputError(f"the pattern has {len(entries):,} nodes; the limit is {MAX_NODES}")
    waiting = entries[::-1]

    def take(type: str, depth: int) -> Node:
        if not waiting:
            raise InputError("the pattern ends too soon")
        if depth > MAX_DEPTH:
            raise InputError(f"the pattern is more than {MAX_DEPTH} nodes deep")
        entry = fields.typed(waiting.pop(), "pattern node", dict)
        name = fields.plain(fields.field(entry, "is", str))
        known = PRODUCTIONS.get(name)
        if known is None or known.type != type:
            raise InputError(f"the pattern needs a {type}, and {name!r:.40} is not one")
        values = []
        for key, gene in known.genes.items():
            value = fields.number(entry.get(key), f"{name} {key}", gene.low, gene.high)
            if gene.is_whole and value != round(value):
                raise InputError(f"'{name} {key}' must be a whole number")
            values.append(round(value) if gene.is_whole else value)
        return Node(name, tuple(values), tuple(take(child, depth + 1) for child in known.children))

    tree = take(SURFACE, 0)
    if waiting:
        raise InputError("the pattern has nodes left over after its end")
    return tree
