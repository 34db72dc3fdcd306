"""Draw, mutate, cross and blend layered networks."""

import math
from collections.abc import Sequence

import numpy as np

from ...support.arrays import Rng
from ...support.chance import r2_points
from .layered import Layered, Matrix, layer_shapes, weighted_sums

WEIGHT_CHANCE = 0.1
_RIDGE = 2e-4


def _spread_points(count: int = 400) -> Matrix:
    x, y = r2_points(np.arange(count) + 0.5) * 2 - 1
    return np.column_stack([x, y, np.hypot(x, y)])


# Where networks are compared: x, y and the radius.
POINTS = _spread_points()


def _mean(columns: Matrix) -> Matrix:
    """As a product, which for arrays this small is many times quicker than `mean`."""
    return np.asarray(np.full(len(columns), 1 / len(columns)) @ columns)


def _spread(columns: Matrix) -> Matrix:
    return np.asarray(np.sqrt(_mean(np.square(columns - _mean(columns)))))


def random(
    rng: Rng, depth: int, width: int, gain: float, reach: float = 1.0, points: Matrix = POINTS
) -> Layered:
    """`gain` is how far each neuron's sum varies over the points, and `reach` the first layer's.

    Plain random weights leave most deep neurons saturated, and the picture flat.
    """
    layers, signals = [], points
    for at, shape in enumerate(layer_shapes(depth, width)):
        layer = rng.normal(size=shape)
        sums = weighted_sums(signals, layer)
        wanted = 2.0 if at == depth else gain if at else reach
        scale = wanted / ((spread := _spread(sums)) * 0.5 + spread.mean() * 0.5 + 1e-9)
        layer *= scale
        layer[0] += rng.normal(size=shape[1]) * wanted * (0.6 if at < depth else 0.1)
        layer[0] -= _mean(sums) * scale
        if not at:
            layer[points.shape[1] + 1 :] *= 0.25
        layers.append(layer)
        signals = np.tanh(weighted_sums(signals, layer))
    return Layered.of(layers)


def mutate(network: Layered, rng: Rng, variation: float) -> Layered:
    step = (
        (0.03 + 1.2 * variation**1.5) * math.exp(0.5 * rng.normal()) * 2 / math.sqrt(network.depth)
    )
    layers = []
    for layer in network.layers:
        size = step * float(np.abs(layer).mean())
        chosen = rng.random(layer.shape) < WEIGHT_CHANCE
        # Shrinking as much as the noise adds keeps a long line from saturating.
        kept = layer * math.sqrt(max(1 - 0.64 * step * step, 0.2))
        layers.append(np.where(chosen, kept + rng.normal(size=layer.shape) * size, layer))
    return Layered.of(layers)


def with_latent(network: Layered, change: Sequence[float] | Matrix) -> Layered:
    """The network that draws, at any latent values, what this one draws at those plus `change`."""
    first = network.layers[0].copy()
    first[0] += np.asarray(change) @ first[4 : 4 + len(change)]
    return Layered.of([first, *network.layers[1:]])


def cross(
    first: Layered, second: Layered, rng: Rng, share: float, points: Matrix = POINTS
) -> Layered:
    """Exchange whole neurons, and rewire each layer so that its neurons still draw what they drew.

    Mixing weights one by one wrecks both parents, since a weight means nothing apart from the
    neurons it joins. Here a neuron of the second replaces the one of the first that is most like
    it, least squares finds its new weights, and the outputs aim at a blend of both parents'.
    """
    ours, theirs = first.sums(points), second.sums(points)
    layers: list[Matrix] = []
    signals = points
    for at, (layer, wanted) in enumerate(zip(first.layers, ours, strict=True)):
        if at == first.depth:
            wanted = (1 - share) * wanted + share * theirs[-1]
            wanted = _with_spread_of(
                wanted, (1 - share) * _spread(ours[-1]) + share * _spread(theirs[-1])
            )
        else:
            source = round(at * (second.depth - 1) / max(first.depth - 1, 1))
            layer, wanted = layer.copy(), wanted.copy()
            donors = np.flatnonzero(rng.random(second.width) < share)[: first.width].tolist()
            for donor, slot, sign in _aligned(wanted, theirs[source], donors):
                wanted[:, slot] = sign * theirs[source][:, donor]
                if not at:
                    layer[:, slot] = sign * second.layers[0][:, donor]
        layers.append(_refitted(layer, signals, wanted) if at else layer)
        signals = np.tanh(weighted_sums(signals, layers[-1]))
    return Layered.of(layers)


def toward(network: Layered, outputs: Matrix, share: float, latent: Sequence[float]) -> Layered:
    """Rewire the last layer alone, toward any other network's outputs at POINTS."""
    *_, hidden, ours = with_latent(network, latent).sums(POINTS)
    wanted = (1 - share) * ours + share * 2 * np.arctanh(outputs.clip(-0.95, 0.95))
    last = _refitted(network.layers[-1], np.tanh(hidden), _with_spread_of(wanted, _spread(ours)))
    return Layered.of([*network.layers[:-1], last])


def _with_spread_of(sums: Matrix, spread: Matrix) -> Matrix:
    mean = _mean(sums)
    return np.asarray(mean + (sums - mean) * (spread + 1e-9) / (_spread(sums) + 1e-9))


def _aligned(ours: Matrix, theirs: Matrix, donors: Sequence[int]) -> list[tuple[int, int, float]]:
    """For each donor, the free neuron of ours that is most like it, or like its negative."""
    if not donors:
        return []
    a, b = (each - _mean(each) for each in (np.tanh(ours), np.tanh(theirs[:, donors])))
    likeness, pairs = (b.T @ a) / (_spread(a) + 1e-9), []
    strength = np.abs(likeness)
    for row, donor in enumerate(donors):
        slot = int(strength[row].argmax())
        pairs.append((donor, slot, math.copysign(1, likeness[row, slot])))
        strength[:, slot] = -1
    return pairs


def _refitted(layer: Matrix, signals: Matrix, wanted: Matrix) -> Matrix:
    """The least change to the layer that gives about these sums."""
    design = np.column_stack([np.ones(len(signals)), signals])
    normal = design.T @ design + np.eye(len(layer)) * (_RIDGE * len(design))
    fitted = layer + np.linalg.solve(normal, design.T @ (wanted - design @ layer))
    # A poor fit is also a faint one, and would wash the child out.
    sums = design @ fitted
    boost = np.clip(_spread(wanted) / (_spread(sums) + 1e-9), 1, 1.5)
    fitted *= boost
    fitted[0] -= _mean(sums) * (boost - 1)
    return np.asarray(fitted)


def between(first: Layered, second: Layered, share: float) -> Layered:
    """Of two networks of one shape."""
    pairs = zip(first.layers, second.layers, strict=True)
    return Layered.of([(1 - share) * a + share * b for a, b in pairs])
