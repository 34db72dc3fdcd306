"""Random numbers for kernels (SplitMix64). Handing numba a Generator costs more than a year."""

import numpy as np
from numpy.typing import NDArray

from .arrays import Ints
from .jit import kernel

Dice = NDArray[np.uint64]


def seeded(seed: int) -> Dice:
    return np.asarray(np.random.SeedSequence(seed).generate_state(1, np.uint64), np.uint64)


@kernel
def uniform(dice: Dice) -> float:
    dice[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = dice[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float(np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(11))) * 2.0**-53


@kernel
def below(dice: Dice, count: int) -> int:
    return int(uniform(dice) * count)


@kernel
def rounded(dice: Dice, number: float) -> int:
    """Up or down, so that the mean is `number`."""
    return int(number + uniform(dice))


@kernel
def deal(dice: Dice, items: Ints, count: int) -> None:
    """Move `count` different random items to the front, in random order."""
    for place in range(count):
        other = place + below(dice, len(items) - place)
        items[place], items[other] = items[other], items[place]
