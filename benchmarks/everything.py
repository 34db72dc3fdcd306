"""Time every feature through its operator, the command line and Python, small and large.

Operators and Python run warm, in this process. A command is a whole new process: warm with the
kernels on disk, and cold without. A step is what a job does before the window may redraw; the
last one, in which Blender's data changes, is given apart. Name features to time those alone.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import count, pairwise
from pathlib import Path
from typing import NamedTuple

import bpy
from timing import seconds

import evoloom
from evoloom import evo_core as core
from evoloom.blender_data import compat
from evoloom.blender_data.state import editing, thumbnails
from evoloom.evo_core import jobs
from evoloom.evo_core.catalog.kinds import Product
from evoloom.evo_core.evolution.objectives import Match
from evoloom.evo_core.evolution.search import Search
from evoloom.evo_core.kinds.cppn import animation
from evoloom.evo_core.kinds.registry import KINDS
from evoloom.evo_core.lab.experiment import Experiment
from evoloom.evo_core.lab.presets import preset
from evoloom.evo_core.steering import Steering
from evoloom.pipeline.files import exports

ops, finish, numbers = bpy.ops.evoloom, jobs.finish, count()
COMMAND = [sys.executable, "-c", "import sys, evoloom.cli; sys.exit(evoloom.cli.script())"]


class Feature(NamedTuple):
    kind: str
    sizes: tuple[int, int]
    unit: str
    operator: Callable | None = None
    command: str = ""
    python: Callable | None = None


def panel():
    return bpy.context.scene.evoloom


def fresh(suffix=""):
    return str(Path.cwd() / f"{next(numbers)}{suffix}")


def active():
    editing.sync(bpy.context.scene)
    return editing.active_genome(bpy.context.scene)


def mate(size):
    panel().population_size = size
    for index in (0, 1):
        ops.select(index=index)
    ops.mate(seed=next(numbers))
    thumbnails.render(
        bpy.context.scene, map(thumbnails.Thumbnail, panel().lineage.grid.cells.keys())
    )


def mate_in_python(size):
    parents = [core.load(f"{panel().kind}{k}.genome.json") for k in (0, 1)]
    return [core.render(core.mate(*parents, seed), 256) for seed in range(size)]


def fit(shapes):
    panel().fit.photo, panel().fit.shapes = (
        bpy.data.images.load(str(Path.cwd() / "photo.png")),
        shapes,
    )
    ops.fit(seed=0)


def evolve(generations):
    settings = panel().evolve
    settings.objective, settings.generations = "match", generations
    settings.photo = str(Path.cwd() / "photo.png")
    ops.evolve(seed=0)


def lab(years):
    panel().lab.TimeLimit = years
    ops.lab_run()


def lab_in_python(years):
    experiment = Experiment(preset("sumbits"))
    while experiment.year < years:
        experiment.step()


def frames_in_python(side):
    walk = animation.walk(active(), 0.5, 0)
    return [finish(animation.picture(walk, k / 12, (side, side), None, None)) for k in range(12)]


def photo():
    return core.render(core.random_genome("material", 3, family="brick"), 512)


PIXELS = (512, 4096), "px"
FEATURES = {
    **{
        f"mate-{kind}": Feature(
            kind, (15, 60), "cells", mate,
            "batch --parents {kind}0.genome.json {kind}1.genome.json --count {n} --size 256 "
            "--texture 256 --out {out}",
            mate_in_python,
        )
        for kind in KINDS
    },
    "picture": Feature(
        "cppn", *PIXELS, lambda n: ops.export_picture(filepath=fresh(".png"), width=n, height=n),
        "render cppn0.genome.json --size {n} --out {out}", lambda n: core.render(active(), n),
    ),
    "maps": Feature(
        "material", *PIXELS, lambda n: ops.export_maps(directory=fresh(), size=n),
        "render material0.genome.json --size {n} --out {out}",
        lambda n: core.render_maps(active(), n),
    ),
    "apply": Feature("material", *PIXELS, lambda n: ops.apply(size=n)),
    "live": Feature("material", (1, 1), "object", lambda n: ops.apply(method="LIVE")),
    "displace": Feature("material", (2, 5), "levels", lambda n: ops.displace(subdivision=n)),
    "bake": Feature(
        "material", *PIXELS, lambda n: ops.bake(size=n),
        "bake material0.genome.json --blend model.blend --object Suzanne --size {n} --out {out}",
    ),
    "animate": Feature(
        "cppn", (256, 1024), "px, 12 frames",
        lambda n: ops.animate(directory=fresh(), frames=12, width=n, height=n),
        "animate cppn0.genome.json --frames 12 --size {n} --out {out}", frames_in_python,
    ),
    "print": Feature(
        "shirt", *PIXELS, lambda n: ops.export_print(filepath=fresh(), centimeters=2.54, dpi=n),
        "render shirt0.genome.json --size {n} --texture 16 --out {out}",
        lambda n: core.render(active(), n, view="print"),
    ),
    **{
        f"glb-{kind}": Feature(
            kind, *PIXELS, lambda n: ops.export_model(filepath=fresh(), size=n),
            "render {kind}0.genome.json --size 16 --texture {n} --out {out}",
            lambda n: core.build_model(active()),
        )
        for kind in KINDS
        if KINDS[kind].product is Product.OBJECT
    },
    "scatter": Feature("flower", (500, 50_000), "flowers", lambda n: ops.scatter(count=n)),
    "fit": Feature(
        "art", (200, 2000), "shapes", fit, "fit photo.png --shapes {n} --out {out}.png",
        lambda n: core.fit(photo(), shapes=n, seed=0),
    ),
    "evolve": Feature(
        "material", (8, 80), "generations", evolve,
        "evolve --kind material --objective match --target photo.png --generations {n} "
        "--size 256 --out {out}",
        lambda n: finish(Search("material", Match(photo()), [], Steering(), seed=0).run(n)),
    ),
    "lab": Feature(
        "art", (300, 3000), "years", lab, "lab sumbits --years {n} --out {out}", lab_in_python,
    ),
}  # fmt: skip


def start(kind):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.mesh.primitive_monkey_add()
    panel().kind = kind
    editing.sync(bpy.context.scene)


def through_operator(operator, size):
    """Its time, and its longest and last steps."""
    marks = []

    def watched(job, on_progress=None):
        jobs.finish = finish
        marks.append(time.perf_counter())
        result = finish(job, lambda _: marks.append(time.perf_counter()))
        marks.append(time.perf_counter())
        return result

    jobs.finish = watched
    taken = seconds(lambda: operator(size))
    jobs.finish = finish
    steps = [b - a for a, b in pairwise(marks)] if operator is not mate else []
    return taken, max(steps[:-1], default=None), steps[-1] if steps else None


def through_command(feature, size, **variables):
    line = feature.command.format(kind=feature.kind, n=size, out=fresh()).split()
    options = {"env": os.environ | variables, "check": True, "stdout": subprocess.DEVNULL}
    return seconds(lambda: subprocess.run([*COMMAND, *line], **options))


def shown(taken):
    return "" if taken is None else f"{taken * 1000:.0f} ms" if taken < 1 else f"{taken:.1f} s"


def measure(name, feature):
    small = feature.sizes[0]
    start(feature.kind)
    feature.operator(small)
    for size in dict.fromkeys(feature.sizes):
        start(feature.kind)
        row = [*through_operator(feature.operator, size), None, None, None]
        start(feature.kind)
        if feature.python:
            row[3] = seconds(lambda n=size: feature.python(n))
        if feature.command:
            row[4] = through_command(feature, size)
        if feature.command and size == small:
            row[5] = through_command(feature, size, EVOLOOM_CACHE=fresh())
        yield f"| {name} | {size:,} {feature.unit} | " + " | ".join(map(shown, row)) + " |"


def main():
    evoloom.register()
    for kind in KINDS:
        start(kind)
        for index in (1, 0):
            ops.select(index=index)
            core.save(active(), f"{kind}{index}.genome.json")
    bpy.ops.wm.save_as_mainfile(filepath=str(Path.cwd() / "model.blend"), copy=True)
    finish(
        exports.write_picture(
            core.random_genome("material", 3, family="brick"), Path("photo.png"), (512, 512)
        )
    )
    columns = ("Operator", "Longest step", "Last step", "Python", "Command", "Cold command")
    print("| Feature | Size | " + " | ".join(columns) + " |\n" + "|---" * 8 + "|")
    for name in sys.argv[1:] or FEATURES:
        for row in measure(name, FEATURES[name]):
            print(row, flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
    compat.leave(0)
