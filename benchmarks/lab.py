"""The lab's speed, and each claim of the lab text over many seeds."""

import argparse
import time

import numpy as np

from evoloom.evo_core.jobs import finish
from evoloom.evo_core.lab.experiment import Experiment, warm_up
from evoloom.evo_core.lab.presets import preset

BEST, MEAN, GENE, SECOND = 1, 2, 3, 4


def spread(values):
    return "{:.0f} ({:.0f} to {:.0f})".format(*np.percentile(values, [50, 0, 100]))


def reaches(column, level=90):
    def describe(runs):
        years = [
            (run[:, column] >= level).argmax() for run in runs if run[:, column].max() >= level
        ]
        return f"{len(years)} reach {level}" + (f", in year {spread(years)}" if years else "")

    return describe


def at(column, *years):
    return lambda runs: ", ".join(f"year {year}: {spread(runs[:, year, column])}" for year in years)


def zipped(*years):
    return lambda runs: at(BEST, *years)(512 - runs) + " bytes"


FIRST_EXIT = reaches(SECOND, 0.5)
COMPETING, COSTLY = {"PressureScaling": 2}, {"IndividualBenefit": -20}
# A preset, its changes, how many years, and what to tell.
EXPERIMENTS = [
    ("sumbits", {}, 1000, reaches(MEAN), at(BEST, 1000), at(MEAN, 1000)),
    *(("sumbits", {"MutationRate": rate}, 300, at(MEAN, 300)) for rate in (0, 50, 100)),
    *(("sumbits", {"NbCrossover": cuts}, 600, reaches(MEAN)) for cuts in (0, 5)),
    *(("sumbits", {"PopulationSize": size}, 700, reaches(MEAN)) for size in (30, 300)),
    ("sumbits-islands", {}, 700, reaches(MEAN)),
    ("sumbits-islands", {"MigrationRate": 2}, 700, reaches(MEAN)),
    ("sumbits-zeros", {}, 600, reaches(MEAN)),
    ("sumbits-biased", {}, 600, at(MEAN, 0, 100, 600)),
    ("labyrinth", {}, 400, FIRST_EXIT),
    ("labyrinth-sharing", {}, 400, FIRST_EXIT, at(SECOND, 400)),
    ("labyrinth-sharing", {"PenaltyPoison": 50}, 400, FIRST_EXIT, at(SECOND, 400)),
    ("favourable", {}, 300, reaches(GENE), at(SECOND, 100)),
    ("favourable-cost", {}, 100, at(GENE, 100)),
    *(
        ("favourable-collective", {"MigrationRate": rate, **scaling}, 300, at(GENE, 300))
        for scaling in ({}, COMPETING)
        for rate in (30, 0)
    ),
    ("group-selection", {}, 300, at(GENE, 300)),
    ("group-selection", {"PressureScaling": 0}, 300, at(GENE, 300)),
    ("group-selection", {"Cumulative": 1}, 300, at(GENE, 300)),
    ("group-selection-reproductive", {}, 300, at(GENE, 300)),
    ("group-selection-competing", {}, 300, at(GENE, 300)),
    *(
        ("group-selection-competing", {**COSTLY, "MigrationRate": rate}, 300, at(GENE, 300))
        for rate in (1, 60)
    ),
    ("greenbeard", {}, 150, at(GENE, 150)),
    ("greenbeard-split", {}, 150, at(GENE, 150), at(SECOND, 150)),
    *(("greenbeard", {"GB_Variant": n}, 150, at(GENE, 150), at(SECOND, 150)) for n in (2, 3)),
    ("zip", {}, 200, at(BEST, 0, 200)),
    ("zip-spelled", {}, 200, at(BEST, 0, 200)),
    ("zip-simplify", {}, 200, zipped(0, 200)),
    ("zip-simplify-spelled", {}, 200, zipped(0, 200)),
]  # fmt: skip


def history(name, changes, years, seed):
    experiment = Experiment(preset(name).changed(RandomSeed=seed, **changes))
    finish(experiment.run(years))
    return experiment.history


def speed():
    for size, years in ((100, 20_000), (1000, 3000), (100_000, 50)):
        start = time.process_time()
        history("sumbits", {"PopulationSize": size}, years, 0)
        rate = size * years / (time.process_time() - start)
        print(f"SumBits, {size:,} individuals: {rate:,.0f} individual-years per CPU second")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20, help="0 measures only the speed")
    seeds = range(parser.parse_args().seeds)
    warm_up()
    speed()
    for name, changes, years, *measures in EXPERIMENTS if seeds else []:
        runs = np.array([history(name, changes, years, seed) for seed in seeds])
        print(name, changes or "", "; ".join(measure(runs) for measure in measures), flush=True)
