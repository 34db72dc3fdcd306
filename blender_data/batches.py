"""Batches. Item k depends on the job and k alone, so runs can be split, stopped and repeated."""

import json
from collections.abc import Collection
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ..evo_core import VERSION, rendering
from ..evo_core.evolution import breeding
from ..evo_core.formats import genome_file, ownership, png_text
from ..evo_core.formats.files import prepare_folder, write_text
from ..evo_core.jobs import Job, finish, map_in_steps, stage, thread_count
from ..evo_core.kinds import KINDS
from ..evo_core.kinds.base import Genome
from ..evo_core.steering import Steering
from . import exports, image_files

_SHEET_ITEMS = 60
_SHEET_CELL = 256


@dataclass(frozen=True)
class Batch:
    kind: str
    parents: tuple[Genome, ...]
    steering: Steering
    seed: int
    output: exports.Output
    folder: Path

    @cached_property
    def options(self) -> dict[str, Any]:
        steering = {
            name: sorted(value) if isinstance(value, frozenset) else value
            for name, value in asdict(self.steering).items()
        }
        parents = [json.loads(genome_file.dumps(parent)) for parent in self.parents]
        output = asdict(self.output)
        return {"kind": self.kind, "seed": self.seed, **output, **steering, "parents": parents}

    @cached_property
    def job(self) -> str:
        return ownership.job_id("batch", self.options)

    def genome(self, index: int) -> Genome:
        rng = np.random.default_rng([self.seed, index])
        if self.parents:
            return breeding.breed(self.parents, 1, rng, self.steering)[0]
        return breeding.draw(self.kind, 1, rng, self.steering)[0]

    @cached_property
    def _example(self) -> Genome:
        """All items of a batch have the same files."""
        return self.genome(0)

    def paths(self, index: int) -> list[Path]:
        """The genome file comes first."""
        stem = f"{index:04}"
        pictures = self.output.paths(self._example, self.folder, stem)
        return [self.folder / f"{stem}{genome_file.GENOME_SUFFIX}", *pictures]

    def write_item(self, index: int, only: Collection[Path], threads: int) -> None:
        genome, genome_path = self.genome(index), self.paths(index)[0]
        finish(self.output.write(genome, self.folder, f"{index:04}", only, self.job, threads))
        if genome_path in only:
            write_text(genome_path, genome_file.dumps(genome, job=self.job) + "\n")


def run(
    batch: Batch,
    count: int,
    shard: tuple[int, int] = (1, 1),
    threads: int | None = None,
    overwrite: bool = False,
    inputs: Collection[Path] = (),
) -> Job[int]:
    """Write this shard's missing items, and return how many those were."""
    pages = [range(at, min(at + _SHEET_ITEMS, count)) for at in range(0, count, _SHEET_ITEMS)]
    names = ["sheet.png", *(f"sheet_{page + 1}.png" for page in range(1, len(pages)))]
    sheets, manifest = [batch.folder / name for name in names], batch.folder / "manifest.json"
    image_files.open_image_io()
    work = []
    for index in range(shard[0] - 1, count, shard[1]):
        if missing := ownership.still_to_write(batch.paths(index), batch.job, overwrite, inputs):
            work.append((index, missing))
    ownership.still_to_write([*sheets, manifest], batch.job, overwrite, inputs)
    prepare_folder(batch.folder)

    at_once = 1 if KINDS[batch.kind].has_model else thread_count(threads)  # Models need bpy.
    threads_each = max(thread_count(threads) // max(min(len(work), at_once), 1), 1)
    items = map_in_steps(lambda item: batch.write_item(*item, threads_each), work, at_once, 1.0)
    yield from stage(items, 0, 0.95)

    everything = (path for index in range(count) for path in batch.paths(index))
    if all(ownership.written_by(batch.job, path) for path in everything):
        for page, path in zip(pages, sheets, strict=True):
            _write_sheet(batch, page, path, threads)
            yield 0.95 + 0.05 * page.stop / count
        document = {"job": batch.job, "version": VERSION, "count": count, "sheets": names}
        document["items"] = [[path.name for path in batch.paths(index)] for index in range(count)]
        write_text(manifest, json.dumps(document | {"options": batch.options}, indent=1) + "\n")
    return len(work)


def _write_sheet(batch: Batch, page: range, path: Path, threads: int | None) -> None:
    width, height = batch.output.size
    shrink = min(_SHEET_CELL / max(width, height), 1)
    cell = max(round(width * shrink), 1), max(round(height * shrink), 1)
    genomes = [genome_file.load(batch.paths(index)[0]) for index in page]
    sheet = rendering.contact_sheet(rendering.thumbnails(genomes, cell, threads))
    finish(image_files.write_picture(path, sheet, {png_text.JOB_KEY: batch.job}))
