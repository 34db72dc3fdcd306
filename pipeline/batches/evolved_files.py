"""Run a search, and write its best as a batch's items are written."""

from collections.abc import Collection, Sequence
from pathlib import Path

from ...evo_core.catalog.output import Output
from ...evo_core.evolution import charts
from ...evo_core.evolution.search import Row, Search
from ...evo_core.jobs import Job, in_turn, stage
from ...evo_core.kinds.base import Genome
from ...evo_core.support.stamps import signature_of
from ...evo_core.support.transaction import Transaction
from ..files import bundled, reports
from ..files.exports import ModelWriter
from ..files.item_files import ItemFolder
from .batch import Batch


def run(
    search: Search,
    generations: int,
    goal: str,
    output: Output,
    path: Path,
    write_model: ModelWriter,
    make_canvas: reports.CanvasMaker,
    threads: int | None = None,
    overwrite: bool = False,
    inputs: Collection[Path] = (),
) -> Job[None]:
    options = {"objective": goal, **search.objective.description, "generations": generations}
    options |= _batch_options(search, output)
    transaction = Transaction(signature_of("evolve", search.count, options), overwrite, inputs)
    folder = ItemFolder(path, output, transaction)

    def claim(genomes: Sequence[Genome]) -> set[Path]:
        files = [file for item in enumerate(genomes) for file in folder.paths(*item)]
        missing = transaction.claim([*files, folder.sheet(), folder.manifest])
        return missing | reports.claim(path, [reports.CURVES], transaction)

    bundled.open_image_io()
    claim([search.start[0]] * search.count)  # Refuse now, and not after the search.
    yield from stage(search.run(generations, threads), 0, 0.85)

    best, missing = search.best, claim(search.best)
    canvas = make_canvas(reports.WIDTH, reports.HEIGHT, reports.TEXT_SIZE)
    curves = {reports.CURVES: charts.draw(canvas, search.chart(generations))}
    fitness = [round(1 / (1 + trial.cost), 5) for trial in search.archive.trials]
    with transaction:
        writing = [
            folder.write_item(*item, missing, write_model, threads) for item in enumerate(best)
        ]
        yield from stage(in_turn(writing), 0.85, 1)
        report = reports.write(path, Row._fields, search.history, curves, missing, transaction)
        yield from stage(report, 1, 1)
        yield from stage(folder.write_sheet(0, best, threads), 1, 1)
        items = (folder.paths(*item) for item in enumerate(best))
        folder.write_manifest(len(best), 1, items, {"fitness": fitness, "options": options})


def _batch_options(search: Search, output: Output) -> dict[str, object]:
    """The kind, the start, the steering and the output, as a batch's manifest gives them."""
    start = tuple(search.start)
    return Batch(search.kind_name, start, search.steering, search.seed, output).options
