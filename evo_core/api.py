"""The functions that scripts call."""

from typing import Any

import numpy as np

from .arrays import Rng
from .evolution.breeding import breed, draw
from .formats import formula
from .formats.genome_file import load as load
from .formats.genome_file import save as save
from .kinds import DEFAULT_KIND
from .kinds.art import Art
from .kinds.base import Genome
from .rendering import render as render
from .rendering import render_maps as render_maps
from .steering import Steering

Seed = int | Rng | None


def parse_formula(text: str) -> Art:
    return Art(formula.parse(text))


def to_formula(genome: Art) -> str:
    return formula.write(genome.tree)


def random_genome(kind: str = DEFAULT_KIND, seed: Seed = None, **steering: Any) -> Genome:
    """A screened random genome. `steering` takes the fields of `Steering`."""
    return draw(kind, 1, np.random.default_rng(seed), Steering(**steering))[0]


def mate(first: Genome, second: Genome, seed: Seed = None, **steering: Any) -> Genome:
    """A screened child of two parents."""
    return breed([first, second], 1, np.random.default_rng(seed), Steering(**steering))[0]


def mutate(genome: Genome, seed: Seed = None, **steering: Any) -> Genome:
    """A screened variation of one parent."""
    return breed([genome], 1, np.random.default_rng(seed), Steering(**steering))[0]
