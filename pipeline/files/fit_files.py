"""Write a fit as the types of file that their names ask for."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from ...evo_core.catalog.output import Output
from ...evo_core.formats import genome_file
from ...evo_core.jobs import Job, stage
from ...evo_core.kinds.shapes import svg
from ...evo_core.kinds.shapes.genome import Shapes
from ...evo_core.support.errors import InputError
from ...evo_core.support.stamps import signature_of
from ...evo_core.support.transaction import Transaction
from . import exports, image_files
from .exports import ModelWriter

SUFFIXES = (*image_files.SUFFIXES, ".svg", ".json", ".glb")


@dataclass(frozen=True)
class FitFile:
    path: Path
    # With frames, a picture is a numbered sequence, and an SVG is animated.
    frames: int | None = None

    def __post_init__(self) -> None:
        if self.suffix not in SUFFIXES:
            raise InputError(f"{self.path}: the name must end in one of {', '.join(SUFFIXES)}")

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def can_build_up(self) -> bool:
        return self.suffix not in (".json", ".glb")

    def paths(self) -> list[Path]:
        if not self.frames or self.suffix not in image_files.SUFFIXES:
            return [self.path]
        return [self.path.with_stem(f"{self.path.stem}_{n + 1:04}") for n in range(self.frames)]

    def run(
        self,
        genome: Shapes,
        size: tuple[int, int],
        overwrite: bool,
        inputs: Collection[Path],
        write_model: ModelWriter,
    ) -> Job[None]:
        """Write it as a job of its own."""
        signature = signature_of("export_fit", genome_file.dumps(genome), size, self.frames)
        transaction = Transaction(signature, overwrite, inputs)
        transaction.claim(self.paths())
        return self.write(genome, size, transaction, write_model)

    def write(
        self,
        genome: Shapes,
        size: tuple[int, int],
        transaction: Transaction,
        write_model: ModelWriter,
        threads: int | None = None,
    ) -> Job[None]:
        if self.suffix == ".svg":
            transaction.write(self.path, svg.write(genome, size, self.frames, transaction.stamp))
        elif self.suffix == ".json":
            transaction.write(self.path, genome_file.dumps(genome, job=transaction.stamp) + "\n")
        elif self.suffix == ".glb":
            yield from write_model(genome, self.path, Output(size), transaction, threads)
        else:
            paths = self.paths()
            with transaction:
                for at, path in enumerate(paths):
                    shown = genome.build_up(at + 1, len(paths))
                    picture = exports.write_picture(shown, path, size, None, threads, transaction)
                    yield from stage(picture, at / len(paths), (at + 1) / len(paths))
