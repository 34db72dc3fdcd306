"""A process that does a batch's tasks, one to a line, for as long as its input stays open.

Threads cannot share the work out: screening holds Python's lock, and bpy needs a main thread.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Protocol

from ...evo_core.support.errors import EXPECTED, InputError, described
from .. import launch

if TYPE_CHECKING:
    from ..files.exports import ModelWriter

# Blender writes to the same stream.
_PREFIX = "evoloom worker:"


class Host(Protocol):
    """A module that lends batches Blender's exporter. Its `main` calls `serve`."""

    __name__: str

    @property
    def write_model(self) -> "ModelWriter": ...


class Worker:
    """Importing this needs no bpy, so any thread of any process may own one."""

    def __init__(self, host: str, blender: str = "") -> None:
        # An empty user folder keeps the child clear of the artist's settings and extensions.
        self._user_folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._process = launch.start(
            host,
            blender=blender,
            variables={
                "BLENDER_USER_RESOURCES": self._user_folder.name,
                "OPENBLAS_NUM_THREADS": "1",
            },
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="latin-1",
        )

    def ask(self, **request: Any) -> None:
        """Takes a batch's `options`, or a `task` and `threads`. Raises EOFError if it has died."""
        assert self._process.stdin and self._process.stdout
        with suppress(OSError, ValueError):
            print(json.dumps(request), file=self._process.stdin, flush=True)
        for line in self._process.stdout:
            if _PREFIX in line:
                if problem := json.loads(line.partition(_PREFIX)[2]):
                    raise InputError(problem)
                return
        raise EOFError("a worker process ended")

    def close(self) -> None:
        self._process.kill()
        assert self._process.stdin
        with suppress(OSError):  # On Windows, the pipe to a dead process cannot be flushed.
            self._process.stdin.close()
        self._process.wait()
        self._user_folder.cleanup()


def serve(write_model: "ModelWriter") -> None:
    from .batch import Batch, Task

    # Ctrl+C reaches every process of a terminal. The batch answers it, and ends its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for request in map(json.loads, sys.stdin):
        problem = None
        try:
            if "options" in request:
                batch = Batch.from_options(request["options"])
                batch.genome(0)  # Load the kernels first, so that no task waits for that.
            else:
                batch.do(Task(*request["task"]), write_model, request["threads"])
        except EXPECTED as error:
            problem = described(error)
        with suppress(BrokenPipeError):
            print(_PREFIX + json.dumps(problem), flush=True)
    os._exit(0)
