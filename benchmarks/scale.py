"""Costs at ten times the usual size, a batch's use of the cores, and its memory. Linux only."""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import psutil
from networks import grown
from timing import best_of
from trees import random_tree

from evoloom.evo_core import (
    build_model,
    load,
    parse_formula,
    random_genome,
    render,
    save,
    to_formula,
)
from evoloom.evo_core.kinds.art.kind import Art
from evoloom.evo_core.kinds.cppn.kind import Cppn, LatentNetwork
from evoloom.evo_core.kinds.networks import layered_variation

COMMAND = [sys.executable, "-c", "import sys, evoloom.cli; sys.exit(evoloom.cli.script())"]


def through_a_file(genome):
    save(genome, "a.json")
    return lambda: render(load("a.json"), 256, 1)


def growth():
    rng, paint = np.random.default_rng(0), random_genome("cppn", 0).paint
    material, flower = random_genome("material", 0), random_genome("flower", 0)
    cases = {
        "Art file, 9,000 nodes": lambda k: through_a_file(Art(random_tree(9000 * k, rng))),
        "Formula, 9,000 nodes": lambda k: partial(
            parse_formula, to_formula(Art(random_tree(9000 * k, rng)))
        ),
        "NEAT file, 60 neurons": lambda k: through_a_file(
            Cppn(LatentNetwork(grown(60 * k, rng)), paint)
        ),
        "NEAT file, 5,000 links": lambda k: through_a_file(
            Cppn(
                LatentNetwork(layered_variation.random(rng, 16, round(18 * k**0.5), 1).as_neat()),
                paint,
            )
        ),
        "Material, 1 megapixel": lambda k: lambda: render(material, round(1000 * k**0.5)),
        "Flower, 1 megapixel": lambda k: lambda: render(flower, round(1000 * k**0.5)),
        "Ship, a budget of 20,000": lambda k: partial(
            build_model, random_genome("ship", 0), 20_000 * k
        ),
    }
    print("| Input | Time | At ten times the size |\n|---|---|---|")
    for name, case in cases.items():
        usual, large = (best_of(3, case(factor)) for factor in (1, 10))
        print(f"| {name} | {usual * 1000:.0f} ms | {large / usual:.1f}x |", flush=True)


def batch(options):
    """Its time, and the most memory that its processes held together."""
    with tempfile.TemporaryDirectory() as out:
        began, most = time.perf_counter(), 0
        process = psutil.Popen(
            [*COMMAND, "batch", *options.split(), "--out", out], stdout=subprocess.DEVNULL
        )
        while process.poll() is None:
            try:
                most = max(
                    most, sum(each.memory_info().rss for each in (process, *process.children()))
                )
            except psutil.NoSuchProcess:
                continue
            time.sleep(0.1)
        assert process.returncode == 0 and Path(out, "manifest.json").exists()
        return time.perf_counter() - began, most / 2**20


def batches():
    print("\n| Batch | One core | Every core | Most memory |\n|---|---|---|---|")
    for options in (
        "--kind material --count 120 --size 512",
        "--kind ship --count 30 --size 512",
        "--kind art --count 1000 --size 32",
        "--kind art --count 10000 --size 32",
    ):
        (alone, _), (shared, memory) = batch(f"{options} --threads 1"), batch(options)
        print(f"| `{options}` | {alone:.0f} s | {shared:.0f} s | {memory:.0f} MB |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in sys.argv[1:] or ("growth", "batches"):
            {"growth": growth, "batches": batches}[name]()
