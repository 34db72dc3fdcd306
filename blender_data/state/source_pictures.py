"""The picture, in the Bake and Displace dialogs, of what each choice of Source would use."""

import bpy

from ...evo_core.catalog.projections import SourceChoice
from ...evo_core.rendering.pictures import render
from ...evo_core.support.errors import InputError
from ..materials import sources
from . import editing, icons

_SIDE = 192
# For each choice: the name of an icon or else of a material, and a caption.
_shown: dict[SourceChoice, tuple[str, str, str]] = {}


def draw(scene: bpy.types.Scene, obj: bpy.types.Object) -> None:
    candidate = editing.active_genome(scene)
    for choice in SourceChoice:
        try:
            source = sources.chosen(obj, choice, candidate, scene.evoloom.is_fresh)
        except InputError as error:
            _shown[choice] = "", "", str(error).capitalize()
            continue
        if source.original:  # Only Blender's own preview shows the artist's edits.
            name = source.material().name
            _shown[choice] = (
                "",
                name,
                f"{name}, by Cycles" if source.needs_cycles else f"{name}, as edited",
            )
        elif source.genome:
            icons.put(f"source {choice}", render(source.genome, _SIDE))
            is_worn = choice == SourceChoice.WORN or source.genome != candidate
            _shown[choice] = (
                f"source {choice}",
                "",
                f"What {obj.name} wears" if is_worn else "The active candidate",
            )


def shown(choice: SourceChoice, layout: bpy.types.UILayout) -> tuple[int, str]:
    """An icon's id, and its caption."""
    icon, name, caption = _shown.get(choice, ("", "", ""))
    material = bpy.data.materials.get(name)
    return layout.icon(material) if material else icons.get(icon), caption
