"""The lab's runs in the panel.

A scene stores only the settings and the year. They decide the whole run, so after undo or reopening
it is simply run again to that year.
"""

import time
from pathlib import Path
from threading import Event

import bpy

from ...evo_core.jobs import Job, stage
from ...evo_core.lab import pictures
from ...evo_core.lab.experiment import Experiment
from ...evo_core.lab.parameters import MAX_YEARS
from ...evo_core.lab.presets import Setup
from ...evo_core.support.errors import InputError
from ...pipeline.files import lab_files
from .. import lettering, scenes
from . import figures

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
    return lab_files.write(
        _resumed(lab.setup(), lab.year), lab.year, folder, lettering.canvas, overwrite
    )
