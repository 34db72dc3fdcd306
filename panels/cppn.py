"""The CPPN kind's panels."""

from bpy.types import Context

from ..evo_core.kinds.networks.options import ACTIVATIONS, LATENTS
from . import actions
from .sidebar import Section


class EditCppn(Section):
    bl_label = "Edit"
    kind = "cppn"

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, context.scene.evoloom
        cppn = settings.cppn
        layout.row().prop(cppn, "coloring", expand=True)
        if cppn.coloring == "palette":
            actions.draw_ramp(layout, settings)
        row = layout.row(align=True)
        row.prop(cppn, "mirror", toggle=True)
        row.prop(cppn, "folds")
        layout.prop(cppn, "zoom")
        row = layout.row()
        row.prop(cppn, "relief")
        row.prop(cppn, "seamless")


class Latent(Section):
    bl_label = "Latent & Animation"
    kind = "cppn"

    def draw(self, context: Context) -> None:
        flow = self.layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for index in range(LATENTS):
            flow.prop(
                context.scene.evoloom.cppn, "latent", index=index, text=str(index + 1), slider=True
            )
        self.layout.operator("evoloom.animate", icon="RENDER_ANIMATION")


class Networks(Section):
    bl_label = "Networks"
    parent = "Breeding"
    kind = "cppn"

    def draw(self, context: Context) -> None:
        layout, cppn = self.layout, context.scene.evoloom.cppn
        layout.label(text=cppn.summary)
        layout.operator("evoloom.to_neat", icon="NODETREE")
        layout.label(text="Random Layered Networks")
        row = layout.row(align=True)
        row.prop(cppn, "depth")
        row.prop(cppn, "width")
        layout.label(text="NEAT Activations")
        actions.draw_switches(layout, cppn.activations, ACTIVATIONS)


PANELS = (EditCppn, Latent)
