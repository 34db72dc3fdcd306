"""A run's `history.csv` and its charts, as files."""

import csv
import io
import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from ..evo_core.arrays import Floats
from ..evo_core.formats import ownership, png_text
from ..evo_core.formats.files import write_text
from ..evo_core.jobs import Job, stage
from . import image_files

HISTORY, CURVES = "history.csv", "curves.png"
WIDTH, HEIGHT, TEXT_SIZE = 880, 440, 16


def still_to_write(
    folder: Path, pictures: Iterable[str], job: str, overwrite: bool, inputs: Collection[Path] = ()
) -> set[Path]:
    """A table has no place for the job's id, so it counts as the job's if the curves are."""
    paths = [folder / name for name in pictures]
    if overwrite or not (
        ownership.written_by(job, folder / CURVES) and (folder / HISTORY).exists()
    ):
        paths.append(folder / HISTORY)
    return ownership.still_to_write(paths, job, overwrite, inputs)


def write(
    folder: Path,
    columns: Sequence[str],
    rows: Sequence[Sequence[float]],
    pictures: Mapping[str, Floats],
    only: Collection[Path],
    job: str,
) -> Job[None]:
    for name, picture in pictures.items():
        if folder / name in only:
            writing = image_files.write_picture(folder / name, picture, {png_text.JOB_KEY: job})
            yield from stage(writing, 0, 0)
    if folder / HISTORY in only:
        text = io.StringIO()
        table = csv.writer(text, lineterminator="\n")
        table.writerow(columns)
        for first in range(0, len(rows), 2000):
            table.writerows(map(_cell, row) for row in rows[first : first + 2000])
            yield first / len(rows)
        write_text(folder / HISTORY, text.getvalue())


def _cell(value: float) -> str:
    return "" if math.isnan(value) else f"{round(value, 5):.15g}"
