"""Networks of any shape without a cycle, whose genes carry historical markings.

NEAT (Stanley and Miikkulainen, 2002) numbers its innovations with a counter, which only one run
can share. Here a neuron's marking is a hash of the link that it split, and a link's is its two
ends. So the same innovation has the same marking in every file, on every machine.
"""

import hashlib
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

from ...field.graph import Term, Value
from ...support import fields
from ...support.errors import InputError, require_choice
from ...support.limits import MAX_NODES
from .options import ACTIVATIONS, LATENTS

X, Y, RADIUS = range(3)
INPUTS = range(3 + LATENTS)
OUTPUTS = range(len(INPUTS), len(INPUTS) + 4)
MAX_WEIGHT = 1e6
# A layered network's neurons are marked by their place. All others are hashed, from here up.
PER_LAYER, FIRST_HASHED = 100, 1 << 47

_FUNCTIONS: dict[str, Callable[[Value], Value]] = {
    "sin": lambda v: v.apply("sin"),
    "cos": lambda v: v.apply("cos"),
    "gaussian": lambda v: (math.log(2) - v * v * 1.0).apply("exp") - 1.0,
    "sigmoid": lambda v: (v * 0.5).apply("tanh"),
    "tanh": lambda v: v.apply("tanh"),
    "abs": abs,
    "linear": lambda v: v,
    "relu": lambda v: v.max(0.0),
    "triangle": lambda v: abs((v * 0.25 + 0.75).fract() - 0.5) * 4.0 - 1.0,
}


class Neuron(NamedTuple):
    marking: int
    activation: str
    bias: float


class Link(NamedTuple):
    source: int
    target: int
    weight: float
    enabled: bool = True

    @property
    def marking(self) -> tuple[int, int]:
        return self.source, self.target


def marking_of(*origin: object) -> int:
    """48 bits, which every JSON reader keeps exactly."""
    digest = hashlib.sha256(" ".join(map(str, origin)).encode()).digest()
    return int.from_bytes(digest[:6]) | FIRST_HASHED


@dataclass(frozen=True)
class Neat:
    # Each comes after all that feed it, disabled links included. Inputs are not listed.
    neurons: tuple[Neuron, ...]
    links: tuple[Link, ...]

    @classmethod
    def ordered(cls, neurons: Iterable[Neuron], links: Iterable[Link]) -> "Neat":
        """Refuses a cycle."""
        by_marking, links = {neuron.marking: neuron for neuron in neurons}, tuple(links)
        sources: dict[int, list[int]] = {marking: [] for marking in sorted(by_marking)}
        for link in links:
            if link.source not in INPUTS:
                sources[link.target].append(link.source)
        try:
            order = tuple(TopologicalSorter(sources).static_order())
        except CycleError as error:
            raise InputError(
                f"the network has a cycle, of {len(error.args[1]) - 1} links"
            ) from None
        return cls(tuple(by_marking[marking] for marking in order), links)

    @property
    def summary(self) -> str:
        return f"NEAT: {len(self.neurons):,} neurons, {len(self.links):,} links"

    def as_neat(self) -> "Neat":
        return self

    def lower(self, x: Value, y: Value, radius: Value, latent: Sequence[Term]) -> list[Value]:
        values: dict[int, Term] = dict.fromkeys(INPUTS, 0.0)
        values.update(enumerate((x, y, radius, *latent)))
        feeding: dict[int, list[Link]] = {neuron.marking: [] for neuron in self.neurons}
        for link in self.links:
            if link.enabled and link.weight:
                feeding[link.target].append(link)
        for marking, activation, bias in self.neurons:
            terms = [(values[link.source], link.weight) for link in feeding[marking]]
            bias += sum(term * weight for term, weight in terms if not isinstance(term, Value))
            total = x.graph.value(bias)
            # Oldest first, so that terms of one axis alone are summed once for each row.
            varying = [(term, weight) for term, weight in terms if isinstance(term, Value)]
            for term, weight in sorted(varying, key=lambda each: each[0].index):
                total = term * weight + total
            values[marking] = _FUNCTIONS[activation](total)
        return [x.graph.value(values[marking]) for marking in OUTPUTS]

    def upstream(self, markings: Iterable[int], enabled_only: bool = False) -> set[int]:
        """These, and all that feed them."""
        found, place = set(markings), {each.marking: at for at, each in enumerate(self.neurons)}
        for link in sorted(self.links, key=lambda link: -place[link.target]):
            if link.target in found and (link.enabled or not enabled_only):
                found.add(link.source)
        return found

    def to_data(self) -> dict[str, Any]:
        return {"neurons": self.neurons, "links": self.links}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Neat":
        rows = {name: fields.field(data, name, list) for name in ("neurons", "links")}
        if sum(map(len, rows.values())) > MAX_NODES:
            raise InputError(f"a network may have at most {MAX_NODES:,} neurons and links")
        neurons, links = [*map(_neuron, rows["neurons"])], [*map(_link, rows["links"])]
        markings = {neuron.marking for neuron in neurons}
        if len(markings) < len(neurons) or markings & set(INPUTS):
            raise InputError("two neurons have the same marking")
        if not markings >= set(OUTPUTS):
            raise InputError(f"the outputs, {OUTPUTS[0]} to {OUTPUTS[-1]}, are not all there")
        if len({link.marking for link in links}) < len(links):
            raise InputError("two links join the same neurons")
        for link in links:
            if link.target not in markings or not (
                link.source in markings or link.source in INPUTS
            ):
                raise InputError(f"the link from {link.source} to {link.target} is dangling")
        return cls.ordered(neurons, links)


def _neuron(row: object) -> Neuron:
    marking, activation, bias = fields.row(row, "neuron", "marking", "activation", "bias")
    activation = fields.plain(fields.typed(activation, "activation", str))
    require_choice("activation", activation, tuple(ACTIVATIONS))
    return Neuron(
        fields.typed(marking, "marking", int),
        activation,
        fields.number(bias, "bias", -MAX_WEIGHT, MAX_WEIGHT),
    )


def _link(row: object) -> Link:
    source, target, weight, enabled = fields.row(row, "link", *Link._fields)
    return Link(
        fields.typed(source, "source", int),
        fields.typed(target, "target", int),
        fields.number(weight, "weight", -MAX_WEIGHT, MAX_WEIGHT),
        fields.typed(enabled, "enabled", bool),
    )
