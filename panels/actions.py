"""Rows of controls that several panels share."""

from collections.abc import Iterable

from bpy.types import UILayout

from ..blender_data import activity
from ..blender_data.state import ramp
from ..blender_data.state.properties import SceneSettings
from ..blender_data.state.properties.history import Grid
from ..operators import background, base
from . import products


def draw_mate(row: UILayout, grid: Grid) -> None:
    row.operator("evoloom.mate", text="Mutate" if len(grid.picks) == 1 else "Mate", icon="RNA")


def draw_breed_and_apply(layout: UILayout, grid: Grid) -> None:
    row = layout.row(align=True)
    row.scale_y = 1.4
    if job := base.modal_job:
        row.progress(factor=job.done, text=f"{job.label}: {job.done:.0%} (Esc to Cancel)")
        return
    draw_mate(row, grid)
    products.of(grid.id_data.evoloom).draw_use(row)
    row.operator("evoloom.resume", text="", icon="EYEDROPPER")


def draw_background_job(layout: UILayout) -> bool:
    """Its progress and a Stop button, if one is running."""
    if job := background.running:
        row = layout.row(align=True)
        tool = activity.running_tool()
        text = f"Waiting for {tool}" if tool else f"{job.label}: {job.done:.0%}"
        row.progress(factor=job.done, text=text)
        row.operator("evoloom.stop", text="", icon="X")
    return job is not None


def draw_ramp(layout: UILayout, settings: SceneSettings) -> None:
    if node := ramp.node(settings):
        layout.template_color_ramp(node, "color_ramp")
    row = layout.row(align=True)
    row.operator("evoloom.palette_from_photo", text="From Photo", icon="IMAGE_DATA")
    row.operator("evoloom.palette_from_codes", text="From Codes", icon="COLOR")


def draw_switches(
    layout: UILayout, switches: object, names: Iterable[str], columns: int = 3
) -> None:
    flow = layout.grid_flow(row_major=True, columns=columns, even_columns=True, align=True)
    for name in names:
        flow.prop(switches, name, toggle=True)


def draw_history(row: UILayout) -> None:
    row.operator("evoloom.back", text="", icon="BACK")
    row.operator("evoloom.forward", text="", icon="FORWARD")
    row.operator("evoloom.randomize", icon="FILE_REFRESH")


def draw_sliders(layout: UILayout, controls: object, names: Iterable[str]) -> None:
    column = layout.column(align=True)
    for name in names:
        column.prop(controls, name, slider=True)


def draw_colors(layout: UILayout, controls: object, names: Iterable[str]) -> None:
    row = layout.row(align=True)
    for name in names:
        row.column(align=True).prop(controls, name)
