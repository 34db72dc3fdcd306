"""Fit shapes to a photo."""

from bpy.types import Context, UILayout

from ..blender_data.state import first_run, fit_preview, updates
from ..blender_data.state.properties.fit import FitSettings
from ..evo_core.kinds.shapes.options import FORMS
from . import actions, cells
from .sidebar import Section


class PhotoToShapes(Section):
    bl_label = "Photo to Shapes"

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, context.scene.evoloom.fit
        layout.template_ID(settings, "photo", open="image.open")
        row = layout.row(align=True)
        row.prop(settings, "shapes")
        row.prop(settings, "effort", text="")
        chosen = [label for name, label in FORMS.items() if name in settings.forms]
        layout.prop_menu_enum(settings, "forms", text=", ".join(chosen) or "Choose a Shape")
        if "polygon" in settings.forms:
            layout.prop(settings, "corners")
        row = layout.row(align=True)
        fixed = row.row(align=True)
        fixed.active = not settings.evolve_opacity
        fixed.prop(settings, "opacity")
        row.prop(settings, "evolve_opacity", text="", icon="RNA")

        buttons = layout.column()
        buttons.scale_y = 1.4
        if not actions.draw_background_job(buttons):
            row = buttons.row(align=True)
            row.operator("evoloom.fit", icon="PLAY")
            row.operator("evoloom.continue_fit", text="Continue")
            row.operator("evoloom.open_fit", text="", icon="FILE_FOLDER")
        _draw_result(layout, settings, cells.panel_width(context))

        sections = {
            "Importance": _draw_importance,
            "Stop Early": _draw_stops,
            "Search": _draw_search,
        }
        for label, draw in sections.items():
            header, body = layout.panel(f"evoloom_fit_{label}", default_closed=True)
            header.label(text=label)
            if body:
                draw(body, settings)


def _draw_result(layout: UILayout, settings: FitSettings, width: float) -> None:
    icon, shown = updates.request_fit(settings), fit_preview.shown
    if first_run.is_running():
        layout.label(text="Preparing for this computer…", icon="TIME")
    if not icon and not settings.key:
        return
    if shown.problem and shown.key == settings.key:
        layout.label(text=shown.problem, icon="ERROR")
        return
    layout.template_icon(icon, scale=width)
    row = layout.row()
    row.label(text=shown.caption if shown.key == fit_preview.LIVE else settings.caption)
    row.operator("evoloom.view_fit", text="", icon="ZOOM_IN")
    grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
    grid.enabled = shown.key != fit_preview.LIVE
    grid.operator("evoloom.apply_fit", text="Apply", icon="MATERIAL")
    grid.operator_menu_enum("evoloom.export_fit", "file_format", text="Export", icon="EXPORT")
    grid.operator("evoloom.add_fit_layers", text="Layers", icon="MESH_DATA")
    grid.operator("evoloom.add_fit_layers", text="Build-Up", icon="MOD_BUILD").animate = True


def _draw_importance(layout: UILayout, settings: FitSettings) -> None:
    layout.template_ID(settings, "mask", open="image.open")
    layout.operator("evoloom.paint_importance", icon="BRUSH_DATA")
    layout.prop(settings, "detail")


def _draw_stops(layout: UILayout, settings: FitSettings) -> None:
    for name in ("error", "seconds"):
        row = layout.row(align=True)
        row.prop(settings, f"use_{name}", text="")
        value = row.row()
        value.active = getattr(settings, f"use_{name}")
        value.prop(settings, name)
    layout.prop(settings, "shape_cost")


def _draw_search(layout: UILayout, settings: FitSettings) -> None:
    column = layout.column(align=True)
    for name in ("resolution", "islands", "population", "top_bias"):
        column.prop(settings, name)


PANELS = (PhotoToShapes,)
