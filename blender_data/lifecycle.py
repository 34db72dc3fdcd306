"""Register and unregister this layer."""

import bpy

from ..evo_core.support import cache
from . import preferences, wheels
from .materials import images
from .state import first_run, icons, properties, updates
from .state.properties.control import set_listener


def _control_changed(owner: bpy.types.ID, name: str) -> None:
    from .state import listener  # Not before it is needed: it loads numpy.

    listener.control_changed(owner, name)


def register() -> None:
    if preferences.ADDON.startswith("bl_ext."):
        wheels.repair()
        # The install folder may be read-only.
        cache.set_home(bpy.utils.extension_path_user(preferences.ADDON, path="kernels"))
    preferences.register()
    properties.register()
    icons.register()
    bpy.app.handlers.load_post.append(images.expose_all_tiles)
    set_listener(_control_changed)


def unregister() -> None:
    set_listener(None)
    first_run.stop()
    updates.unregister()
    bpy.app.handlers.load_post.remove(images.expose_all_tiles)
    icons.unregister()
    properties.unregister()
    preferences.unregister()
