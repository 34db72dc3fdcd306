"""Compositional pattern producing networks: layered ones, and NEAT ones of any shape.

Both take x, y, a radius and eight latent values, and give four outputs.
"""

from typing import Any

from ...steering import Steering
from ...support.arrays import Rng
from . import layered_variation, neat_variation
from .layered import Layered
from .neat import Neat

__all__ = ["Layered", "Neat", "Network", "from_data", "mutate"]

Network = Layered | Neat


def mutate(network: Network, rng: Rng, steering: Steering) -> Network:
    if isinstance(network, Layered):
        return layered_variation.mutate(network, rng, steering.variation)
    return neat_variation.mutate(network, rng, steering)


def from_data(data: dict[str, Any]) -> Network:
    if "layers" in data:
        return Layered.from_data(data)
    return Neat.from_data(data)
