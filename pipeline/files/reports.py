"""A run's `history.csv` and its charts, as files."""

import csv
import hashlib
import io
import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path

from ...evo_core.evolution.charts import Canvas
from ...evo_core.jobs import Job, stage
from ...evo_core.support import png_text, stamps
from ...evo_core.support.arrays import Floats
from ...evo_core.support.transaction import Transaction
from . import image_files

HISTORY, CURVES = "history.csv", "curves.png"
WIDTH, HEIGHT, TEXT_SIZE = 880, 440, 16
# A table has no place for a stamp, so the picture of its curves holds its checksum.
_HISTORY_KEY = "evoloom_history"


# Takes a width, a height and the size of text. Only Blender can letter a chart.
CanvasMaker = Callable[[int, int, int], Canvas]


def claim(folder: Path, pictures: Iterable[str], transaction: Transaction) -> set[Path]:
    paths = [folder / name for name in pictures]
    if transaction.overwrite or not _has_own_history(folder, transaction.signature):
        paths.append(folder / HISTORY)
    return transaction.claim(paths)


def _has_own_history(folder: Path, signature: str) -> bool:
    if not (folder / HISTORY).is_file() or not stamps.is_intact(signature, folder / CURVES):
        return False
    checksum = hashlib.sha256((folder / HISTORY).read_bytes()).hexdigest()
    return png_text.read_text(folder / CURVES, _HISTORY_KEY) == checksum.encode()


def write(
    folder: Path,
    columns: Sequence[str],
    rows: Sequence[Sequence[float]],
    pictures: Mapping[str, Floats],
    only: Collection[Path],
    transaction: Transaction,
) -> Job[None]:
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    table.writerow(columns)
    for first in range(0, len(rows), 2000):
        table.writerows(map(_cell, row) for row in rows[first : first + 2000])
        yield first / len(rows)
    history = text.getvalue().encode()
    notes = {_HISTORY_KEY: hashlib.sha256(history).hexdigest()}
    with transaction:
        for name, picture in pictures.items():
            if folder / name in only:
                writing = image_files.write_picture(
                    folder / name, picture, notes, None, transaction
                )
                yield from stage(writing, 1, 1)
        if folder / HISTORY in only:
            transaction.write(folder / HISTORY, history)


def _cell(value: float) -> str:
    return "" if math.isnan(value) else f"{round(value, 5):.15g}"
