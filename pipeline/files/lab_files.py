"""Run an experiment, and write its history and its pictures."""

from collections.abc import Collection
from pathlib import Path

import numpy as np

from ...evo_core.jobs import Job, stage
from ...evo_core.lab import pictures
from ...evo_core.lab.experiment import Experiment
from ...evo_core.support.stamps import signature_of
from ...evo_core.support.transaction import Transaction
from . import bundled, reports


def write(
    experiment: Experiment,
    until: int,
    folder: Path,
    make_canvas: reports.CanvasMaker,
    overwrite: bool,
    inputs: Collection[Path] = (),
) -> Job[str]:
    scenario, values = experiment.setup
    signature = signature_of("lab", scenario, {**values, "TimeLimit": until})
    transaction = Transaction(signature, overwrite, inputs)
    others = [name for name in pictures.painters(experiment) if name not in ("scores", "genes")]
    bundled.open_image_io()
    missing = reports.claim(
        folder, [reports.CURVES, *(f"{name}.png" for name in others)], transaction
    )
    yield from stage(experiment.run(until), 0, 0.95)

    drawn = {}
    for name, paint in pictures.painters(experiment).items():
        width, height = (640, 680) if name == "maze" else (reports.WIDTH, reports.HEIGHT)
        drawn[name] = paint(make_canvas(width, height, reports.TEXT_SIZE))
        yield 0.95
    files = {f"{name}.png": drawn[name] for name in others}
    files[reports.CURVES] = np.vstack([drawn["scores"], drawn["genes"]])
    writing = reports.write(
        folder, experiment.columns, experiment.history, files, missing, transaction
    )
    yield from stage(writing, 0.95, 1)
    return f"{experiment.summary()}. The history is in {folder}"
