"""Auto-Evolve: a goal, a button, and the curve of the latest run."""

from bpy.types import Context

from ..blender_data.state import figures, icons
from ..blender_data.state.properties.evolve import liked_keys
from . import actions, cells
from .sidebar import Section


class AutoEvolve(Section):
    bl_label = "Auto-Evolve"

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, context.scene.evoloom
        evolve = settings.evolve
        layout.prop(evolve, "objective", text="")
        if evolve.objective == "match":
            layout.prop(evolve, "photo", text="", placeholder="Photo")
        elif evolve.objective == "complexity":
            layout.prop(evolve, "complexity")
        elif evolve.objective == "similar":
            count = len(liked_keys(settings.lineage))
            layout.label(text=f"{count} pinned or picked" if count else "Pin or pick some first")
        layout.prop(evolve, "generations")
        column = layout.column()
        column.scale_y = 1.4
        if not actions.draw_background_job(column):
            column.operator("evoloom.evolve", text="Evolve", icon="PLAY")
        shown = figures.shown.get("evolve")
        if shown and shown.subject == (context.scene.session_uid, settings.kind):
            layout.template_icon(
                icons.get(shown.icon_names["fitness"]), scale=cells.panel_width(context)
            )
            layout.label(text=shown.caption)


PANELS = (AutoEvolve,)
