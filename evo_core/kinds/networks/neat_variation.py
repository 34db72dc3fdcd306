"""Grow, mutate, cross and blend NEAT networks."""

import math
from collections.abc import Callable, Iterable

from ...steering import Steering
from ...support.arrays import Rng
from ...support.chance import pick
from .neat import (
    FIRST_HASHED,
    INPUTS,
    OUTPUTS,
    PER_LAYER,
    RADIUS,
    Link,
    Neat,
    Neuron,
    X,
    Y,
    marking_of,
)
from .options import DEFAULT_NETWORKS, LATENTS

# How far a network may outgrow the layers that it began as. It keeps a long run quick.
NEURON_BUDGET, LINK_BUDGET = 96, 360
_WEIGHT_CHANCE = 0.1
_STRONGEST = 30.0
_COMMON = {"sin": 3.0, "gaussian": 3.0, "tanh": 2.0, "cos": 1.5, "linear": 0.4, "triangle": 0.5}


def _weight(number: float) -> float:
    return round(min(max(number, -_STRONGEST), _STRONGEST), 4)


def _activation(rng: Rng, steering: Steering) -> str:
    names = sorted(steering.options_or(DEFAULT_NETWORKS).activations)
    return pick(rng, names, [_COMMON.get(name, 1.0) for name in names])


def random(rng: Rng, steering: Steering) -> Neat:
    """Each neuron reads a few earlier ones, so that forms are warped by forms."""
    neurons, links, made = [], [], [X, Y, RADIUS]
    count, gain = int(rng.integers(9, 22)), rng.uniform(1.1, 1.9)
    for number in range(count + len(OUTPUTS)):
        is_output = number >= count
        recent = made[-4:] if is_output else made[-5:]
        sources = {pick(rng, recent), pick(rng, recent), pick(rng, made)}
        if number < 3:
            sources |= {X, Y}
        marking = OUTPUTS[number - count] if is_output else marking_of(number, *sorted(sources))
        activation = "sigmoid" if is_output else _activation(rng, steering)
        neurons.append(
            Neuron(marking, activation, _weight(rng.normal() * (0.1 if is_output else 0.5)))
        )
        for source in sorted(sources):
            size = gain * rng.uniform(0.45, 1.3) * (1.35 if is_output or source in INPUTS else 1)
            links.append(Link(source, marking, _weight(size * pick(rng, (-1, 1)))))
        if not is_output:
            made.append(marking)
    return with_latents(_pruned(Neat.ordered(neurons, links)))


def with_latents(network: Neat) -> Neat:
    """Join each latent value to two neurons. While those values are 0, nothing changes."""
    working = network.upstream(OUTPUTS[:3], enabled_only=True) & {
        each.target for each in network.links
    }
    targets = sorted(working - set(OUTPUTS) or working or {OUTPUTS[0]})
    links = []
    for source in INPUTS[-LATENTS:]:
        for target in sorted(targets, key=lambda each: marking_of(source, each))[:2]:
            links.append(Link(source, target, 0.4 if marking_of(target, source) % 2 else -0.4))
    return Neat.ordered(network.neurons, (*network.links, *links))


def mutate(network: Neat, rng: Rng, steering: Steering) -> Neat:
    step = (0.04 + 1.1 * steering.variation**1.5) * math.exp(0.6 * rng.normal())
    # An imported or converted network can be far larger than ours, and would be scrambled.
    step *= min(math.sqrt(80 / max(len(network.links), 1)), 1.0)

    def nudged(number: float) -> float:
        return _weight(number + step * rng.normal()) if rng.random() < _WEIGHT_CHANCE else number

    network = Neat(
        tuple(Neuron(marking, name, nudged(bias)) for marking, name, bias in network.neurons),
        tuple(Link(a, b, nudged(weight), on) for a, b, weight, on in network.links),
    )
    changes: list[Callable[[Neat, Rng, Steering], Neat]]
    changes = [add_neuron, add_link, toggle_link, change_activation]
    for _ in range(rng.poisson(0.6 + 2.5 * steering.variation)):
        network = pick(rng, changes, (3, 4, 1, 1.2))(network, rng, steering)
    return network if _has_room(network) else _pruned(network)


def _has_room(network: Neat) -> bool:
    neurons = sum(each.marking >= FIRST_HASHED for each in network.neurons)
    links = sum(
        max(source, target) >= FIRST_HASHED or target // PER_LAYER > source // PER_LAYER + 1
        for source, target, _, _ in network.links
    )
    return neurons < NEURON_BUDGET and links < LINK_BUDGET


def _pruned(network: Neat) -> Neat:
    """Without the genes that reach no output."""
    used = network.upstream(OUTPUTS, enabled_only=True)
    return Neat.ordered(
        (neuron for neuron in network.neurons if neuron.marking in used),
        (link for link in network.links if link.enabled and link.target in used),
    )


def add_neuron(network: Neat, rng: Rng, steering: Steering) -> Neat:
    """Split a link."""
    known = {neuron.marking for neuron in network.neurons}
    links = [each for each in network.links if each.enabled and each.source not in INPUTS[3:]]
    if not links:
        return network
    old = pick(rng, links)
    marking = marking_of(*old.marking)
    if marking in known:
        return network
    if not _has_room(network):
        return _thinned(network, rng)
    others = [link._replace(enabled=False) if link is old else link for link in network.links]
    return Neat.ordered(
        (*network.neurons, Neuron(marking, _activation(rng, steering), 0.0)),
        (*others, Link(old.source, marking, 1.0), Link(marking, old.target, old.weight)),
    )


def _thinned(network: Neat, rng: Rng) -> Neat:
    """Make room, by dropping one of the weakest links and whatever only it needed."""
    weakest = pick(rng, sorted(network.links, key=lambda link: abs(link.weight))[:8])
    return _pruned(Neat(network.neurons, tuple(each for each in network.links if each != weakest)))


def add_link(network: Neat, rng: Rng, steering: Steering) -> Neat:
    markings = [neuron.marking for neuron in network.neurons]
    source = pick(rng, [X, Y, RADIUS, pick(rng, INPUTS), *markings])
    taken = {link.target for link in network.links if link.source == source}
    taken |= network.upstream([source])
    targets = [marking for marking in markings if marking not in taken]
    if not targets or not _has_room(network):
        return network
    weight = _weight(rng.normal() * (0.1 + steering.variation))
    return Neat.ordered(network.neurons, (*network.links, Link(source, pick(rng, targets), weight)))


def toggle_link(network: Neat, rng: Rng, steering: Steering) -> Neat:
    chosen = pick(rng, network.links) if network.links else None
    links = (each._replace(enabled=each.enabled ^ (each is chosen)) for each in network.links)
    return Neat(network.neurons, tuple(links))


def change_activation(network: Neat, rng: Rng, steering: Steering) -> Neat:
    chosen, name = pick(rng, network.neurons), _activation(rng, steering)
    neurons = (
        each._replace(activation=name) if each is chosen else each for each in network.neurons
    )
    return Neat(tuple(neurons), network.links)


def cross(first: Neat, second: Neat, rng: Rng, share: float) -> Neat:
    """Genes with the same marking move toward the second's, and one of its organs is grafted on."""
    their_neurons = {neuron.marking: neuron for neuron in second.neurons}
    their_links = {link.marking: link for link in second.links}
    kinship = sum(link.marking in their_links for link in first.links) / max(len(first.links), 1)
    # Between unrelated networks, the few genes that match do so by chance.
    chance = share if kinship > 0.4 else 0.0
    neurons = {
        each.marking: their_neurons.get(each.marking, each) if rng.random() < chance else each
        for each in first.neurons
    }
    links = {
        each.marking: their_links.get(each.marking, each) if rng.random() < chance else each
        for each in first.links
    }
    known = {*neurons, *INPUTS}
    joints = [
        link
        for link in second.links
        if link.enabled and link.marking not in links and link.source not in INPUTS[3:]
        and (link.target in known if chance else link.target in OUTPUTS[:3])
    ]  # fmt: skip
    joints = [link for link in joints if rng.random() < (share if chance else 0.6)]
    organ = second.upstream((link.source for link in joints), enabled_only=True) - known
    if len(organ) > NEURON_BUDGET // 3 or not _has_room(first):
        return Neat.ordered(neurons.values(), links.values())
    grafted = [link for link in second.links if link.target in organ]
    grafted = [link for link in grafted if link.source in known | organ]
    strength = 1.0 if chance else 1.6 * share
    grafted += [link._replace(weight=_weight(link.weight * strength)) for link in joints]
    neurons |= {marking: their_neurons[marking] for marking in sorted(organ)}
    return Neat.ordered(neurons.values(), _without_cycles(links.values(), grafted))


def _without_cycles(sound: Iterable[Link], further: Iterable[Link]) -> list[Link]:
    links = list(sound)
    targets: dict[int, list[int]] = {}
    for link in links:
        targets.setdefault(link.source, []).append(link.target)
    for link in further:
        reached, waiting = set(), [link.target]
        while waiting:
            if (here := waiting.pop()) not in reached:
                reached.add(here)
                waiting += targets.get(here, ())
        if link.source not in reached:
            links.append(link)
            targets.setdefault(link.source, []).append(link.target)
    return links


def between(first: Neat, second: Neat, share: float) -> Neat:
    """The first at 0 and the second at 1. Shared genes glide; the others fade in or out."""
    place = {neuron.marking: at for at, neuron in enumerate(first.neurons)}
    # A neuron is shared if its activation and its place in one common order are.
    sources: dict[int, list[int]] = {neuron.marking: [] for neuron in second.neurons}
    for link in second.links:
        sources[link.target].append(link.source)
    # The last place, in the first, of any shared neuron at or before each of the second's.
    shared, reached = set(INPUTS), dict.fromkeys(INPUTS, -1)
    for marking, activation, _ in second.neurons:
        reached[marking] = max((reached[each] for each in sources[marking]), default=-1)
        at = place.get(marking, -1)
        if at > reached[marking] and first.neurons[at].activation == activation:
            shared.add(marking)
            reached[marking] = at

    biases: dict[tuple[int, str], float] = {}
    weights: dict[tuple[int, int], float] = {}
    for side, (network, part) in enumerate(((first, 1 - share), (second, share))):

        def named(marking: int, side: int = side) -> int:
            return marking if marking in INPUTS else marking_of(marking, marking in shared or side)

        for marking, activation, bias in network.neurons:
            key = named(marking), activation
            biases[key] = biases.get(key, 0.0) + bias * (part if marking in shared else 1.0)
        joins = [
            (a, named(b), w * (part if b in shared else 1.0)) for a, b, w, on in network.links if on
        ]
        for source, target, weight in [*joins, *((each, each, part) for each in OUTPUTS)]:
            weights[named(source), target] = weights.get((named(source), target), 0.0) + weight
    biases |= {(marking, "linear"): 0.0 for marking in OUTPUTS}
    return Neat.ordered(
        (Neuron(*key, bias) for key, bias in biases.items()),
        (Link(*ends, weight) for ends, weight in weights.items()),
    )
