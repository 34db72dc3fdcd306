"""Paths as artists type them in Blender."""

from pathlib import Path

import bpy

from ..evo_core.errors import InputError


def suggested_name(scene: bpy.types.Scene) -> str:
    from . import editing

    return f"{scene.evoloom.kind}_{editing.current(scene).grid.active_key[:6]}"


def resolve(text: str, folder: Path | None = None) -> Path:
    """`//` starts at the .blend file. A bare name is taken to be in `folder`."""
    if not text.strip():
        raise InputError("choose a file or folder first")
    if text.startswith("//") and not bpy.data.filepath:
        raise InputError(f"{text}: save the .blend file first, or give a full path")
    path = Path(bpy.path.abspath(text))
    return folder / path if folder and text == path.name else path.absolute()
