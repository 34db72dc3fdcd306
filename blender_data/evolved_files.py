"""Run a search, and write its best as a batch's items are written."""

import json
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from ..evo_core import VERSION, rendering
from ..evo_core.evolution import charts
from ..evo_core.evolution.search import Row, Search
from ..evo_core.formats import genome_file, ownership, png_text
from ..evo_core.formats.files import prepare_folder, write_text
from ..evo_core.jobs import Job, finish, map_in_steps, stage, thread_count
from ..evo_core.kinds import KINDS
from ..evo_core.kinds.base import Genome
from . import batches, image_files, lettering, reports
from .exports import Output

_SHEET, _MANIFEST = "sheet.png", "manifest.json"
_SHEET_CELL = 256


def run(
    search: Search,
    generations: int,
    goal: Mapping[str, object],
    output: Output,
    folder: Path,
    threads: int | None = None,
    overwrite: bool = False,
    inputs: Collection[Path] = (),
) -> Job[None]:
    """`goal` describes the objective, for the manifest and the job's id."""
    options = {**goal, "generations": generations} | _batch_options(search, output, folder)
    job = ownership.job_id("evolve", search.count, options)

    def paths(index: int, genome: Genome) -> list[Path]:
        stem = f"{index:04}"
        return [folder / f"{stem}{genome_file.GENOME_SUFFIX}", *output.paths(genome, folder, stem)]

    def still_to_write(genomes: Sequence[Genome]) -> set[Path]:
        files = [path for item in enumerate(genomes) for path in paths(*item)]
        files += [folder / _SHEET, folder / _MANIFEST]
        missing = ownership.still_to_write(files, job, overwrite, inputs)
        return missing | reports.still_to_write(folder, [reports.CURVES], job, overwrite, inputs)

    image_files.open_image_io()
    still_to_write([search.start[0]] * search.count)  # Refuse now, and not after the search.
    prepare_folder(folder)
    yield from stage(search.run(generations, threads), 0, 0.85)
    best, missing = search.best, still_to_write(search.best)

    at_once = 1 if KINDS[search.kind_name].has_model else thread_count(threads)  # Models need bpy.
    threads_each = max(thread_count(threads) // min(len(best), at_once), 1)

    def write_item(index: int) -> None:
        genome, genome_path = best[index], paths(index, best[index])[0]
        finish(output.write(genome, folder, f"{index:04}", missing, job, threads_each))
        if genome_path in missing:
            write_text(genome_path, genome_file.dumps(genome, job=job) + "\n")

    yield from stage(map_in_steps(write_item, range(len(best)), at_once, 1.0), 0.85, 0.98)
    canvas = lettering.canvas(reports.WIDTH, reports.HEIGHT, reports.TEXT_SIZE)
    curves = {reports.CURVES: charts.draw(canvas, search.chart(generations))}
    yield from stage(reports.write(folder, Row._fields, search.history, curves, missing, job), 1, 1)
    _write_sheet(best, output, folder / _SHEET, job, threads)
    document = {"job": job, "version": VERSION, "count": len(best), "sheets": [_SHEET]}
    document["items"] = [[path.name for path in paths(*item)] for item in enumerate(best)]
    document["fitness"] = [round(1 / (1 + trial.cost), 5) for trial in search.hall.trials]
    write_text(folder / _MANIFEST, json.dumps(document | {"options": options}, indent=1) + "\n")


def _batch_options(search: Search, output: Output, folder: Path) -> dict[str, object]:
    """The kind, the start, the steering and the output, as a batch's manifest gives them."""
    start = tuple(search.start)
    return batches.Batch(
        search.kind_name, start, search.steering, search.seed, output, folder
    ).options


def _write_sheet(
    genomes: Sequence[Genome], output: Output, path: Path, job: str, threads: int | None
) -> None:
    shrink = min(_SHEET_CELL / max(output.size), 1)
    width, height = (max(round(side * shrink), 1) for side in output.size)
    sheet = rendering.contact_sheet(rendering.thumbnails(genomes, (width, height), threads))
    finish(image_files.write_picture(path, sheet, {png_text.JOB_KEY: job}))
