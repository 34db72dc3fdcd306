"""The lab: an experiment, its pictures and its parameters."""

from collections.abc import Iterable

from bpy.types import Context, UILayout

from ..blender_data.state import figures, icons
from ..blender_data.state.properties.lab import LabSettings
from ..evo_core.lab import parameters
from ..operators import background
from . import actions, cells
from .sidebar import Section


class Lab(Section):
    bl_label = "Lab"

    def draw(self, context: Context) -> None:
        layout, lab = self.layout, context.scene.evoloom.lab
        row = layout.row(align=True)
        row.prop(lab, "preset", text="")
        row.operator("evoloom.lab_load", text="", icon="FILE_FOLDER")
        row.operator("evoloom.lab_save", text="", icon="EXPORT")
        if not actions.draw_background_job(layout):
            row = layout.row(align=True)
            row.operator("evoloom.lab_restart", text="", icon="REW")
            row.operator("evoloom.lab_run", text="Run", icon="PLAY")
            row.operator("evoloom.lab_step", text="Step", icon="FRAME_NEXT")
        width = cells.panel_width(context)
        _draw_figures(layout, lab, width)
        _draw_parameters(layout, lab, parameters.RUN)
        layout.row().prop(lab, "section", expand=True)
        _draw_parameters(layout, lab, getattr(parameters, lab.section))


def _draw_figures(layout: UILayout, lab: LabSettings, width: float) -> None:
    shown = figures.shown.get("lab")
    if shown:
        setup, year = shown.subject
        if setup.is_same_run(lab.setup()) and (background.running or year == lab.year):
            layout.label(text=shown.caption)
            row = layout.row(align=True)
            for name in shown.icon_names:
                row.prop_enum(lab, "figure", name)
            name = shown.icon_names.get(lab.figure, shown.icon_names["scores"])
            layout.template_icon(icons.get(name), scale=width)
            return
    if lab.year:
        layout.label(text=f"Step or Run goes on from year {lab.year}")


def _draw_parameters(layout: UILayout, lab: LabSettings, among: Iterable[str]) -> None:
    column = layout.column(align=True)
    for name in parameters.names_in(lab.scenario, among):
        if parameters.PARAMETERS[name].words in ((), parameters.SWITCH):
            column.prop(lab, name)
        else:
            split = column.split(factor=0.5, align=True)
            split.label(text=name)
            split.prop(lab, name, text="")


PANELS = (Lab,)
