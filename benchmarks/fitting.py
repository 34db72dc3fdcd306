"""Fit shapes to photos: error and time, beside geometrizejs, and what each option buys.

    python benchmarks/fitting.py {peers,options,scaling,interfaces} PHOTO.png ...

`peers` needs node, with geometrizejs and pngjs on NODE_PATH. Errors are RMSE from 0 to 255, of
the picture as a PNG holds it.
"""

import argparse
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image
from timing import best_of, seconds

from evoloom.evo_core import fit, render
from evoloom.evo_core.kinds.shapes.options import FORMS
from evoloom.evo_core.rendering.pictures import to_bytes

COMMAND = [sys.executable, "-c", "from evoloom import cli; raise SystemExit(cli.script())", "fit"]
OPTIONS = [
    {},
    *({"effort": effort} for effort in ("draft", "quick", "best")),
    *({"forms": form} for form in list(FORMS)[1:]),
    {"forms": list(FORMS)},
    *({"alpha": alpha} for alpha in (None, 64, 255)),
    *({"population": population} for population in (4, 32)),
    *({"top_bias": bias} for bias in (0, 1)),
    *({"islands": islands} for islands in (1, 4, 8)),
    *({"detail": detail} for detail in (0.5, 1)),
    {"shape_cost": 1},
    {"resolution": 128},
]


def read(path):
    return np.asarray(Image.open(path).convert("RGB"))


def rmse(a, b):
    return float(np.sqrt(np.mean((a.astype(float) - b) ** 2)))


def measure(photo, seeds=1, **options):
    """Means of: CPU seconds, error, the error in the busiest tenth of the pixels, and shapes."""
    is_busy = (slope := np.hypot(*np.gradient(photo.mean(axis=2)))) > np.quantile(slope, 0.9)
    results = []
    for seed in range(seeds):
        start = time.process_time()
        genome = fit(photo, seed=seed, threads=1, **options)
        spent = time.process_time() - start
        picture = to_bytes(render(genome, genome.size()))[..., :3]
        errors = rmse(picture, photo), rmse(picture[is_busy], photo[is_busy])
        results.append((spent, *errors, len(genome.shapes)))
    return np.mean(results, axis=0)


def command(*words):
    """Wall seconds, CPU seconds, and what it printed."""
    before, start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    output = subprocess.check_output(list(map(str, words)), text=True)
    wall = time.perf_counter() - start
    return wall, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, output


def peers(paths, folder):
    out = folder / "out.png"
    for path in paths:
        photo = read(path)
        spent, error, *_ = measure(photo, 3)
        print(f"{path.stem}: normal {error:.2f} in {spent:.2f} s")
        runs = []
        for _ in range(3):
            *theirs, log = command(
                "node", Path(__file__).with_name("geometrize.js"), path, 200, out
            )
            error = rmse(read(out), photo)
            draft = ["--effort", "draft", "--threads", 1, "--out", out, "--overwrite"]
            *ours, _ = command(*COMMAND, path, *draft)
            runs.append((error, float(log), *theirs, rmse(read(out), photo), *ours))
        error, fitting, wall, cpu, our_error, our_wall, our_cpu = np.median(runs, axis=0)
        spent, (stopping, *_) = measure(photo, 3, effort="draft")[0], measure(photo, 3, error=error)
        print(
            f"  geometrizejs {error:.2f} in {fitting:.2f} s; command {wall:.2f} s ({cpu:.2f} CPU)"
        )
        print(f"  draft {our_error:.2f} in {spent:.3f} s: {fitting / spent:.0f}x")
        print(f"  normal, stopping at their error, {stopping:.3f} s: {fitting / stopping:.0f}x")
        print(f"  command {our_wall:.2f} s: {wall / our_wall:.1f}x ({cpu / our_cpu:.1f}x CPU)")


def compare(paths, rows, seeds):
    for options in rows:
        results = [measure(read(path), seeds, **options) for path in paths]
        spent, error, busy, count = map(statistics.geometric_mean, zip(*results, strict=True))
        print(f"{spent:6.2f} s {error:6.2f}, busy {busy:6.2f}, {count:5.0f} shapes: {options}")


def options(paths, folder):
    compare(paths, OPTIONS, 2)
    for islands in (1, 2):
        wall = best_of(5, lambda count=islands: fit(read(paths[0]), seed=0, islands=count))
        print(f"{islands} islands on every core: {wall:.2f} s")


def scaling(paths, folder):
    compare(paths, [{"shapes": count} for count in (100, 200, 500, 1000, 2000)], 1)


def interfaces(paths, folder):
    """The first photo as it is, and enlarged to 48 megapixels."""
    import bpy

    import evoloom
    from evoloom.blender_data import compat
    from evoloom.blender_data.actions import fit_layers
    from evoloom.blender_data.state import fits

    evoloom.register()
    scene, large = bpy.context.scene, folder / "large.jpg"
    Image.open(paths[0]).convert("RGB").resize((8000, 6000)).save(large)
    for path in (paths[0], large):
        scene.evoloom.fit.photo = bpy.data.images.load(str(path.resolve()))
        print(f"{path.name}: operator {best_of(2, bpy.ops.evoloom.fit):.2f} s")
        for out in ("a.svg", "a.png", "a.glb"):
            wall, cpu, _ = command(*COMMAND, path, "--out", folder / out, "--overwrite")
            print(f"  command to {out}: {wall:.2f} s ({cpu:.2f} CPU)")
    for count in (200, 2000, 10_000):
        scene.evoloom.fit.shapes, scene.evoloom.fit.effort = count, "quick"
        steps = [longest_step(fits.run(scene, 0, False, lambda: False))]
        steps.append(longest_step(fit_layers.add(fits.stored(scene), 2.0, None)))
        print(f"{count} shapes: longest step {steps[0]:.0f} ms, and for layers {steps[1]:.0f} ms")
    compat.leave(0)


def longest_step(job):
    times, unfinished = [], [True]
    while unfinished[-1] is not None:
        times.append(seconds(lambda: unfinished.append(next(job, None))))
    return max(times) * 1000


if __name__ == "__main__":
    parts = {part.__name__: part for part in (peers, options, scaling, interfaces)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("photos", type=Path, nargs="+")
    arguments = parser.parse_args()
    render(fit(read(arguments.photos[0]), shapes=2, effort="draft"), 8)
    with tempfile.TemporaryDirectory() as name:
        parts[arguments.part](arguments.photos, Path(name))
