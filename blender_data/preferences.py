"""Settings that belong to the artist rather than to a scene."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty

from ..evo_core.support.files import typed_path, unquoted

ADDON = str(__package__).rpartition(".")[0]
# Not in the extension's own folder, which Blender deletes on uninstall.
_DEFAULT_ZOO = Path.home() / "Evoloom Zoo"


class Preferences(bpy.types.AddonPreferences):
    bl_idname = ADDON

    zoo: StringProperty(
        name="Zoo Folder",
        description="Where genomes and populations are saved, unless you choose another place",
        subtype="DIR_PATH",
        default=str(_DEFAULT_ZOO),
    )
    show_materials: BoolProperty(
        name="Switch to Material Preview",
        description="Leave Solid shading when a material is applied, so that it can be seen",
        default=True,
    )

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.prop(self, "zoo")
        self.layout.prop(self, "show_materials")


def get(name: str) -> Any:
    """The default stands in where Evoloom was registered by a script, not enabled as an add-on."""
    addon = bpy.context.preferences.addons.get(ADDON)
    return (
        getattr(addon.preferences, name) if addon else Preferences.bl_rna.properties[name].default
    )


def zoo_folder() -> Path:
    return typed_path(bpy.path.abspath(unquoted(get("zoo")) or str(_DEFAULT_ZOO)))


register, unregister = bpy.utils.register_classes_factory([Preferences])
