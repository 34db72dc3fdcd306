"""Auto-Evolve against equally many random draws, and its speed.

Both sides get the same start, the same number of evaluations and the same way of choosing a grid.
"""

import argparse
import statistics
import time
from dataclasses import replace

import numpy as np

from evoloom.evo_core import random_genome, render
from evoloom.evo_core.catalog.goals import DEFAULT_GENERATIONS, OBJECTIVES
from evoloom.evo_core.evolution.objectives import Complexity, Explore, Match, Similar
from evoloom.evo_core.evolution.search import BIRTHS, Search
from evoloom.evo_core.evolution.starters import starters
from evoloom.evo_core.jobs import finish, map_at_once
from evoloom.evo_core.steering import Steering


def objective_for(name, kind, start, seed):
    if name == "match":  # The search sees the picture, and never the genome.
        return Match(render(random_genome(kind, 5000 + seed), 512))
    if name == "explore":
        return Explore(start)
    if name == "similar":
        return Similar([start[seed % len(start)], start[(3 * seed + 4) % len(start)]])
    return Complexity((0.0, 0.25, 0.5, 0.8, 1.0)[seed % 5])


def random_search(kind, evolved, threads):
    search = Search(kind, evolved.objective, evolved.start, Steering(), evolved.seed)

    def draw(number):
        rng = np.random.default_rng([evolved.seed, 1, number])
        is_given = number < len(search.start)
        genome = search.start[number] if is_given else search.kind.random(rng, Steering())
        return replace(search.objective.appraise(search.kind, genome), ancestor=number)

    for first in range(0, evolved.evaluations, BIRTHS):
        numbers = range(first, min(first + BIRTHS, evolved.evaluations))
        finish(search.archive.admit(map_at_once(draw, numbers, threads)))
    return search


def compare(kind, name, options):
    rows, start = [], starters(kind, 15, Steering())
    for seed in range(options.seeds):
        search = Search(kind, objective_for(name, kind, start, seed), start, Steering(), seed)
        wall, cpu = time.perf_counter(), time.process_time()
        finish(search.run(options.generations, options.threads))
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        drawn = random_search(kind, search, options.threads)
        row = {"best": search.archive.costs[0], "drawn best": drawn.archive.costs[0]}
        row |= {"grid": search.archive.costs.mean(), "drawn grid": drawn.archive.costs.mean()}
        row |= {"a second": search.evaluations / wall, "a CPU second": search.evaluations / cpu}
        row["seconds"] = wall
        if name == "match":  # Again from large pictures, which the search never saw.
            for key, each in (("large best", search), ("large drawn", drawn)):
                row[key] = search.objective.distance(render(each.best[0], 512))
            row["ratio"] = row["best"] / row["drawn best"]
            row["large ratio"] = row["large best"] / row["large drawn"]
        rows.append(row)
        print(f"  seed {seed}:", described(row), flush=True)
    medians = {key: statistics.median(row[key] for row in rows) for key in rows[0]}
    wins = [sum(row[key] < row[f"drawn {key}"] for row in rows) for key in ("best", "grid")]
    print(f"{kind} {name}: best wins {wins[0]}, grid wins {wins[1]}; {described(medians)}")


def described(row):
    return ", ".join(f"{key} {value:.3g}" for key, value in row.items())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kinds", nargs="+", default=["material"])
    parser.add_argument("--objectives", nargs="+", default=list(OBJECTIVES))
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--generations", type=int, default=DEFAULT_GENERATIONS)
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    for kind in options.kinds:
        finish(Search(kind, Match(np.ones((8, 8, 3))), [], Steering(), 0).run(1))  # Compile.
        for name in options.objectives:
            compare(kind, name, options)
