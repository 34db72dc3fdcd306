"""The Art kind's panels."""

from bpy.types import Context

from ..evo_core.kinds.art.info import CLASSIC_SYMBOLS, RICH_SYMBOLS
from . import actions
from .sidebar import Section


class EditArt(Section):
    bl_label = "Colors & Relief"
    kind = "art"

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, context.scene.evoloom
        art = settings.art
        layout.row().prop(art, "coloring", expand=True)
        if art.coloring == "PALETTE":
            actions.draw_ramp(layout, settings)
        layout.prop(art, "frequency", slider=True)
        row = layout.row(align=True)
        row.prop(art, "black_and_white", toggle=True)
        row.prop(art, "invert", toggle=True)
        row = layout.row()
        row.prop(art, "relief")
        row.prop(art, "seamless")


class Functions(Section):
    bl_label = "Formulas"
    kind = "art"

    def draw(self, context: Context) -> None:
        layout, art = self.layout, context.scene.evoloom.art
        row = layout.row(align=True)
        row.operator("evoloom.add_formula", text="Add", icon="ADD")
        row.operator("evoloom.copy_formula", text="Copy", icon="COPYDOWN")
        layout.label(text="Mutation Type")
        layout.row().prop(art, "mutation_type", expand=True)
        layout.label(text="Functions")
        actions.draw_switches(layout, art.functions, CLASSIC_SYMBOLS)
        layout.prop(art, "use_rich_functions")
        if art.use_rich_functions:
            actions.draw_switches(layout, art.functions, RICH_SYMBOLS)
        layout.prop(art, "slice")


PANELS = (EditArt, Functions)
