"""Run one of the add-on's modules in another process. This file is also that process's script."""

import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

_ADDON = str(__package__).rpartition(".")[0]
_NEEDED = ("numba", "llvmlite", "numpy")


def start(
    module: str,
    *arguments: str,
    blender: str = "",
    variables: dict[str, str] | None = None,
    **options: Any,
) -> "subprocess.Popen[Any]":
    """Calls `main` in the module of this full name.

    With the path of Blender's program, it runs inside that.
    """
    from ..evo_core.support import cache

    program = [sys.executable, "-P", __file__]
    if blender:
        program = [blender, "-b", "--factory-startup", "--python-use-system-env", "-P", __file__]
    # The child must find the wheels that Blender unpacked, and fill the same cache.
    folders = (each for each in sys.path if any(Path(each, name).is_dir() for name in _NEEDED))
    paths = {"PYTHONPATH": os.pathsep.join(folders), cache.VARIABLE: str(cache.home())}
    return subprocess.Popen(
        [*program, "--", _ADDON, module, *arguments],
        env=os.environ | paths | (variables or {}),
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        **options,
    )


def _run(addon: str, module: str, *arguments: str) -> None:
    # Cached code is tied to the package's name, which inside Blender is not its folder's.
    parts = addon.split(".")
    for length in range(1, len(parts) + 1):
        name = ".".join(parts[:length])
        sys.modules.setdefault(name, ModuleType(name))
    sys.modules[addon].__path__ = [str(Path(__file__).parents[1])]
    import_module(module).main(*arguments)


if __name__ == "__main__":
    _run(*sys.argv[sys.argv.index("--") + 1 :])
