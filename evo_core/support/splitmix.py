"""Random numbers for kernels (SplitMix64).

Passing a numpy Generator into a kernel takes longer than a whole year of a small population.
"""

import numpy as np
from numpy.typing import NDArray

from .arrays import Ints
from .jit import kernel

RngState = NDArray[np.uint64]


def seeded(seed: int) -> RngState:
    return np.asarray(np.random.SeedSequence(seed).generate_state(1, np.uint64), np.uint64)


@kernel
def uniform(rng: RngState) -> float:
    rng[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = rng[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float(np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(11))) * 2.0**-53


@kernel
def below(rng: RngState, count: int) -> int:
    return int(uniform(rng) * count)


@kernel
def rounded(rng: RngState, number: float) -> int:
    """Up or down, so that the mean is `number`."""
    return int(number + uniform(rng))


@kernel
def shuffle_front(rng: RngState, items: Ints, count: int) -> None:
    """Move `count` different random items to the front, in random order."""
    for place in range(count):
        other = place + below(rng, len(items) - place)
        items[place], items[other] = items[other], items[place]
