"""Folders, hidden partial files, and paths as people type them."""

import glob
import hashlib
import os
import re
import secrets
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from .errors import InputError, blame

PathLike = str | os.PathLike[str]
Result = TypeVar("Result")

# Windows keeps these names for devices, whatever follows their first dot.
DEVICE_NAME = re.compile(r"(con(in\$|out\$)?|prn|aux|nul|(com|lpt)[0-9¹²³])(?= *(\.|$))", re.I)
_QUOTED = re.compile("[\"'\u2018\u201c](.*)[\"'\u2019\u201d]", re.DOTALL)
_PAUSES = (0.01, 0.03, 0.1, 0.3, 0.6) if os.name == "nt" else ()


def unquoted(text: str) -> str:
    """Windows's Copy as Path, and a file dragged to a terminal, come with quotes."""
    found = _QUOTED.fullmatch(text.strip())
    return found[1] if found else text


def typed_path(given: PathLike) -> Path:
    """Text may be in quotes, and may start at the home folder with `~`."""
    if not isinstance(given, str):
        return Path(given)
    path = Path(unquoted(given))
    return path.expanduser() if path.parts[:1] == ("~",) else path


def matching(pattern: Path) -> list[Path]:
    """The files that a name with `*` or `?` stands for. Windows's shells leave this to us."""
    if os.path.lexists(pattern) or not {"*", "?"} & set(str(pattern)):
        return [pattern]
    found = sorted(glob.glob(str(pattern).replace("[", "[[]")))  # noqa: PTH207
    if not found:
        raise InputError(f"no file matches {pattern}")
    return [Path(each) for each in found]


def check_name(path: Path) -> None:
    if os.name == "nt" and any(map(DEVICE_NAME.match, path.parts)):
        raise InputError("Windows keeps this name for a device; choose another")


def prepare_folder(folder: Path) -> None:
    """Make sure that files can be written there, before any long work starts."""
    with blame(folder):
        check_name(folder)
        if folder.is_file():
            raise InputError("this is a file, not a folder")
        folder.mkdir(parents=True, exist_ok=True)
        # Without permission, tempfile would try two billion names on Windows.
        trial = partial_file(folder / "trial")
        trial.touch(exist_ok=False)
        discard(trial)


def partial_file(path: Path) -> Path:
    """A new hidden name beside `path`. A file made there inherits the folder's permissions."""
    return path.with_name(f".{_tag(path)}.{secrets.token_hex(4)}.part")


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
            with suppress(OSError):  # Another shard has it open, and will remove it.
                partial.unlink()


def discard(path: Path) -> None:
    with suppress(OSError):
        patiently(path.unlink)


def patiently(action: Callable[[], Result]) -> Result:
    """On Windows, another shard or a virus scanner may hold a file for a moment."""
    for pause in _PAUSES:
        try:
            return action()
        except PermissionError:
            time.sleep(pause)
    return action()
