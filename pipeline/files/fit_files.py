"""Write a fit as the type of file that its name asks for. Only GLB imports bpy, which is slow."""

from dataclasses import dataclass
from pathlib import Path

from ...evo_core.formats import genome_file
from ...evo_core.jobs import Job, stage
from ...evo_core.kinds.shapes import svg
from ...evo_core.kinds.shapes.genome import Shapes
from ...evo_core.support.errors import InputError
from ...evo_core.support.files import prepare_folder
from ...evo_core.support.transaction import Transaction
from . import exports, image_files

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

    def write(
        self,
        genome: Shapes,
        size: tuple[int, int],
        transaction: Transaction,
        threads: int | None = None,
    ) -> Job[None]:
        prepare_folder(self.path.parent)
        if self.suffix == ".svg":
            transaction.write(self.path, svg.write(genome, size, self.frames, transaction.stamp))
        elif self.suffix == ".json":
            transaction.write(self.path, genome_file.dumps(genome, job=transaction.stamp) + "\n")
        elif self.suffix == ".glb":
            from ...blender_data.actions import fit_layers

            yield from fit_layers.write_glb(genome, self.path, transaction)
        else:
            paths = self.paths()
            with transaction:
                for at, path in enumerate(paths):
                    shown = genome.build_up(at + 1, len(paths))
                    picture = exports.write_picture(shown, path, size, None, threads, transaction)
                    yield from stage(picture, at / len(paths), (at + 1) / len(paths))
