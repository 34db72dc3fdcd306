"""What each experiment's genes are, and how they earn a score."""

import zlib
from abc import ABC, abstractmethod

import numpy as np

from ..evolution.engine import Population, Scores, by_group, everyone, share
from ..support.arrays import Ints
from ..support.jit import kernel
from ..support.splitmix import RngState, below
from . import maze
from .dna import UNWEIGHTED, Dna, gene_values
from .presets import Setup


class Scenario(ABC):
    """One run's scoring. It holds a row of `traits` for each individual, all from 0 to 100."""

    genes: tuple[str, ...]
    # Further traits, which are not in the DNA.
    feats: tuple[str, ...] = ()
    gene_length = 1
    coding = UNWEIGHTED
    score_label = "score"

    def __init__(self, setup: Setup) -> None:
        self.values = setup.values
        self.gene_length = int(setup.values.get("GeneLength", self.gene_length))
        self.coding = int(setup.values.get("GeneCoding", self.coding))
        self.traits: Scores = np.empty((0, len(self.genes + self.feats)))

    def live(self, population: Population, newborn: Dna) -> None:
        """Take in those who have just been born, and give the year's scores."""
        genes = gene_values(newborn, len(self.genes), self.coding)
        self.traits = np.concatenate([self.traits, self.grown(population, newborn, genes)])
        self.score(population, newborn)

    def grown(self, population: Population, newborn: Dna, genes: Scores) -> Scores:
        """The traits of the newborn."""
        return genes

    @abstractmethod
    def score(self, population: Population, newborn: Dna) -> None: ...

    def keep(self, kept: Ints) -> None:
        self.traits = self.traits.take(kept, axis=0)


class SumBits(Scenario):
    genes = ("sumbit",)

    def score(self, population: Population, newborn: Dna) -> None:
        first = len(population) - len(newborn)
        ones = np.rint(self.traits[first:, 0] * (self.gene_length / 100))
        population.scores[first:] = self.gene_length - ones if self.values["SelectZeros"] else ones


class Labyrinth(Scenario):
    """A robot walks once, in the year of its birth."""

    genes = ("directions",)
    feats = ("exited",)
    gene_length = 2 * maze.CELLS

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.steps = setup.whole("MaxSteps")
        self.trails = np.empty((0, self.steps), np.int8)
        self.pheromone = np.zeros(maze.CELLS, np.int32)

    def grown(self, population: Population, newborn: Dna, genes: Scores) -> Scores:
        self._walks = maze.walk(population.rng, newborn, maze.NEIGHBORS, self.steps)
        trails = self._walks[0]
        self.trails = np.concatenate([self.trails, trails.astype(np.int8)])
        return np.column_stack([genes, 100.0 * (trails[:, -1] == maze.OUTSIDE)])

    def score(self, population: Population, newborn: Dna) -> None:
        values, steps = self.values, self.steps
        trails, walls, u_turns = self._walks
        self.pheromone[:] = 0
        pheromone = share(trails, self.pheromone, int(values["MaxPoison"]))
        spare_moves = np.maximum((trails == maze.OUTSIDE).sum(axis=1) - 1, 0)
        population.scores[len(population) - len(newborn) :] = (
            values["PenaltyWall"] * (steps - walls)
            + values["PenaltyU_turn"] * (steps - u_turns)
            + values["PenaltyPoison"] * (values["MaxPoison"] * steps + 1 - pheromone)
            + values["RewardExiting"] * spare_moves
        )

    def keep(self, kept: Ints) -> None:
        super().keep(kept)
        self.trails = self.trails.take(kept, axis=0)


class Favourable(Scenario):
    genes = ("favourable", "neutral")
    gene_length = 8

    def score(self, population: Population, newborn: Dna) -> None:
        own, common = self.values["IndividualBenefit"], self.values["CollectiveBenefit"]
        gene, groups = self.traits[:, 0] / 100, population.groups
        means = np.bincount(groups, gene) / np.maximum(np.bincount(groups), 1)
        gain = max(0, -own) + max(0, -common) + own * gene + common * means[groups]
        population.scores[:] = gain + self.values["Cumulative"] * population.scores


class GreenBeard(Scenario):
    _SINGLE, _SPLIT, _ATTACK, _BEARDLESS_ATTACK = range(4)

    def __init__(self, setup: Setup) -> None:
        self.variant = setup.whole("GB_Variant")
        second = {self._SINGLE: "neutral", self._SPLIT: "altruist"}.get(self.variant, "attacker")
        self.genes = ("greenbeard", second)
        super().__init__(setup)

    def score(self, population: Population, newborn: Dna) -> None:
        values = self.values
        bearded, second = (self.traits[:, gene] > 0 for gene in range(2))
        helps = second if self.variant == self._SPLIT else bearded
        attacks = second & (self.variant >= self._ATTACK)
        if self.variant == self._BEARDLESS_ATTACK:
            attacks &= ~bearded
        given = helps * values["GB_Gift"] - attacks * values["GB_Damage"]
        paid = helps * values["GB_Cost"] + attacks * values["GB_AttackCost"]
        rounds = int(values["Rounds"])
        population.scores[:] = 30 + _meet(
            population.rng, population.groups, rounds, bearded.astype(np.float64), given, paid
        )


@kernel
def _meet(
    rng: RngState, groups: Ints, rounds: int, bearded: Scores, given: Scores, paid: Scores
) -> Scores:
    """In each round, everyone acts on another member of their group, if that one has a beard."""
    gains = np.zeros(len(groups))
    members, starts = by_group(everyone(len(groups)), groups)
    for group in range(len(starts) - 1):
        own = members[starts[group] : starts[group + 1]]
        for at in range(len(own) if len(own) > 1 else 0):
            for _ in range(rounds):
                partner = own[(at + 1 + below(rng, len(own) - 1)) % len(own)]
                gains[partner] += bearded[partner] * given[own[at]]
                gains[own[at]] -= bearded[partner] * paid[own[at]]
    return gains


class Zip(Scenario):
    genes = ("ones",)

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        saved = f"{self.gene_length} less compressed bytes"
        self.score_label = saved if setup.values["Simplify"] else "compressed bytes"

    def score(self, population: Population, newborn: Dna) -> None:
        texts = np.packbits(newborn, axis=1) if self.values["BitString"] else newborn + ord("0")
        sizes = np.array([len(zlib.compress(text.tobytes())) for text in texts])
        scores = self.gene_length - sizes if self.values["Simplify"] else sizes
        population.scores[len(population) - len(newborn) :] = scores


BY_NAME: dict[str, type[Scenario]] = {
    "sumbits": SumBits,
    "labyrinth": Labyrinth,
    "favourable": Favourable,
    "greenbeard": GreenBeard,
    "zip": Zip,
}
