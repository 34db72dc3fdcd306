"""Write files so that they appear whole and together, or not at all."""

import filecmp
import os
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from ..jobs import map_at_once
from . import ownership, stamps
from .errors import InputError, blame
from .files import check_name, discard, partial_file, patiently


class Transaction:
    """Files are written under hidden names, and get their own when the outermost `with` ends.

    With a job, they are stamped. Without `overwrite`, they replace only that job's intact files,
    whatever has come into the folder since the work began. `job` may change between files.
    """

    def __init__(self, job: str = "", overwrite: bool = True) -> None:
        self.job, self.overwrite = job, overwrite
        self._partials: dict[Path, Path] = {}
        self._jobs: dict[Path, str] = {}
        self._depth = 0

    @property
    def stamp(self) -> str:
        """Writers put this near the start of their files."""
        return stamps.blank(self.job) if self.job else ""

    def add(self, path: Path) -> Path:
        """The name under which to write that file for now."""
        with blame(path):
            check_name(path)
            partial = self._partials[path] = partial_file(path)
            self._jobs[path] = self.job
            partial.touch(exist_ok=False)
        return partial

    def write(self, path: Path, content: str | bytes) -> None:
        with self:
            partial = self.add(path)
            with blame(path):
                partial.write_bytes(content.encode() if isinstance(content, str) else content)

    def __enter__(self) -> Self:
        self._depth += 1
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        self._depth -= 1
        if self._depth:
            return
        try:
            if error_type is None:
                self._commit()
        finally:
            self._jobs.clear()
            while self._partials:
                discard(self._partials.popitem()[1])

    def _commit(self) -> None:
        map_at_once(self._seal, [path for path, job in self._jobs.items() if job], None)
        backups = []
        with ExitStack() as rollback:
            for number, (path, partial) in enumerate(self._partials.items(), 1):
                with blame(path):
                    if _create(partial, path):
                        rollback.callback(discard, path)
                    elif self._must_replace(partial, path):
                        if number < len(self._partials):  # Nothing can fail after the last.
                            backups.append(backup := partial_file(path))
                            _move(path, backup)
                            rollback.callback(_move, backup, path)
                        _move(partial, path)
            rollback.pop_all()
        for backup in backups:
            discard(backup)

    def _seal(self, path: Path) -> None:
        with blame(path):
            patiently(lambda: stamps.seal(self._partials[path], self._jobs[path]))

    def _must_replace(self, partial: Path, path: Path) -> bool:
        if path.is_dir():
            raise InputError("a folder has this name")
        if patiently(lambda: filecmp.cmp(partial, path, shallow=False)):
            return False
        if not self.overwrite:
            ownership.require_own(self._jobs[path], path)
        return True


def _create(partial: Path, path: Path) -> bool:
    """Give the file its name unless that is taken, in one step that no other process can split."""
    try:
        if os.name == "nt":  # There, renaming never replaces.
            patiently(lambda: partial.rename(path))
        else:
            path.hardlink_to(partial)
    except FileExistsError:
        return False
    except OSError:  # FAT drives and some network shares have no hard links.
        if path.exists():
            return False
        partial.rename(path)
    return True


def _move(source: Path, target: Path) -> None:
    try:
        patiently(lambda: source.replace(target))
    except PermissionError:
        raise InputError("it is open in another program, or protected") from None
