"""Offer the command line to Blender's `--command`."""

import signal
from collections.abc import Sequence

import bpy

from . import main

_handles: list[object] = []


def _command(arguments: Sequence[str]) -> int:
    # Blender takes Ctrl+C for itself, and only stops its own renders with it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    return main(arguments)


def register() -> None:
    _handles.append(bpy.utils.register_cli_command("evoloom", _command))


def unregister() -> None:
    bpy.utils.unregister_cli_command(_handles.pop())
