"""Register and unregister this layer."""

import bpy

from ..evo_core import cache
from . import first_run, preferences, previews, properties, wheels


def register() -> None:
    if preferences.ADDON.startswith("bl_ext."):
        wheels.repair()
        # The install folder may be read-only.
        cache.set_home(bpy.utils.extension_path_user(preferences.ADDON, path="kernels"))
    preferences.register()
    properties.register()
    previews.register()


def unregister() -> None:
    first_run.stop()
    previews.unregister()
    properties.unregister()
    preferences.unregister()
