"""Write files whole or not at all."""

import hashlib
import os
import secrets
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..errors import InputError, blame

PathLike = str | os.PathLike[str]


def prepare_folder(folder: Path) -> None:
    """Make sure that files can be written there, before any long work starts."""
    with blame(folder):
        if folder.is_file():
            raise InputError("this is a file, not a folder")
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder):
            pass


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a temporary name to write to, and rename it to `path` if all goes well."""
    temporary = path.with_name(f".{_tag(path)}.{secrets.token_hex(4)}.part")
    try:
        temporary.touch(exist_ok=False)
        yield temporary
        temporary.replace(path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None
    finally:
        with suppress(OSError):
            temporary.unlink()


def _tag(path: Path) -> str:
    """The name itself could be too long to add to."""
    return hashlib.sha256(os.fsencode(path.name)).hexdigest()[:12]


def remove_partial_files(folder: Path, of: Iterable[Path]) -> None:
    """What a process left behind when it was killed while writing one of these files."""
    found: dict[str, list[Path]] = {}
    with blame(folder), os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.startswith(".") and entry.name.endswith(".part"):
                found.setdefault(entry.name.split(".")[1], []).append(Path(entry.path))
        for path in of if found else ():
            for partial in found.get(_tag(path), ()):
                partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(text.encode())
