"""Moving CPPN pictures: a loop through the latent space, or a morph into a relative."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...field.graph import Graph
from ...field.sampling import Frame, sample_picture
from ...jobs import Job
from ...support.arrays import Floats
from ...support.errors import InputError
from ..base import Genome
from ..networks import layered_variation, neat_variation
from ..networks.layered import Layered
from ..networks.network import Network
from ..networks.options import LATENTS
from ..picture_kind import framed
from .kind import Cppn, LatentNetwork

# Takes a time from 0 to 1. Gives two genomes, and how much of the second's picture shows.
Scene = Callable[[float], tuple[Cppn, Cppn, float]]


def _checked(genome: Genome) -> Cppn:
    if not isinstance(genome, Cppn):
        raise InputError(f"only CPPNs can be animated, and this genome's kind is {genome.kind}")
    return genome


def walk(genome: Genome, reach: float, seed: int) -> Scene:
    """It starts at the genome's own picture, and comes back to it smoothly."""
    start = _checked(genome)
    directions = np.random.default_rng(seed).normal(size=(3, LATENTS)) * (0.5 * reach)

    def at(time: float) -> tuple[Cppn, Cppn, float]:
        angle = 2 * math.pi * time
        shift = np.array([math.cos(angle) - 1, math.sin(angle), 0.4 * math.sin(2 * angle)])
        latent = tuple((shift @ directions + start.network.latent).tolist())
        here = replace(start, network=start.network._replace(latent=latent))
        return here, here, 0.0

    return at


def morph(first: Genome, second: Genome) -> Scene:
    """The networks glide into each other. Colors and symmetry, where they differ, dissolve."""
    start, end = _checked(first), _checked(second)

    def at(time: float) -> tuple[Cppn, Cppn, float]:
        share = time * time * (3 - 2 * time)
        latent = np.array([1 - share, share]) @ [start.network.latent, end.network.latent]
        network = LatentNetwork(
            _between(start.network.wiring, end.network.wiring, share), tuple(latent.tolist())
        )
        zoom = start.layout.zoom ** (1 - share) * end.layout.zoom**share
        a, b = (Cppn(network, each.paint, each.layout._replace(zoom=zoom)) for each in (start, end))
        return a, b, share

    return at


def _between(first: Network, second: Network, share: float) -> Network:
    if (
        isinstance(first, Layered)
        and isinstance(second, Layered)
        and (first.depth, first.width) == (second.depth, second.width)
    ):
        return layered_variation.between(first, second, share)
    return neat_variation.between(first.as_neat(), second.as_neat(), share)


def picture(
    scene: Scene, time: float, size: tuple[int, int], samples: int | None, threads: int | None
) -> Job[Floats]:
    first, second, share = scene(time)
    frame, graph = Frame.centered(*size), Graph()
    colors = first.colors(values := framed(first, frame, graph))
    if first != second:
        others = second.colors(
            values if first.layout == second.layout else framed(second, frame, graph)
        )
        colors = [graph.value(share).mix(a, b) for a, b in zip(colors, others, strict=True)]
    return sample_picture([*colors, graph.value(1.0)], frame, samples, threads)
