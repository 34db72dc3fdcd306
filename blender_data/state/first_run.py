"""Compile the kernels in another process the first time ever, so that the window stays alive."""

import subprocess
from contextlib import suppress
from pathlib import Path

import bpy

from ...evo_core.support import cache
from ...pipeline import launch

_process: subprocess.Popen[bytes] | None = None
_done = False


def is_running() -> bool:
    """It goes on after the grid's kernels, to those of the longer jobs."""
    return _process is not None and _process.poll() is None


def is_compiling() -> bool:
    return is_running() and not _marker().exists()


def is_done() -> bool:
    """Start compiling if that is still needed. If it fails, numba compiles on first use instead."""
    global _process, _done
    if not _done and _process is None and not bpy.app.background and not _marker().exists():
        with suppress(OSError):
            _process = start()
    _done = not is_compiling()
    return _done


def start() -> subprocess.Popen[bytes]:
    return launch.start("warm_up", str(_marker()), stdin=subprocess.DEVNULL)


def _marker() -> Path:
    return cache.kernel_folder() / "ready"


def stop() -> None:
    global _process
    if _process is not None:
        _process.kill()
        _process.wait()
        _process = None
