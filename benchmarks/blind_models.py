"""As blind.py, for CPPNs, flowers, shirts and ships. Ships are rendered in Cycles."""

import json
import sys
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
from blind import main, numbered, save_broods, save_sheet
from PIL import Image
from ships import shape

from evoloom.blender_data import compat
from evoloom.blender_data.actions import models
from evoloom.evo_core.catalog.output import Detail
from evoloom.evo_core.evolution.breeding import draw
from evoloom.evo_core.jobs import finish
from evoloom.evo_core.kinds.ship.info import SHIP_CLASSES
from evoloom.evo_core.steering import Steering

sys.path.append(str(Path(__file__).parents[1] / "tools"))
import studio

TASK = """Judge these pictures as a strict 3D art director would. Write answers.json in this folder.

1. For every cell of round.png, in order: true if it looks like a flower, and false if it looks
   like a patterned disc or an ornament. "round": [true, false, ...]
2. For every cell of each vehicle_*.png, in order: "left" or "right" if it reads at once as a
   spaceship whose nose obviously points to that side of the picture; otherwise "no".
   "vehicle_0": ["left", "no", ...]
3. Each outline_*.png shows 64 px silhouettes, enlarged. List the pairs that you could not tell
   apart. "outline_0": [[3, 17], ...]
4. In parents_*.png, cells 0 and 1 are pair A, 2 and 3 are pair B, 4 and 5 are C, 6 and 7 are D.
   For every cell of the children_*.png of the same name, in order, say which pair bred it.
   "children_ship": ["C", "A", ...]
"""


def save_renders(ships, turns, path):
    studio.set_up(8, 8)
    objects = [finish(models.make(ship, Detail(), 512)) for ship in ships]
    for obj in objects:
        models.add_to_scene(obj)
    studio.line_up(objects, 6, 256, turns, 25)
    bpy.context.scene.cycles.samples = 8
    studio.render(path)
    numbered(Image.open(path).convert("RGB"), path, len(ships), 6)


def save_outlines(ships, path):
    cells = np.pad(np.array([shape(ship) for ship in ships]), ((0, 0), (4, 4), (4, 4)))
    sheet = cells.reshape(4, 6, 72, 72).swapaxes(1, 2).reshape(4 * 72, 6 * 72)
    image = Image.fromarray(np.where(sheet, 0, 200).astype(np.uint8).repeat(3, 0).repeat(3, 1))
    numbered(image.convert("RGB"), path, len(ships), 6)


def make(folder, seed):
    rng, judge, key = np.random.default_rng(seed), folder / "judge", {}
    judge.mkdir(parents=True)
    # Radial CPPNs are the control: a judge who passes those passes anything.
    discs = [
        replace(each, layout=each.layout._replace(folds=int(rng.integers(5, 12))))
        for each in draw("cppn", 6, rng, Steering())
    ]
    mixed = rng.permutation(np.array(draw("flower", 30, rng, Steering()) + discs))
    save_sheet(list(mixed), judge / "round.png")
    key["round"] = [each.kind == "flower" for each in mixed]
    for number, family in enumerate(["any", *SHIP_CLASSES]):
        ships = draw("ship", 24, rng, Steering(family=family))
        turns = rng.choice([-118, -55, 55, 118], 24)
        save_renders(ships, turns, judge / f"vehicle_{number}.png")
        save_outlines(ships, judge / f"outline_{number}.png")
        key[f"vehicle_{number}"] = ["right" if turn > 0 else "left" for turn in turns]
        key[f"outline_{number}"] = family
    for kind in ("cppn", "flower", "shirt", "ship"):
        key[f"children_{kind}"] = save_broods(kind, rng, judge)
    (judge / "task.txt").write_text(TASK)
    (folder / "key.json").write_text(json.dumps(key))


def score(folder):
    key, answers = (
        json.loads((folder / name).read_text()) for name in ("key.json", "judge/answers.json")
    )
    for name, truth in key.items():
        if name.startswith("outline"):
            print(f"{name} ({truth}): {len(answers[name])} pairs alike")
        elif name == "round":
            passed = np.array(truth)[answers[name]]
            print(f"Taken for flowers: {passed.sum()} of 30 flowers, {(~passed).sum()} of 6 discs")
        else:
            right = sum(a == b for a, b in zip(truth, answers[name], strict=True))
            print(f"{name}: {right} of {len(truth)} right")


if __name__ == "__main__":
    main(make, score, __doc__)
    compat.leave(0)
