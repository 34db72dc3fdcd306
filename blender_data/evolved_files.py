"""Run a search, and write its best as a batch's items are written."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from ..evo_core.evolution import charts
from ..evo_core.evolution.search import Row, Search
from ..evo_core.formats import ownership
from ..evo_core.formats.files import prepare_folder
from ..evo_core.formats.transaction import Transaction
from ..evo_core.jobs import Job, stage
from ..evo_core.kinds.base import Genome
from . import batches, bundled, lettering, reports
from .exports import Output
from .item_files import ItemFolder


def run(
    search: Search,
    generations: int,
    goal: Mapping[str, object],
    output: Output,
    path: Path,
    threads: int | None = None,
    overwrite: bool = False,
    inputs: Collection[Path] = (),
) -> Job[None]:
    """`goal` describes the objective, for the manifest and the job's id."""
    options = {**goal, "generations": generations} | _batch_options(search, output)
    job = ownership.job_id("evolve", search.count, options)
    folder = ItemFolder(path, output, Transaction(job, overwrite))

    def still_to_write(genomes: Sequence[Genome]) -> set[Path]:
        files = [file for item in enumerate(genomes) for file in folder.paths(*item)]
        files += [folder.sheet(), folder.manifest]
        missing = ownership.still_to_write(files, job, overwrite, inputs)
        return missing | reports.still_to_write(path, [reports.CURVES], job, overwrite, inputs)

    bundled.open_image_io()
    still_to_write([search.start[0]] * search.count)  # Refuse now, and not after the search.
    prepare_folder(path)
    yield from stage(search.run(generations, threads), 0, 0.85)

    best, missing = search.best, still_to_write(search.best)
    canvas = lettering.canvas(reports.WIDTH, reports.HEIGHT, reports.TEXT_SIZE)
    curves = {reports.CURVES: charts.draw(canvas, search.chart(generations))}
    fitness = [round(1 / (1 + trial.cost), 5) for trial in search.hall.trials]
    with folder.transaction as transaction:
        for index, genome in enumerate(best):
            start, end = (0.85 + 0.15 * at / len(best) for at in (index, index + 1))
            yield from stage(folder.write_item(index, genome, missing, threads), start, end)
        report = reports.write(path, Row._fields, search.history, curves, missing, transaction)
        yield from stage(report, 1, 1)
        yield from stage(folder.write_sheet(0, best, threads), 1, 1)
        items = (folder.paths(*item) for item in enumerate(best))
        folder.write_manifest(len(best), 1, items, {"fitness": fitness, "options": options})


def _batch_options(search: Search, output: Output) -> dict[str, object]:
    """The kind, the start, the steering and the output, as a batch's manifest gives them."""
    start = tuple(search.start)
    return batches.Batch(search.kind_name, start, search.steering, search.seed, output).options
