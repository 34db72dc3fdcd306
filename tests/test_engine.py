import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evoloom.evo_core.evolution.engine import (
    Population,
    Rules,
    Scaling,
    life_points,
    rank_weight,
    share,
)
from evoloom.evo_core.support import splitmix


def ints(*values):
    return np.array(values, np.int32)


def test_rank_weights_are_evolifes():
    weights = np.array([rank_weight(rank, 100, 5.0) for rank in range(100)])
    assert (100 * weights[[0, -1]]).round(2).tolist() == [2.72, 0.47]
    assert weights.sum() == pytest.approx(1, abs=1e-3)
    assert rank_weight(7, 100, 0.0) == 0.01


def test_stochastic_rounding_keeps_the_mean():
    state = splitmix.seeded(1)
    draws = [splitmix.rounded(state, 2.3) for _ in range(4000)]
    assert set(draws) == {2, 3} and np.mean(draws) == pytest.approx(2.3, abs=0.03)


@settings(max_examples=60)
@given(
    rules=st.builds(
        Rules,
        size=st.integers(2, 60),
        groups=st.integers(1, 12),
        age_max=st.integers(1, 12),
        reproduction_rate=st.floats(0, 400),
        migration_rate=st.floats(0, 100),
        selectivity=st.floats(0, 1000),
        pressure=st.floats(0, 50),
        scaling=st.sampled_from(Scaling),
        group_min=st.integers(0, 8),
        group_max=st.sampled_from([0, 2, 9, 30]),
    ),
    seed=st.integers(0, 99),
)
def test_any_rules_keep_the_population_sound(rules, seed):
    population, rng = Population(rules, seed), np.random.default_rng(seed)
    for _ in range(15):
        elders = len(population)
        parents = population.breed()
        assert (parents[:, 0] != parents[:, 1]).all() and (parents < elders).all()
        assert (population.groups[parents] == population.groups[elders:, None]).all()
        assert not population.ages[elders:].any()
        population.scores[:] = scores = rng.integers(-3, 9, len(population))
        ages = population.ages
        kept = population.survive()
        assert len(kept) == len(population) <= rules.size and (np.diff(kept) > 0).all()
        assert (population.scores == scores[kept]).all()
        assert (population.ages == ages[kept] + 1).all()
        assert (population.ages <= rules.age_max).all()
        if len(kept) and rules.group_min < 2:
            assert np.bincount(population.groups).max() <= rules.largest_group


@pytest.mark.parametrize(("selectivity", "share_of_best"), [(0, 0.2), (5, 0.39), (50, 0.59)])
def test_children_follow_rank(selectivity, share_of_best):
    population = Population(Rules(5000, reproduction_rate=100, selectivity=selectivity), 0)
    population.scores[:] = np.arange(5000)
    assert (population.breed() >= 4000).mean() == pytest.approx(share_of_best, abs=0.03)


def test_equals_have_equal_chances():
    population = Population(Rules(4000, reproduction_rate=100, selectivity=50), 0)
    assert (population.breed() < 2000).mean() == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize(
    ("scaling", "expected"),
    [
        (Scaling.GROUP_BEST, [5, 10, 6, 10, 10]),
        (Scaling.GROUP_RANGE, [0, 10, 0, 10, 0]),
        (Scaling.POPULATION_RANGE, [0, 2.5, 5, 10, 7.5]),
    ],
)
def test_life_points(scaling, expected):
    scores = np.array([2.0, 4, 6, 10, 8])
    assert life_points(scores, ints(0, 0, 1, 1, 2), 10.0, int(scaling)).tolist() == expected


@pytest.mark.parametrize(("pressure", "best_left"), [(0, 0.5), (30, 1.0)])
def test_pressure_spares_the_best(pressure, best_left):
    population = Population(Rules(1000, age_max=999, reproduction_rate=100, pressure=pressure), 0)
    population.breed()
    population.scores[::2] = 1
    population.survive()
    assert population.scores.mean() == pytest.approx(best_left, abs=0.05)


@pytest.mark.parametrize("rate", [0, 20])
def test_migration_moves_its_share(rate):
    population = Population(Rules(2000, groups=10, age_max=999, migration_rate=rate), 0)
    before = population.groups
    kept = population.survive()
    assert (population.groups != before[kept]).mean() == pytest.approx(0.009 * rate, abs=0.01)


def test_large_groups_split_and_small_ones_dissolve():
    population = Population(Rules(30, age_max=10**6, group_min=3, group_max=16), 0)
    population.groups[:] = [0] * 20 + [1] * 8 + [2] * 2
    population.survive()
    assert np.bincount(population.groups[:28]).tolist() == [10, 10, 8]
    assert set(population.groups[28:]) <= {0, 1, 2}


def test_sharing_charges_those_who_follow():
    pheromone = np.zeros(3, np.int32)
    trails = ints([0, 1, 0], [0, -1, 2], [0, 2, 1])
    assert share(trails, pheromone, 2).tolist() == [1, 2, 3]
    assert pheromone.tolist() == [2, 2, 1]
