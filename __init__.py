"""Evoloom: breed textures and models in Blender."""

from importlib import import_module

# Imported on demand, so that `evoloom.evo_core` works without bpy.
_LAYERS = (".blender_data.lifecycle", ".operators", ".panels", ".cli.registration")


def register() -> None:
    for name in _LAYERS:
        import_module(name, __package__).register()


def unregister() -> None:
    for name in reversed(_LAYERS):
        import_module(name, __package__).unregister()
