"""Register and unregister this layer."""

import bpy

from ..evo_core.support import cache
from . import preferences, wheels
from .state import first_run, properties, thumbnails


def register() -> None:
    if preferences.ADDON.startswith("bl_ext."):
        wheels.repair()
        # The install folder may be read-only.
        cache.set_home(bpy.utils.extension_path_user(preferences.ADDON, path="kernels"))
    preferences.register()
    properties.register()
    thumbnails.register()


def unregister() -> None:
    first_run.stop()
    thumbnails.unregister()
    properties.unregister()
    preferences.unregister()
