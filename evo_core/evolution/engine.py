"""A population that breeds, competes, migrates and ages, by the rules of Dessalles's Evolife.

It knows scores, ages and groups, and nothing of genomes. Its user keeps those in the same order:

    parents = population.breed()      # Append a child for each pair,
    population.scores[:] = ...        # score whom you like,
    kept = population.survive()       # and keep these.
"""

import math
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from ..support.arrays import Ints
from ..support.jit import kernel
from ..support.splitmix import RngState, below, rounded, seeded, shuffle_front

Scores = NDArray[np.float64]


class Scaling(IntEnum):
    """What a score is measured against when it becomes life points."""

    GROUP_BEST = 0
    GROUP_RANGE = 1
    # The only one under which a group gains from what all its members share.
    POPULATION_RANGE = 2


@dataclass(frozen=True)
class Rules:
    size: int
    groups: int = 1
    age_max: int = 10
    # Percentages of a group, and of the population, each year.
    reproduction_rate: float = 30
    migration_rate: float = 0
    # Reproductive selection: how many more children the best have than the worst.
    selectivity: float = 0
    # Ecological selection: the life points of the best.
    pressure: float = 0
    scaling: Scaling = Scaling.GROUP_BEST
    group_min: int = 0
    # 0 is twice the founding size.
    group_max: int = 0

    @property
    def founding_groups(self) -> int:
        needed = math.ceil(self.size / self.group_max) if self.group_max else 1
        return min(max(self.groups, needed), self.size)

    @property
    def largest_group(self) -> int:
        return self.group_max or 2 * self.size // self.founding_groups


class Population:
    def __init__(self, rules: Rules, seed: int) -> None:
        self.rules, self.rng = rules, seeded(seed)
        self.scores: Scores = np.zeros(rules.size)
        self.ages: Ints = _founding_ages(self.rng, rules.size, rules.age_max)
        # Numbered from 0. Founders are dealt out in turn.
        self.groups: Ints = np.arange(rules.size, dtype=np.int32) % rules.founding_groups

    def __len__(self) -> int:
        return len(self.scores)

    def breed(self) -> Ints:
        """Add the year's children, with a score of 0. Each row returned is a child's parents."""
        ranking = np.argsort(-self.scores, kind="stable").astype(np.int32)
        rate, selectivity = self.rules.reproduction_rate / 100, float(self.rules.selectivity)
        parents = _couples(self.rng, ranking, self.scores, self.groups, rate, selectivity)
        self.scores = np.concatenate([self.scores, np.zeros(len(parents))])
        self.ages = np.concatenate([self.ages, np.zeros(len(parents), np.int32)])
        self.groups = np.concatenate([self.groups, self.groups[parents[:, 0]]])
        return parents

    def survive(self) -> Ints:
        """Cull, migrate, split, dissolve and age. Returns who is left, in their old order."""
        rules, rng = self.rules, self.rng
        lives = life_points(self.scores, self.groups, float(rules.pressure), int(rules.scaling))
        living = _cull(rng, lives, rules.size)
        groups = self.groups[living]
        _migrate(rng, groups, rules.migration_rate / 100)
        _regroup(rng, groups, rules.group_min, rules.largest_group)
        ages = self.ages[living] + 1
        young = ages <= rules.age_max
        kept: Ints = living[young]
        self.scores, self.ages, self.groups = self.scores[kept], ages[young], groups[young]
        return kept


@kernel
def share(trails: Ints, visits: Ints, most: int) -> Scores:
    """Fitness sharing: each in turn is charged for earlier visits to the places on its trail.

    A trail is a row of indices into `visits`, ended early by -1. Returns each one's charge.
    """
    taken = np.zeros(len(trails))
    for walker in range(len(trails)):
        for place in trails[walker]:
            if place < 0:
                break
            taken[walker] += visits[place]
            visits[place] = min(visits[place] + 1, most)
    return taken


@kernel
def by_group(order: Ints, groups: Ints) -> tuple[Ints, Ints]:
    """Group g is `members[starts[g]:starts[g + 1]]`, in the given order."""
    starts = np.zeros(_count(groups) + 2, np.int32)
    for group in groups:
        starts[group + 2] += 1
    for at in range(2, len(starts)):
        starts[at] += starts[at - 1]
    members = np.empty(len(order), np.int32)
    for member in order:
        members[starts[groups[member] + 1]] = member
        starts[groups[member] + 1] += 1
    return members, starts[:-1]


@kernel
def everyone(count: int) -> Ints:
    members = np.empty(count, np.int32)
    for member in range(count):
        members[member] = member
    return members


@kernel
def rank_weight(rank: int, size: int, selectivity: float) -> float:
    """The share of a group's births that falls to a rank, where 0 is the best."""
    if selectivity < 1e-6:
        return 1 / size
    offset = rank + size / selectivity
    return (1 / offset + 1 / (offset + 1)) / (2 * math.log1p(selectivity))


@kernel
def life_points(scores: Scores, groups: Ints, pressure: float, scaling: int) -> Scores:
    lives = np.zeros(len(scores))
    if pressure == 0:
        return lives
    lowest, highest = np.zeros(_count(groups)), np.zeros(_count(groups))
    lowest[:], highest[:] = 0.0 if scaling == Scaling.GROUP_BEST.value else math.inf, -math.inf
    apart = scaling != Scaling.POPULATION_RANGE.value
    for member in range(len(scores)):
        group = groups[member] * apart
        highest[group] = max(highest[group], scores[member])
        if scaling != Scaling.GROUP_BEST.value:
            lowest[group] = min(lowest[group], scores[member])
    for member in range(len(scores)):
        group = groups[member] * apart
        if scores[member] > lowest[group]:
            span = highest[group] - lowest[group]
            lives[member] = pressure * ((scores[member] - lowest[group]) / span)
    return lives


@kernel
def _count(groups: Ints) -> int:
    count = 0
    for group in groups:
        count = max(count, group + 1)
    return count


@kernel
def _founding_ages(rng: RngState, size: int, age_max: int) -> Ints:
    ages = np.empty(size, np.int32)
    for member in range(size):
        ages[member] = below(rng, age_max + 1)
    return ages


@kernel
def _couples(
    rng: RngState, ranking: Ints, scores: Scores, groups: Ints, rate: float, selectivity: float
) -> Ints:
    first = 0
    for end in range(1, len(ranking) + 1):  # Equals are ranked by lot, not by age.
        if end == len(ranking) or scores[ranking[end]] != scores[ranking[first]]:
            shuffle_front(rng, ranking[first:end], end - first - 1)
            first = end
    members, starts = by_group(ranking, groups)
    couples = np.empty((int(len(members) * rate) + len(starts), 2), np.int32)
    able, quotas = np.empty(len(members), np.int32), np.empty(len(members), np.int32)
    born = 0
    for group in range(len(starts) - 1):
        size = starts[group + 1] - starts[group]
        planned, left = rounded(rng, size * rate), 0
        for rank in range(size):
            able[left] = members[starts[group] + rank]
            quotas[able[left]] = rounded(rng, 2 * planned * rank_weight(rank, size, selectivity))
            left += quotas[able[left]] > 0
        for _ in range(planned):
            if left < 2:
                break
            shuffle_front(rng, able[:left], 2)
            for side in (1, 0):
                couples[born, side] = able[side]
                quotas[able[side]] -= 1
                if quotas[able[side]] == 0:
                    left -= 1
                    able[side] = able[left]
            born += 1
    return couples[:born]


@kernel
def _cull(rng: RngState, lives: Scores, size: int) -> Ints:
    living, left = everyone(len(lives)), len(lives)
    while left > size:
        at = below(rng, left)
        lives[living[at]] -= 1
        if lives[living[at]] < 0:
            left -= 1
            living[at] = living[left]
    left = 0
    for member in range(len(lives)):
        living[left] = member
        left += lives[member] >= 0
    return living[:left]


@kernel
def _migrate(rng: RngState, groups: Ints, rate: float) -> None:
    movers, count = everyone(len(groups)), min(rounded(rng, len(groups) * rate), len(groups))
    shuffle_front(rng, movers, count)
    for mover in movers[:count]:
        groups[mover] = groups[below(rng, len(groups))]


@kernel
def _regroup(rng: RngState, groups: Ints, smallest: int, largest: int) -> None:
    """Split and dissolve, and number the groups again without gaps."""
    members, starts = by_group(everyone(len(groups)), groups)
    count = 0
    for group in range(len(starts) - 1):
        own = members[starts[group] : starts[group + 1]]
        parts = 1
        while len(own) > parts * largest:
            parts *= 2
        if parts > 1:
            shuffle_front(rng, own, len(own))
        for at in range(len(own)):
            groups[own[at]] = count + at % parts
        count += min(parts, len(own))
    if smallest < 2:
        return
    sizes = np.zeros(count, np.int32)
    for group in groups:
        sizes[group] += 1
    hosts = 0
    for member in range(len(groups)):
        members[hosts] = member
        hosts += sizes[groups[member]] >= smallest
    for member in range(len(groups)):
        if sizes[groups[member]] < smallest:
            # Where every group is too small, they all become one.
            groups[member] = groups[members[below(rng, hosts)]] if hosts else 0
