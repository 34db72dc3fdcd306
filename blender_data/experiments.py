"""The lab's runs, in the panel and as files.

A scene stores only the settings and the year. They decide the whole run, so after undo or reopening
it is simply run again to that year.
"""

import time
from collections.abc import Collection
from pathlib import Path
from threading import Event

import bpy
import numpy as np

from ..evo_core.errors import InputError
from ..evo_core.formats import ownership
from ..evo_core.formats.files import prepare_folder
from ..evo_core.formats.transaction import Transaction
from ..evo_core.jobs import Job, stage
from ..evo_core.lab import pictures
from ..evo_core.lab.experiment import Experiment
from ..evo_core.lab.parameters import MAX_YEARS
from ..evo_core.lab.presets import Setup
from . import bundled, figures, lettering, reports, scenes

_MAX_YEAR_SECONDS = 0.1
_latest: Experiment | None = None


def advance(scene: bpy.types.Scene, until: int, stop: Event) -> Job[str]:
    """Run the scene's experiment on to a year."""
    if until > MAX_YEARS:
        raise InputError(f"a run lasts at most {MAX_YEARS:,} years")
    lab = scene.evoloom.lab
    return _advance(scene.session_uid, _resumed(lab.setup(), until), until, lab.TimeLimit, stop)


def _resumed(setup: Setup, until: int) -> Experiment:
    global _latest
    if setup.year_seconds > _MAX_YEAR_SECONDS:
        raise InputError(
            "years this long would freeze the window; lower PopulationSize, or use the lab command"
        )
    if _latest is None or not _latest.setup.is_same_run(setup) or _latest.year > until:
        _latest = Experiment(setup)
    return _latest


def _advance(scene_uid: int, experiment: Experiment, until: int, end: int, stop: Event) -> Job[str]:
    def show(done: float) -> Job[None]:
        subject, painters = (experiment.setup, experiment.year), pictures.painters(experiment, end)
        return stage(figures.show("lab", subject, experiment.summary(), painters), done, done)

    yield 0.0
    shown_at = time.perf_counter()
    for done in experiment.run(until, stop.is_set):
        yield done
        if time.perf_counter() > shown_at + figures.SECONDS_APART:
            yield from show(done)
            shown_at = time.perf_counter()
    yield from show(1.0)
    lab = scenes.find(scene_uid).evoloom.lab
    if lab.setup().is_same_run(experiment.setup):  # Or it was changed meanwhile, and starts afresh.
        lab.year = experiment.year
    return experiment.summary()


def save(scene: bpy.types.Scene, folder: Path, overwrite: bool) -> Job[str]:
    """Write the scene's run as far as it has come."""
    lab = scene.evoloom.lab
    return write(_resumed(lab.setup(), lab.year), lab.year, folder, overwrite)


def write(
    experiment: Experiment, until: int, folder: Path, overwrite: bool, inputs: Collection[Path] = ()
) -> Job[str]:
    """Run to a year, and write the history and the pictures."""
    scenario, values = experiment.setup
    job = ownership.job_id("lab", scenario, {**values, "TimeLimit": until})
    others = [name for name in pictures.painters(experiment) if name not in ("scores", "genes")]
    names = [reports.CURVES, *(f"{name}.png" for name in others)]
    bundled.open_image_io()
    missing = reports.still_to_write(folder, names, job, overwrite, inputs)
    prepare_folder(folder)
    yield from stage(experiment.run(until), 0, 0.95)

    drawn = {}
    for name, paint in pictures.painters(experiment).items():
        width, height = (640, 680) if name == "maze" else (reports.WIDTH, reports.HEIGHT)
        drawn[name] = paint(lettering.canvas(width, height, reports.TEXT_SIZE))
        yield 0.95
    files = {f"{name}.png": drawn[name] for name in others}
    files[reports.CURVES] = np.vstack([drawn["scores"], drawn["genes"]])
    writing = reports.write(
        folder, experiment.columns, experiment.history, files, missing, Transaction(job, overwrite)
    )
    yield from stage(writing, 0.95, 1)
    return f"{experiment.summary()}. The history is in {folder}"
