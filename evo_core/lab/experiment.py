"""A run of one scenario, year by year."""

import math
import time
from collections.abc import Callable

from ..evolution.engine import Population, Rules, Scaling
from ..jobs import Job
from . import dna, scenarios
from .presets import Setup, preset

_STEP_SECONDS = 0.01


class Experiment:
    def __init__(self, setup: Setup) -> None:
        setup.check()
        self.setup, self.year = setup, 0
        self.scenario = scenario = scenarios.BY_NAME[setup.scenario](setup)
        self.population = population = Population(_rules(setup), setup.whole("RandomSeed"))
        length = len(scenario.genes) * scenario.gene_length
        self.dna = dna.founders(population.rng, len(population), length, setup.whole("DNAFill"))
        scenario.live(population, self.dna)
        self.columns = ("year", "best", "mean", *scenario.genes, *scenario.feats)
        # A row for the founders, and one for the survivors of each year.
        self.history: list[tuple[float, ...]] = []
        self._record()

    @property
    def is_extinct(self) -> bool:
        return not len(self.population)

    def step(self) -> None:
        population, values = self.population, self.setup.values
        parents = population.breed()
        newborn = dna.children(
            population.rng, self.dna, parents,
            int(values["NbCrossover"]), values["MutationRate"], int(values["MutationBias"]),
        )  # fmt: skip
        self.scenario.live(population, newborn)
        kept = population.survive()
        self.scenario.keep(kept)
        self.dna = dna.survivors(self.dna, newborn, kept)
        self.year += 1
        self._record()

    def run(self, until: int, stopped: Callable[[], bool] = bool) -> Job[None]:
        """Go on to a year, unless the population dies out first."""
        first, deadline = self.year, time.perf_counter() + _STEP_SECONDS
        while self.year < until and not self.is_extinct and not stopped():
            self.step()
            if time.perf_counter() > deadline or self.year == until:
                yield (self.year - first) / (until - first)
                deadline = time.perf_counter() + _STEP_SECONDS

    def summary(self) -> str:
        if self.is_extinct:
            return f"The population died out in year {self.year}"
        _, best, mean, *_ = self.history[-1]
        return f"Year {self.year}: best {best:.5g}, mean {mean:.5g}"

    def _record(self) -> None:
        scores, count = self.population.scores, len(self.population)
        if count:
            traits = (self.scenario.traits.sum(axis=0) / count).tolist()
            row = [float(scores.max()), float(scores.sum()) / count, *traits]
        else:
            row = [math.nan] * (len(self.columns) - 1)
        self.history.append((self.year, *row))


def _rules(setup: Setup) -> Rules:
    values, whole = setup.values, setup.whole
    return Rules(
        size=whole("PopulationSize"),
        groups=whole("NumberOfGroups"),
        age_max=whole("AgeMax"),
        reproduction_rate=values["ReproductionRate"],
        migration_rate=values["MigrationRate"],
        selectivity=values["Selectivity"],
        pressure=values["SelectionPressure"],
        scaling=Scaling(whole("PressureScaling")),
        group_min=whole("GroupMinSize"),
        group_max=whole("GroupMaxSize"),
    )


def warm_up() -> None:
    """Compile every kernel."""
    for name in scenarios.BY_NAME:
        Experiment(preset(name)).step()
