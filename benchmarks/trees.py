"""Trees of a wanted size: plain random ones, and ones grown by breeding."""

from evoloom.evo_core.evolution.breeding import draw
from evoloom.evo_core.kinds.art import tree_variation
from evoloom.evo_core.kinds.art.info import CLASSIC_SYMBOLS, ArtOptions
from evoloom.evo_core.kinds.art.kind import KIND, Art
from evoloom.evo_core.kinds.art.tree_growth import Grower
from evoloom.evo_core.steering import Steering
from evoloom.evo_core.support.chance import pick


def random_tree(nodes, rng):
    """EvoArt's seven functions and three terminals, all equally likely."""
    if nodes == 1:
        return (pick(rng, ["x", "y", rng.random()]),)
    name = pick(rng, [name for name, each in CLASSIC_SYMBOLS.items() if each.arity < nodes])
    if CLASSIC_SYMBOLS[name].arity == 1:
        return (name, *random_tree(nodes - 1, rng))
    left = int(rng.integers(1, nodes - 1))
    return (name, *random_tree(left, rng), *random_tree(nodes - 1 - left, rng))


def evolved_tree(nodes, rng):
    """Cross and mutate with the size budget lifted, keeping sound pictures, until one fits."""
    grower = Grower(rng, ArtOptions().functions)
    pool = [genome.tree for genome in draw("art", 12, rng, Steering())]
    while True:
        pool.sort(key=lambda tree: abs(len(tree) - nodes))
        if abs(len(pool[0]) - nodes) <= 0.04 * nodes:
            return pool[0]
        child = tree_variation.cross(pick(rng, pool[:8]), pick(rng, pool[:12]), rng, nodes)
        if rng.random() < 0.5:
            child = tree_variation.mutate_subtree(child, grower, 0.5, nodes)
        if child not in pool and KIND.look(Art(child)).flaw < 1:
            pool.append(child)
