"""Where compiled kernels are kept between runs."""

import hashlib
import os
import sys
from functools import cache
from pathlib import Path

VARIABLE = "EVOLOOM_CACHE"
_KERNEL_FOLDERS = ("field", "geometry", "fitting", "evolution", "lab")

_home: str | None = None


def set_home(folder: str) -> None:
    """Choose the default place. Call it before the first kernel is imported."""
    global _home
    _home = folder


def home() -> Path:
    return Path(os.environ.get(VARIABLE) or _home or Path.home() / ".cache" / "evoloom")


def kernel_folder() -> Path:
    return home() / _build_name()


@cache
def _build_name() -> str:
    # numba's own cache breaks under a second package name, and misses a change in a callee's file.
    sources = sorted(
        path for folder in _KERNEL_FOLDERS for path in Path(__file__).parent.glob(f"{folder}/*.py")
    )
    stamps = [(str(path), path.stat().st_mtime_ns) for path in sources]
    return hashlib.sha256(repr((__package__, sys.version, stamps)).encode()).hexdigest()[:16]
