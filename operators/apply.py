"""Put the active candidate on objects, and take it back from them."""

from collections.abc import Sized
from typing import Any

import bpy
from bpy.props import EnumProperty
from bpy.types import Context, Object

from ..blender_data import preferences, targets
from ..blender_data.properties import APPLY_METHODS, PROJECTIONS
from .base import JobOperator, Operator, Steps
from .files import side_property


def _objects(context: Context) -> list[Object]:
    return [obj for obj in context.view_layer.objects.selected if targets.can_take_material(obj)]


def reveal_materials(operator: Operator) -> None:
    screen = bpy.context.screen
    bpy.context.scene.evoloom.use_live_preview = False  # It would hide what was applied.
    if screen and operator.options.is_invoke and preferences.get("show_materials"):
        views = [area.spaces.active.shading for area in screen.areas if area.type == "VIEW_3D"]
        if views and all(shading.type == "SOLID" for shading in views):
            views[0].type = "MATERIAL"


def counted(objects: Sized) -> str:
    return f"{len(objects)} object{'s' * (len(objects) != 1)}"


class Projects:
    projection: EnumProperty(name="Projection", items=PROJECTIONS, options={"SKIP_SAVE"})

    def adopt_projection(self: Any, context: Context) -> None:
        """The panel's, unless a script gave one."""
        if not self.properties.is_property_set("projection"):
            self.projection = context.scene.evoloom.projection


class EVOLOOM_OT_apply(Projects, JobOperator):
    """Give the selected objects a material made from the active candidate"""

    bl_idname = "evoloom.apply"
    bl_label = "Apply"

    method: EnumProperty(name="Apply As", items=APPLY_METHODS, options={"SKIP_SAVE"})
    size: side_property("Size", 2048)

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        if any(map(targets.can_take_material, context.view_layer.objects.selected)):
            return None
        return "Select a mesh, curve or text object that is not linked from another file"

    def steps(self, context: Context) -> Steps:
        from ..blender_data import applying, editing, materials

        self.adopt_projection(context)
        if not self.properties.is_property_set("method"):
            self.method = context.scene.evoloom.apply_as
        genome, objects = editing.active_genome(context.scene), _objects(context)
        settings = applying.Settings(self.size, self.method == "LIVE", self.projection)
        remarks = yield from applying.apply(genome, objects, settings)
        reveal_materials(self)
        return f"Applied {materials.title(genome)} to {counted(objects)}{remarks}"


class EVOLOOM_OT_resume(Operator):
    """Bring the genome of the active object's material back into the grid"""

    bl_idname = "evoloom.resume"
    bl_label = "Resume"

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        found = targets.stored_genome(context.view_layer.objects.active)
        return None if found else "The active object has no material that Evoloom made"

    def run(self, context: Context) -> None:
        from ..blender_data import grid
        from ..evo_core.formats import genome_file

        text = targets.stored_genome(context.view_layer.objects.active)
        grid.add(context.scene, genome_file.loads(text or ""))


CLASSES = (EVOLOOM_OT_apply, EVOLOOM_OT_resume)
