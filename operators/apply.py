"""Put the active candidate on objects, and take it back from them."""

from collections.abc import Sized
from typing import Any

from bpy.props import EnumProperty
from bpy.types import Context, Object

from ..blender_data.meshes import targets
from ..blender_data.state.properties import APPLY_METHODS, PROJECTIONS
from ..evo_core.kinds.registry import KINDS
from .base import JobOperator, Operator, Steps, reveal_materials
from .files import side_property
from .models import adding, why_not_added


def surfaces(context: Context) -> list[Object]:
    return [obj for obj in targets.selected(context) if targets.can_take_material(obj)]


def why_no_surface(context: Context) -> str | None:
    advice = "Select a mesh, curve or text object that is not linked from another file"
    return None if surfaces(context) else advice


def counted(objects: Sized) -> str:
    return f"{len(objects)} object{'s' * (len(objects) != 1)}"


class Projects:
    projection: EnumProperty(name="Projection", items=PROJECTIONS, options={"SKIP_SAVE"})

    def adopt_projection(self: Any, context: Context) -> None:
        """The panel's, unless a script gave one."""
        if not self.properties.is_property_set("projection"):
            self.projection = context.scene.evoloom.projection


class EVOLOOM_OT_apply(Projects, JobOperator):
    """Give the selected objects the active candidate as a material, or add it as a model"""

    bl_idname = "evoloom.apply"
    bl_label = "Apply"

    method: EnumProperty(name="Apply As", items=APPLY_METHODS, options={"SKIP_SAVE"})
    size: side_property("Size", 2048)

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        has_model = KINDS[context.scene.evoloom.kind].has_model
        return why_not_added(context) if has_model else why_no_surface(context)

    def steps(self, context: Context) -> Steps:
        from ..blender_data.actions import applying
        from ..blender_data.materials import shaders
        from ..blender_data.state import editing
        from ..evo_core.catalog.output import Detail

        panel = context.scene.evoloom
        if KINDS[panel.kind].has_model:
            return (
                yield from adding(self, context, Detail(panel.triangles, panel.low_poly), self.size)
            )
        self.adopt_projection(context)
        if not self.properties.is_property_set("method"):
            self.method = context.scene.evoloom.apply_as
        genome, objects = editing.active_genome(context.scene), surfaces(context)
        settings = applying.Settings(self.size, self.method == "LIVE", self.projection)
        remarks = yield from applying.apply(genome, objects, settings)
        reveal_materials(self)
        return f"Applied {shaders.title(genome)} to {counted(objects)}{remarks}"


class EVOLOOM_OT_resume(Operator):
    """Bring the genome of the active object or its material back into the grid"""

    bl_idname = "evoloom.resume"
    bl_label = "Resume"

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        found = targets.stored_genome(context.view_layer.objects.active)
        return None if found else "Evoloom made neither the active object nor its material"

    def run(self, context: Context) -> None:
        from ..blender_data.state import grid
        from ..evo_core.formats import genome_file

        text = targets.stored_genome(context.view_layer.objects.active)
        grid.add(context.scene, genome_file.loads(text or ""))


CLASSES = (EVOLOOM_OT_apply, EVOLOOM_OT_resume)
