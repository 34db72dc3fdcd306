"""Write one genome's files, without ever replacing a file that another job wrote."""

import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from ..evo_core import VERSION, rendering
from ..evo_core.errors import InputError, blame
from ..evo_core.formats import genome_file, png_text
from ..evo_core.formats.files import prepare_folder
from ..evo_core.jobs import Job, stage
from ..evo_core.kinds.base import Genome
from . import image_files
from .image_files import ImageFile


@dataclass(frozen=True)
class Output:
    """What is written for a genome."""

    size: tuple[int, int]
    samples: int | None = None

    def paths(self, genome: Genome, folder: Path, stem: str) -> list[Path]:
        return [folder / f"{stem}.png"]

    def write(
        self,
        genome: Genome,
        folder: Path,
        stem: str,
        only: Collection[Path],
        job: str,
        threads: int | None,
    ) -> Job[None]:
        path = folder / f"{stem}.png"
        if path in only:
            yield from write_picture(genome, path, self.size, self.samples, threads, job)


def write_picture(
    genome: Genome,
    path: Path,
    size: tuple[int, int],
    samples: int | None = None,
    threads: int | None = None,
    job: str = "",
) -> Job[None]:
    image_files.check_suffix(path)
    prepare_folder(path.parent)
    picture = yield from stage(rendering.picture_job(genome, size, samples, threads), 0, 0.6)
    file = ImageFile(path, picture, notes=notes(genome, job))
    yield from stage(image_files.write([file], threads), 0.6, 1)


def notes(genome: Genome, job: str = "") -> dict[str, str]:
    return {png_text.GENOME_KEY: genome_file.dumps(genome)} | (
        {png_text.JOB_KEY: job} if job else {}
    )


def job_id(*description: object) -> str:
    """Every file of a job carries this, which is how a rerun knows its own."""
    return genome_file.digest(json.dumps([VERSION, *description], sort_keys=True))


def written_by(job: str, path: Path) -> bool:
    try:
        if path.suffix == ".png":
            return png_text.read_text(path, png_text.JOB_KEY) == job.encode()
        with path.open("rb") as file:
            return f'"job":"{job}"'.encode() in file.read(200).replace(b" ", b"")
    except (OSError, InputError):
        return False


def still_to_write(
    paths: Iterable[Path], job: str, overwrite: bool, inputs: Collection[Path] = ()
) -> set[Path]:
    """Refuse if any of the paths holds an input or, unless asked, somebody else's file."""
    missing = set()
    for path in paths:
        with blame(path):
            if not path.exists():
                missing.add(path)
            elif path.is_dir():
                raise InputError("a folder has this name")
            elif any(path.samefile(source) for source in inputs):
                raise InputError(
                    "this is an input, and is never overwritten; choose another folder"
                )
            elif overwrite:
                missing.add(path)
            elif not written_by(job, path):
                raise InputError(
                    "exists and is not from this job; choose another folder, or --overwrite"
                )
    return missing
