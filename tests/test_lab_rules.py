"""The lab's scores and settings, on populations small enough to work out on paper."""

import zlib

import numpy as np
import pytest

from evoloom.evo_core import InputError
from evoloom.evo_core.evolution.engine import Population, Rules, Scaling
from evoloom.evo_core.jobs import finish
from evoloom.evo_core.lab import parameters, scenarios
from evoloom.evo_core.lab.experiment import Experiment
from evoloom.evo_core.lab.presets import preset


def scores(name, rows, groups=1, years=1, **changes):
    setup = preset(name).changed(**changes)
    scenario, population = (
        scenarios.BY_NAME[setup.scenario](setup),
        Population(Rules(len(rows), groups), 0),
    )
    dna = np.array(rows, np.uint8)
    for year in range(years):
        scenario.live(population, dna[:0] if year else dna)
    return population.scores.tolist()


def experiment(name="sumbits", **changes):
    return Experiment(preset(name).changed(**changes))


def test_each_setting_reaches_its_rule():
    run = experiment(
        PopulationSize=60, NumberOfGroups=3, AgeMax=7, ReproductionRate=41, MigrationRate=12,
        Selectivity=9, SelectionPressure=4, PressureScaling=2, GroupMinSize=5, GroupMaxSize=33,
    )  # fmt: skip
    assert run.population.rules == Rules(60, 3, 7, 41, 12, 9, 4, Scaling.POPULATION_RANGE, 5, 33)
    assert set(run.population.ages.tolist()) <= set(range(8)) and run.population.ages.max() > 4


@pytest.mark.parametrize(("fill", "mean"), [("zeros", 0), ("ones", 40), ("random", 20)])
def test_founders_are_filled_as_asked(fill, mean):
    year, best, found, gene = experiment(DNAFill=fill, GeneLength=40).history[0]
    assert year == 0 and found == pytest.approx(mean, abs=2) and gene == pytest.approx(2.5 * found)
    assert (best > found) == (fill == "random")


@pytest.mark.parametrize(("cuts", "is_mixed"), [(0, False), (3, True)])
def test_without_crossover_or_mutation_children_are_copies(cuts, is_mixed):
    run = experiment(DNAFill=-1, MutationRate=0, NbCrossover=cuts)
    founders = {bytes(row) for row in run.dna}
    finish(run.run(3))
    assert run.year == 3 and bool({bytes(row) for row in run.dna} - founders) == is_mixed
    assert run.population.scores.tolist() == run.dna.sum(axis=1).tolist()


@pytest.mark.parametrize(("zeros", "expected"), [(0, [1, 4]), (1, [4, 1])])
def test_sumbits_counts_bits(zeros, expected):
    rows = [[1, 0, 0, 0, 0], [1, 1, 0, 1, 1]]
    assert scores("sumbits", rows, GeneLength=5, SelectZeros=zeros) == expected


@pytest.mark.parametrize(
    ("own", "common", "options", "expected"),
    [
        (5, 0, {}, [5, 0, 0, 0]),
        (-5, 0, {}, [0, 5, 5, 5]),
        (0, 8, {}, [2, 2, 2, 2]),
        (0, 8, {"groups": 2}, [4, 0, 4, 0]),
        (0, -8, {"groups": 2}, [4, 8, 4, 8]),
        (5, 0, {"years": 3}, [5, 0, 0, 0]),
        (5, 0, {"years": 3, "Cumulative": 1}, [15, 0, 0, 0]),
    ],
)
def test_a_favourable_gene_pays_its_carrier_and_its_group(own, common, options, expected):
    rows = [[1] * 8 + [0] * 8, *[[0] * 8 + [1] * 8] * 3]
    found = scores("favourable", rows, IndividualBenefit=own, CollectiveBenefit=common, **options)
    assert found == pytest.approx(expected)


@pytest.mark.parametrize(
    ("variant", "rows", "gains"),
    [
        ("Single", [[1, 0], [1, 1]], [9, 9]),
        ("Single", [[1, 0], [0, 1]], [0, 0]),
        ("Split", [[1, 0], [0, 1]], [11, -2]),
        ("Attack", [[1, 0], [0, 1]], [-7, -3]),
        ("Attack", [[1, 0], [1, 1]], [2, 6]),
        ("BeardlessAttack", [[1, 0], [1, 1]], [9, 9]),
        ("BeardlessAttack", [[1, 0], [0, 1]], [-7, -3]),
    ],
)
def test_each_green_beard_variant_pays_as_described(variant, rows, gains):
    prices = {"GB_Gift": 11, "GB_Cost": 2, "GB_Damage": 7, "GB_AttackCost": 3}
    found = scores("greenbeard", rows, GB_Variant=variant, Rounds=2, **prices)
    assert found == [30 + 2 * gain for gain in gains]


def test_zip_can_spell_its_bits_and_reward_shortness():
    size = len(zlib.compress(b"011" * 20))
    found = scores("zip", [[0, 1, 1] * 20] * 2, GeneLength=60, BitString=0, Simplify=1)
    assert found == [60 - size] * 2


@pytest.mark.parametrize(
    ("prices", "expected"),
    [
        ({"PenaltyWall": 2}, [12, 12]),
        ({"PenaltyU_turn": 2}, [2, 2]),
        ({"PenaltyPoison": 1, "MaxPoison": 2}, [13 - 6, 13 - 12]),
    ],
)
def test_a_robot_that_paces_pays_for_turning_and_for_its_own_pheromone(prices, expected):
    robot = np.zeros((100, 2))
    robot[50], robot[51] = (0, 1), (1, 1)  # Right from the entrance, and left again.
    free = {"PenaltyWall": 0, "PenaltyU_turn": 0}
    assert scores("labyrinth", [robot.ravel()] * 2, MaxSteps=6, **free | prices) == expected


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("DNAFill", "Random", -1),
        ("DNAFill", "\u22121", -1),
        ("Cumulative", "TRUE", 1),
        ("Cumulative", "false", 0),
        ("GeneCoding", "gray", 2),
        ("MutationRate", "2.5", 2.5),
        ("PopulationSize", "1e3", 1000),
        ("MigrationRate", "100", 100),
    ],
)
def test_a_setting_is_read_as_typed(name, text, value):
    assert parameters.checked(name, text) == value


@pytest.mark.parametrize(
    "changes",
    [
        {"AgeMax": 2.5},
        {"PopulationSize": 1},
        {"MigrationRate": 101},
        {"MaxSteps": 5},
        {"NumberOfGroups": 51},
        {"GroupMaxSize": 1},
        {"GroupMaxSize": 4, "GroupMinSize": 5},
    ],
)
def test_a_bad_setting_is_named(changes):
    with pytest.raises(InputError, match=next(iter(changes))):
        experiment(**changes)


def test_only_the_time_limit_may_differ_within_one_run():
    setup = preset("sumbits")
    assert setup.is_same_run(setup.changed(TimeLimit=5))
    assert not setup.is_same_run(setup.changed(RandomSeed=5))
