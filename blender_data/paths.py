"""Paths as artists type them in Blender."""

from pathlib import Path

import bpy

from ..evo_core.support.errors import InputError
from ..evo_core.support.files import typed_path, unquoted


def is_relative(text: str) -> bool:
    """Whether it starts at the .blend file."""
    return unquoted(text).startswith("//")


def resolve(text: str, folder: Path | None = None) -> Path:
    """`//` starts at the .blend file, and `~` at home. A bare name is taken to be in `folder`."""
    text = unquoted(text)
    if not text.strip():
        raise InputError("choose a file or folder first")
    if is_relative(text) and not bpy.data.filepath:
        raise InputError(f"{text}: save the .blend file first, or give a full path")
    path = typed_path(bpy.path.abspath(text))
    return folder / path if folder and text == path.name else path.absolute()
