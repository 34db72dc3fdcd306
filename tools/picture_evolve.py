"""Make the pictures of Auto-Evolve and the lab for the manual, with the product."""

import argparse
from pathlib import Path

import numpy as np

from evoloom.blender_data import compat, lettering
from evoloom.evo_core.evolution.search import Search
from evoloom.evo_core.evolution.starters import starters
from evoloom.evo_core.jobs import finish
from evoloom.evo_core.lab import pictures
from evoloom.evo_core.lab.experiment import Experiment
from evoloom.evo_core.lab.presets import preset
from evoloom.evo_core.rendering.pictures import contact_sheet, thumbnails
from evoloom.evo_core.steering import Steering
from evoloom.evo_core.support.arrays import Floats
from evoloom.pipeline.files import image_files, photos
from evoloom.pipeline.goals import objective_for

FOLDER = Path(__file__).resolve().parents[1] / "docs" / "pictures"
CELL = 160


def match(path: Path) -> list[Floats]:
    """Unselected: the square photo, then the first five that seed 0 gives."""
    start = starters("material", 15, Steering())
    search = Search(
        "material", finish(objective_for("match", path, 0.5, (), ())), start, Steering(), 0
    )
    finish(search.run(80))
    photo = finish(photos.read_file(path, lambda width, height: (CELL, CELL))).pixels
    return [photo, *thumbnails(search.best[:5], CELL)]


def lab() -> Floats:
    experiment = Experiment(preset("labyrinth-sharing").changed(RandomSeed=1))
    finish(experiment.run(400))
    painters = pictures.painters(experiment)
    names = ("scores", "genomes", "maze")
    return np.hstack([painters[name](lettering.canvas(320, 320, 13)) for name in names])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, nargs="+", help="scikit-image's brick and gravel")
    rows = [picture for path in parser.parse_args().photos for picture in match(path)]
    finish(image_files.write_picture(FOLDER / "match.jpg", contact_sheet(rows, 6), {}))
    finish(image_files.write_picture(FOLDER / "lab.png", lab(), {}))
    compat.leave(0)
