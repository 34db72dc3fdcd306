"""Never replace a file that another job wrote. Every file of a job carries the job's id."""

import json
from collections.abc import Collection, Iterable
from pathlib import Path

from .. import VERSION
from ..errors import InputError, blame
from . import genome_file, png_text


def job_id(*description: object) -> str:
    return genome_file.digest(json.dumps([VERSION, *description], sort_keys=True))


def written_by(job: str, path: Path) -> bool:
    try:
        if path.suffix == ".png":
            return png_text.read_text(path, png_text.JOB_KEY) == job.encode()
        with path.open("rb") as file:  # JSON and EXR files have it near their start.
            return job.encode() in file.read(2048)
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
                    "exists and is not from this job; use another folder, or overwrite"
                )
    return missing
