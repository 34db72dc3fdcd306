"""The libraries inside Blender, imported without bpy where that is possible."""

import sys
from functools import cache
from importlib import import_module, machinery, util
from pathlib import Path
from typing import Any

from ..evo_core.errors import InputError


def open_image_io() -> Any:
    return load("OpenImageIO", "python3-openimageio")


def open_color_io() -> Any:
    return load("PyOpenColorIO", "python3-pyopencolorio")


@cache
def load(name: str, system_package: str) -> Any:
    """Call it on the main thread first."""
    if name not in sys.modules and not _load_without_bpy(name):
        import bpy

        bpy.utils.expose_bundled_modules()
    try:
        return import_module(name)
    except ImportError:
        raise InputError(
            f"this Blender was built without the Python module {name}; install that "
            f"({system_package}), or use Blender from blender.org"
        ) from None


def _load_without_bpy(name: str) -> bool:
    """Importing bpy takes half a second, which is most of a short command."""
    package = (
        util.find_spec("bpy") if sys.platform == "linux" and "bpy" not in sys.modules else None
    )
    if package is None or package.origin is None:
        return False
    bundled = Path(package.origin).parent.glob("*/python/lib/*/site-packages")
    spec = machinery.PathFinder.find_spec(name, list(map(str, bundled)))
    if spec is None or spec.loader is None:
        return False
    sys.modules[name] = util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[name])
    return True
