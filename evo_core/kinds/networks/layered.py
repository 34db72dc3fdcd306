"""Networks of dense tanh layers of one width, with sigmoid outputs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...field.cpu.dense import GRANULE
from ...field.graph import Term, Value
from ...support import fields
from ...support.errors import InputError
from ...support.limits import MAX_DEPTH, MAX_WIDTH
from .neat import INPUTS, MAX_WEIGHT, OUTPUTS, PER_LAYER, Link, Neat, Neuron

# A layer has a column for each neuron. Row 0 holds the biases, and the rest one input's weights.
Matrix = NDArray[np.float64]


def layer_shapes(depth: int, width: int) -> list[tuple[int, int]]:
    return [
        (len(INPUTS) + 1, width),
        *[(width + 1, width)] * (depth - 1),
        (width + 1, len(OUTPUTS)),
    ]


def weighted_sums(signals: Matrix, layer: Matrix) -> Matrix:
    """`signals` has a row for each point. Inputs past its columns count as 0."""
    return np.asarray(signals @ layer[1 : signals.shape[1] + 1] + layer[0])


@dataclass(frozen=True)
class Layered:
    depth: int
    width: int
    # The layers as float64, which unlike an array cannot change, and can be compared.
    weights: bytes

    @classmethod
    def of(cls, layers: Sequence[Matrix]) -> "Layered":
        numbers = np.concatenate([layer.ravel() for layer in layers]).clip(-MAX_WEIGHT, MAX_WEIGHT)
        return cls(len(layers) - 1, layers[0].shape[1], (numbers.round(4) + 0.0).tobytes())

    @cached_property
    def layers(self) -> list[Matrix]:
        numbers, layers = np.frombuffer(self.weights), []
        for rows, columns in layer_shapes(self.depth, self.width):
            layers.append(numbers[: rows * columns].reshape(rows, columns))
            numbers = numbers[rows * columns :]
        return layers

    @property
    def summary(self) -> str:
        return f"Layered: {self.depth} layers of {self.width}"

    def sums(self, points: Matrix) -> list[Matrix]:
        """What each layer's neurons take in, at a few points."""
        sums = [weighted_sums(points, self.layers[0])]
        for layer in self.layers[1:]:
            sums.append(weighted_sums(np.tanh(sums[-1]), layer))
        return sums

    def sample(self, points: Matrix) -> Matrix:
        """The outputs at a few points, from -1 to 1."""
        return np.asarray(np.tanh(self.sums(points)[-1] / 2))

    def lower(self, x: Value, y: Value, radius: Value, latent: Sequence[Term]) -> list[Value]:
        graph = x.graph
        if graph.with_knobs:
            return self.as_neat().lower(x, y, radius, latent)
        first, *further = self.layers
        first = np.vstack(
            [first[0] + np.array(latent, float) @ first[4 : 4 + len(latent)], first[1:4]]
        )
        width = -(-self.width // GRANULE) * GRANULE
        table = [float(self.depth), float(width)]
        for at, layer in enumerate([first, *further]):
            padded = np.zeros((width + 1 if at else 4, width if at < self.depth else len(OUTPUTS)))
            padded[: layer.shape[0], : layer.shape[1]] = layer
            table += padded.ravel().tolist()
        sums = graph.results("layers", x, y, radius, graph.table(table))
        return [(total * 0.5).apply("tanh") for total in sums]

    def as_neat(self) -> Neat:
        return self._neat

    @cached_property
    def _neat(self) -> Neat:
        links: list[Link] = []
        neurons, below = [], list(INPUTS)
        for at, layer in enumerate(self.layers):
            is_last = at == self.depth
            here = (
                list(OUTPUTS) if is_last else [PER_LAYER * (at + 1) + k for k in range(self.width)]
            )
            for marking, (bias, *weights) in zip(here, layer.T.tolist(), strict=True):
                neurons.append(Neuron(marking, "sigmoid" if is_last else "tanh", bias))
                links += map(Link, below, [marking] * len(below), weights)
            below = here
        return Neat.ordered(neurons, links)

    def to_data(self) -> dict[str, Any]:
        return {"layers": [layer.T.tolist() for layer in self.layers]}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Layered":
        layers = [fields.typed(each, "layer", list) for each in fields.field(data, "layers", list)]
        if not 2 <= len(layers) <= MAX_DEPTH + 1 or not 1 <= len(layers[0]) <= MAX_WIDTH:
            raise InputError(
                f"a network has 1 to {MAX_DEPTH} hidden layers of 1 to {MAX_WIDTH} neurons"
            )
        matrices = []
        shapes = layer_shapes(len(layers) - 1, len(layers[0]))
        for number, (layer, (rows, columns)) in enumerate(zip(layers, shapes, strict=True), 1):
            if [len(fields.typed(each, "neuron", list)) for each in layer] != [rows] * columns:
                raise InputError(f"layer {number} must be {columns} neurons of {rows} numbers")
            checked = [
                [fields.number(each, "weight", -MAX_WEIGHT, MAX_WEIGHT) for each in neuron]
                for neuron in layer
            ]
            matrices.append(np.array(checked).T)
        return cls.of(matrices)
