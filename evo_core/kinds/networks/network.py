"""Either sort of network."""

from typing import Any

from ...steering import Steering
from ...support.arrays import Rng
from . import layered_variation, neat_variation
from .layered import Layered
from .neat import Neat

Network = Layered | Neat


def mutate_network(network: Network, rng: Rng, steering: Steering) -> Network:
    if isinstance(network, Layered):
        return layered_variation.mutate(network, rng, steering.variation)
    return neat_variation.mutate(network, rng, steering)


def read_network(data: dict[str, Any]) -> Network:
    if "layers" in data:
        return Layered.from_data(data)
    return Neat.from_data(data)
