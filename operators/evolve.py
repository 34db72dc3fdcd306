"""Evolve the grid toward a goal, without the artist's picks."""

from threading import Event

from bpy.types import Context

from ..blender_data.state.properties.evolve import liked_keys
from .background import BackgroundOperator
from .base import Steps
from .breed import Seeded


class EVOLOOM_OT_evolve(BackgroundOperator, Seeded):
    """Breed many generations toward the goal, and show the best. Esc keeps the best so far"""

    bl_idname = "evoloom.evolve"
    bl_label = "Auto-Evolve"
    uses_grid = True

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        settings = context.scene.evoloom
        if settings.evolve.objective == "match" and not settings.evolve.photo.strip():
            return "Choose a photo first"
        if settings.evolve.objective == "similar" and not liked_keys(settings.lineage):
            return "Pin or pick a candidate first"
        return super().obstacle(context)

    def steps(self, context: Context, stop: Event) -> Steps:
        from ..blender_data.state import evolving

        return evolving.evolve(context.scene, self.drawn_seed(), stop)


CLASSES = (EVOLOOM_OT_evolve,)
