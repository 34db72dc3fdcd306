"""The Flower kind's panels."""

from bpy.types import Context

from ..evo_core.kinds.flower.info import PETALS
from . import actions
from .sidebar import Section


class EditFlower(Section):
    bl_label = "Edit Flower"
    kind = "flower"

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, context.scene.evoloom
        controls, names = getattr(settings, settings.kind), list(PETALS)
        for group in (names[:3], names[3:8], names[8:]):
            actions.draw_sliders(layout, controls, group)
        actions.draw_ramp(layout, settings)
        actions.draw_colors(layout, controls, ("marking_color", "center_color", "pollen_color"))


class FlowerBed(Section):
    bl_label = "Flower Bed"
    kind = "flower"

    def draw(self, context: Context) -> None:
        self.layout.label(text="Pick or pin the flowers to mix")
        self.layout.operator("evoloom.scatter", icon="OUTLINER_OB_POINTCLOUD")


PANELS = (EditFlower, FlowerBed)
