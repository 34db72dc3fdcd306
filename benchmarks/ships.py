"""How much a ship's networks, class and mutation change its silhouette; and the time to the scene.

A change is the share of two 64 px three-quarter silhouettes' union that only one of them covers.
"""

import argparse
import itertools
import statistics
from dataclasses import replace

import bpy
import numpy as np
from timing import seconds, summary

import evoloom
from evoloom.blender_data import compat
from evoloom.evo_core.evolution.breeding import draw
from evoloom.evo_core.geometry.shading import silhouette
from evoloom.evo_core.kinds.ship import building, skins
from evoloom.evo_core.kinds.ship.info import SHIP_CLASSES
from evoloom.evo_core.kinds.ship.kind import CAMERA, KIND
from evoloom.evo_core.steering import Steering


def shape(ship):
    return silhouette(building.sketch(ship, skins.materials(ship.livery), False), CAMERA, 64)


def change(a, b):
    return (a ^ b).sum() / (a | b).sum()


def with_networks_of(ship, donor):
    sections = {
        name: getattr(ship, name)._replace(network=getattr(donor, name).network)
        for name in ("hull", "wings", "fittings")
    }
    return replace(ship, **sections)


def silhouettes(rng):
    print(
        "| Class | New networks | Variation 0.1 | Two of 24 | The nearest two |\n"
        + "|---" * 5
        + "|"
    )
    for name in SHIP_CLASSES:
        ships = draw("ship", 24, rng, Steering(family=name))
        shapes = [shape(ship) for ship in ships]
        renewed = [with_networks_of(ship, KIND.random(rng, Steering())) for ship in ships]
        nudged = [KIND.mutate(ship, rng, Steering(variation=0.1)) for ship in ships]
        medians = [
            statistics.median(map(change, shapes, map(shape, each))) for each in (renewed, nudged)
        ]
        pairs = [change(*pair) for pair in itertools.combinations(shapes, 2)]
        row = (*medians, statistics.median(pairs), min(pairs))
        print(f"| {name} | " + " | ".join(f"{each:.0%}" for each in row) + " |")


def to_the_scene(seed):
    evoloom.register()
    bpy.context.scene.evoloom.kind = "ship"
    bpy.ops.evoloom.add_to_scene(size=16)
    bpy.ops.evoloom.randomize(seed=seed)
    times, counts = [], []
    for index in range(15):
        bpy.ops.evoloom.select(index=index)
        times.append(seconds(bpy.ops.evoloom.add_to_scene))
        counts.append(len(bpy.context.object.data.loop_triangles))
    print(f"Add to Scene, {min(counts):,} to {max(counts):,} triangles: {summary(times)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    silhouettes(np.random.default_rng(options.seed))
    to_the_scene(options.seed)
    compat.leave(0)
