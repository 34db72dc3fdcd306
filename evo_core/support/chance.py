"""Random choices, and points that are spread more evenly than chance would spread them."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .arrays import Rng

Item = TypeVar("Item")

_R2_STEPS = np.array([0.75487767, 0.56984029])


def pick(rng: Rng, items: Sequence[Item], weights: Sequence[float] | None = None) -> Item:
    if weights is None:
        return items[int(rng.random() * len(items))]
    point = rng.random() * sum(weights)
    for item, weight in zip(items, weights, strict=True):
        point -= weight
        if point < 0:
            return item
    return items[-1]


def r2_points(order: ArrayLike) -> NDArray[np.float64]:
    """The x and y, from 0 to 1, of these points of Roberts's R2 sequence.

    They cover the square evenly, and fall in step with no regular pattern.
    """
    return np.asarray(np.multiply.outer(_R2_STEPS, order) % 1)
