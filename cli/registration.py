"""Offer the command line to Blender's `--command`."""

import bpy

from . import main

_handles: list[object] = []


def register() -> None:
    _handles.append(bpy.utils.register_cli_command("evoloom", main))


def unregister() -> None:
    bpy.utils.unregister_cli_command(_handles.pop())
