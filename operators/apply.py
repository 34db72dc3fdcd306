"""Put the active candidate on objects, and take it back from them."""

from typing import Any

from bpy.props import EnumProperty
from bpy.types import Context, Object

from ..blender_data.meshes import targets
from ..blender_data.state.properties import APPLY_METHODS, PROJECTIONS
from ..evo_core.catalog.kinds import Product
from ..evo_core.catalog.projections import Projection
from ..evo_core.kinds.registry import KINDS
from ..evo_core.support.wording import counted, with_remarks
from .base import JobOperator, Operator, Steps, reveal_materials
from .files import side_property
from .models import adding, why_not_added


def surfaces(context: Context) -> list[Object]:
    return [obj for obj in targets.selected(context) if targets.can_take_material(obj)]


def why_no_surface(context: Context) -> str | None:
    advice = "Select a mesh, curve or text object that is not linked from another file"
    return None if surfaces(context) else advice


_OBSTACLES = {Product.MATERIAL: why_no_surface, Product.OBJECT: why_not_added}


class Projects:
    projection: EnumProperty(name="Projection", items=PROJECTIONS, options={"SKIP_SAVE"})

    def chosen_projection(self: Any, context: Context) -> Projection:
        """The panel's, unless a script gave one."""
        if not self.properties.is_property_set("projection"):
            self.projection = context.scene.evoloom.projection
        return Projection(self.projection)


class EVOLOOM_OT_apply(Projects, JobOperator):
    """Give the selected objects the active candidate as a material, or add it as a model"""

    bl_idname = "evoloom.apply"
    bl_label = "Apply"

    method: EnumProperty(name="Apply As", items=APPLY_METHODS, options={"SKIP_SAVE"})
    size: side_property("Size", 2048)

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return _OBSTACLES[KINDS[context.scene.evoloom.kind].product](context)

    def steps(self, context: Context) -> Steps:
        ways = {Product.MATERIAL: self._as_material, Product.OBJECT: self._as_object}
        return ways[KINDS[context.scene.evoloom.kind].product](context)

    def _as_object(self, context: Context) -> Steps:
        return adding(self, context, context.scene.evoloom.detail, self.size)

    def _as_material(self, context: Context) -> Steps:
        from ..blender_data.actions import applying
        from ..blender_data.materials import shaders
        from ..blender_data.state import editing

        projection = self.chosen_projection(context)
        if not self.properties.is_property_set("method"):
            self.method = context.scene.evoloom.apply_as
        genome, objects = editing.active_genome(context.scene), surfaces(context)
        options = applying.ApplyOptions(self.size, self.method == "LIVE", projection)
        remarks = yield from applying.apply(genome, objects, options)
        reveal_materials(self)
        return with_remarks(
            f"Applied {shaders.title(genome)} to {counted(len(objects), 'object')}", remarks
        )


class EVOLOOM_OT_resume(Operator):
    """Bring the genome of the active object or its material back into the grid"""

    bl_idname = "evoloom.resume"
    bl_label = "Resume"
    uses_grid = False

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
