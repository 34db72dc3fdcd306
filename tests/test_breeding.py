import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evoloom.evo_core import InputError, mate, mutate, parse_formula, random_genome
from evoloom.evo_core.evolution.breeding import breed, draw
from evoloom.evo_core.evolution.starters import starters
from evoloom.evo_core.kinds.art import tree_variation
from evoloom.evo_core.kinds.art.info import SYMBOLS, ArtStyle
from evoloom.evo_core.kinds.art.kind import KIND, Art
from evoloom.evo_core.kinds.art.tree import ARITY, checked
from evoloom.evo_core.kinds.registry import steering_for
from evoloom.evo_core.rendering.pictures import thumbnails
from evoloom.evo_core.steering import Steering

function_sets = st.sets(st.sampled_from(sorted(SYMBOLS))).filter(lambda s: 2 in map(ARITY.get, s))
seeds = st.integers(0, 2**32)


def small_pictures(genomes, size=64):
    return [picture[..., :3] for picture in thumbnails(genomes, size)]


def rms(a, b):
    return np.sqrt(((a - b) ** 2).mean())


@given(seeds, function_sets)
def test_trees_stay_whole_and_use_only_enabled_functions(seed, functions):
    rng, steering = (
        np.random.default_rng(seed),
        steering_for("art", functions=functions, variation=1.0),
    )
    first, second = KIND.random(rng, steering), KIND.random(rng, steering)
    child = KIND.mutate(KIND.cross(first, second, rng, steering), rng, steering)
    for genome in (first, second, child):
        assert checked(genome.tree) == genome.tree
        assert {token for token in genome.tree if isinstance(token, str)} <= functions | {"x", "y"}


@given(seeds)
def test_node_mutation_keeps_the_shape(seed):
    rng, steering = np.random.default_rng(seed), steering_for("art", mutation_type="nodes")
    parent = KIND.random(rng, steering)
    child = KIND.mutate(parent, rng, steering)
    assert [ARITY.get(token, 0) for token in child.tree] == [ARITY.get(t, 0) for t in parent.tree]


def test_subtree_mutation_changes_the_shape():
    parent = random_genome("art", 1)
    lengths = {len(mutate(parent, seed, mutation_type="subtrees").tree) for seed in range(10)}
    assert len(lengths) > 5


def test_mutation_rate_is_the_chance_that_a_child_mutates():
    parents = [parse_formula("sin(5*x) + sin(4*y)*x"), parse_formula("sin(9*x*y) * (x + y)")]

    def with_new_functions(rate):
        steering = steering_for("art", mutation_rate=rate, functions={"min", "tanh"})
        children = breed(parents, 30, np.random.default_rng(0), steering)
        return sum(bool({"min", "tanh"} & set(child.tree)) for child in children)

    assert with_new_functions(0.0) == 0 and with_new_functions(1.0) > 10


def test_the_seed_decides_everything():
    first, second = random_genome("art", 1), random_genome("art", 2)
    assert first == random_genome("art", 1) != second
    assert mate(first, second, 7) == mate(first, second, 7) != mate(first, second, 8)


def test_under_two_percent_of_cells_are_flat_noise_or_duplicates():
    """Judged on the finished thumbnails, by measures that screening does not use."""
    rng, bad, cells = np.random.default_rng(11), 0, []
    for number in range(100):
        if number % 5 < 2:
            cells = draw("art", 15, rng, Steering())
        else:
            parents = [cells[index] for index in rng.choice(15, 1 + number % 2, replace=False)]
            cells = parents + breed(parents, 15 - len(parents), rng, Steering())
        pictures = small_pictures(cells, 128)
        for index, picture in enumerate(pictures):
            flat = picture.std(axis=(0, 1)).max() < 0.06
            noise = (np.abs(np.diff(picture, axis=0)).max(axis=-1) > 0.35).mean() > 0.3
            bad += flat or noise or any(rms(picture, other) < 0.04 for other in pictures[:index])
    assert bad < 0.02 * 1500


def test_children_look_more_like_their_parents_than_like_strangers():
    rng = np.random.default_rng(4)
    adults = draw("art", 16, rng, Steering())
    pictures, matched = small_pictures(adults, 16), []
    for pair in range(8):
        for child in small_pictures(
            breed(adults[2 * pair : 2 * pair + 2], 13, rng, Steering()), 16
        ):
            matched.append(np.argmin([rms(child, adult) for adult in pictures]) // 2 == pair)
    assert np.mean(matched) > 0.85  # Chance would give an eighth.


def test_variation_sets_how_different_children_look():
    parents, means = starters("art", 6, Steering()), []
    for variation in (0.0, 0.3, 0.6, 1.0):
        distances = []
        for parent in parents:
            children = breed([parent], 8, np.random.default_rng(0), Steering(variation=variation))
            home, *others = small_pictures([parent, *children], 24)
            distances += [rms(home, other) for other in others]
        means.append(np.mean(distances))
    assert means[0] < 0.05 and all(b > 1.2 * a for a, b in itertools.pairwise(means))


def test_trees_stay_within_budget_even_when_the_largest_always_win():
    rng = np.random.default_rng(0)
    parents = starters("art", 2, Steering())
    for _ in range(100):
        parents = sorted(breed(parents, 4, rng, Steering()), key=lambda each: -len(each.tree))[:2]
        assert len(parents[0].tree) <= tree_variation.NODE_BUDGET


def test_a_hopeless_parent_still_fills_the_grid():
    for parent in (Art((0.5,)), Art(("x",), ArtStyle(frequency=0.0))):
        assert len(breed([parent], 14, np.random.default_rng(0), Steering())) == 14


@pytest.mark.parametrize(
    ("steering", "cause"),
    [
        ({"functions": {"sin"}}, "two values"),
        ({"functions": {"sine"}}, "unknown function 'sine'"),
        ({"variation": 2}, "variation"),
        ({"family": "granite"}, "unknown art family 'granite'"),
        ({"locks": ["hull"]}, "unknown art section 'hull'"),
    ],
)
def test_bad_steering_is_named(steering, cause):
    with pytest.raises(InputError, match=cause):
        random_genome("art", 0, **steering)
