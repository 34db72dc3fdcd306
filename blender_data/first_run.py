"""Compile the kernels in another process the first time ever, so that the window stays alive."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import bpy

from ..evo_core import cache
from .preferences import ADDON

_process: subprocess.Popen[bytes] | None = None
_done = False


def is_compiling() -> bool:
    return _process is not None and _process.poll() is None and not _marker().exists()


def is_done() -> bool:
    """Start compiling if that is still needed. If it fails, numba compiles on first use instead."""
    global _process, _done
    if not _done and _process is None and not bpy.app.background and not _marker().exists():
        with suppress(OSError):
            _process = start()
    _done = not is_compiling()
    return _done


def start() -> subprocess.Popen[bytes]:
    script = Path(__file__).with_name("compile_kernels.py")
    # The child must find the wheels that Blender unpacked, and fill the same cache.
    paths = {"PYTHONPATH": os.pathsep.join(sys.path), cache.VARIABLE: str(cache.home())}
    return subprocess.Popen(
        [sys.executable, "-P", str(script), ADDON, str(_marker())],
        env=os.environ | paths,
        stdin=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _marker() -> Path:
    return cache.kernel_folder() / "ready"


def stop() -> None:
    global _process
    if _process is not None:
        _process.kill()
        _process.wait()
        _process = None
