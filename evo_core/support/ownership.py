"""Never replace a file unasked, unless it is just as the same job wrote it."""

import hashlib
import json
from collections.abc import Collection, Iterable
from pathlib import Path

from .. import VERSION
from . import stamps
from .errors import InputError, blame
from .files import check_name


def job_id(*description: object) -> str:
    text = json.dumps([VERSION, *description], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def require_own(job: str, path: Path) -> None:
    if not stamps.names(job, path):
        raise InputError("exists and is not from this job; use another folder, or overwrite")
    if not stamps.is_intact(job, path):
        raise InputError("was changed after Evoloom wrote it; use another folder, or overwrite")


def still_to_write(
    paths: Iterable[Path], job: str, overwrite: bool, inputs: Collection[Path] = ()
) -> set[Path]:
    """Refuse if any of the paths holds an input or, unless asked, somebody else's work."""
    missing = set()
    for path in paths:
        with blame(path):
            check_name(path)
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
            else:
                require_own(job, path)
    return missing
