"""Settings that belong to the artist rather than to a scene."""

from pathlib import Path

import bpy
from bpy.props import StringProperty

ADDON = str(__package__).rpartition(".")[0]


class Preferences(bpy.types.AddonPreferences):
    bl_idname = ADDON

    # Not in the extension's own folder, which Blender deletes on uninstall.
    zoo: StringProperty(
        name="Zoo Folder",
        description="Where genomes and populations are saved, unless you choose another place",
        subtype="DIR_PATH",
        default=str(Path.home() / "Evoloom Zoo"),
    )

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.prop(self, "zoo")


def zoo_folder() -> Path:
    addon = bpy.context.preferences.addons.get(ADDON)
    chosen = addon.preferences.zoo if addon else ""
    return Path(bpy.path.abspath(chosen or Preferences.bl_rna.properties["zoo"].default))


register, unregister = bpy.utils.register_classes_factory([Preferences])
