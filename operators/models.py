"""Add a flower, shirt or ship to the scene, or take it out as a file."""

from typing import Any

import bpy
from bpy.props import BoolProperty, FloatProperty, IntProperty, StringProperty
from bpy.types import Context

from ..evo_core.catalog.kinds import Product
from ..evo_core.catalog.output import Detail, Output
from ..evo_core.kinds.registry import KINDS
from ..evo_core.support.limits import (
    DEFAULT_TRIANGLES,
    MAX_TRIANGLES,
    MIN_TRIANGLES,
    width_and_height,
)
from .base import ForKind, JobOperator, Steps, reveal_materials
from .files import Saves, side_property

_CENTIMETERS_PER_INCH = 2.54


def why_not_added(context: Context) -> str | None:
    if KINDS[context.scene.evoloom.kind].product is not Product.OBJECT:
        return "This kind is a pattern, not a model"
    return None if context.mode == "OBJECT" else "Switch to Object Mode first"


def adding(operator: JobOperator, context: Context, detail: Detail, size: int) -> Steps:
    from ..blender_data.actions import models
    from ..blender_data.state import editing

    genome = editing.active_genome(context.scene)
    obj = yield from models.make(genome, detail, width_and_height(size)[0])
    models.add_to_scene(obj)
    reveal_materials(operator)
    if operator.options.is_invoke:
        _bring_into_view(obj)
    return f"Added {obj.name}: {len(obj.data.loop_triangles):,} triangles"


def _bring_into_view(obj: bpy.types.Object) -> None:
    """A capital ship would swallow the view, and a flower would be a speck in it."""
    size = max(obj.dimensions)
    for area in bpy.context.screen.areas if bpy.context.screen else ():
        space = area.spaces.active
        if area.type == "VIEW_3D" and space.region_3d.view_perspective != "CAMERA":
            view = space.region_3d
            if not 0.6 * size < view.view_distance < 30 * size:
                view.view_location, view.view_distance = obj.location, 2.2 * size
                space.clip_end = max(space.clip_end, 6 * size)


class Builds:
    size: side_property("Texture Size", 2048)
    triangles: IntProperty(
        name="Triangles",
        description="The most that the model may have",
        default=DEFAULT_TRIANGLES,
        soft_min=MIN_TRIANGLES,
        soft_max=MAX_TRIANGLES,
        options={"SKIP_SAVE"},
    )
    low_poly: BoolProperty(
        name="Low Poly",
        description="Use as few triangles as still show what it is",
        options={"SKIP_SAVE"},
    )

    def detail(self: Any, context: Context) -> Detail:
        """The panel's, unless a script gave its own."""
        for name in ("triangles", "low_poly"):
            if not self.properties.is_property_set(name):
                setattr(self, name, getattr(context.scene.evoloom, name))
        return Detail(self.triangles, self.low_poly)


class EVOLOOM_OT_add_to_scene(Builds, JobOperator):
    """Add the active candidate at the 3D cursor, as a textured object"""

    bl_idname = "evoloom.add_to_scene"
    bl_label = "Add to Scene"

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return why_not_added(context)

    def steps(self, context: Context) -> Steps:
        return adding(self, context, self.detail(context), self.size)


class EVOLOOM_OT_scatter(ForKind, JobOperator):
    """Plant the active mesh with low-poly copies of the picked and pinned flowers"""

    bl_idname = "evoloom.scatter"
    bl_label = "Scatter on Mesh"
    kind = "flower"

    count: IntProperty(
        name="Count", description="About how many", default=5000, min=1, max=1_000_000
    )

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        is_mesh = getattr(context.view_layer.objects.active, "type", None) == "MESH"
        return super().obstacle(context) or (
            why_not_added(context) if is_mesh else "Click a mesh first"
        )

    def steps(self, context: Context) -> Steps:
        from ..blender_data.actions import scattering
        from ..blender_data.state import lineages

        lineage, ground = context.scene.evoloom.lineage, context.view_layer.objects.active
        pinned = [cell.name for cell in lineage.grid.cells if cell.pinned]
        keys = dict.fromkeys([lineage.grid.active_key, *lineage.grid.picks.keys(), *pinned])
        message = f"Planted {ground.name}; its modifier has the count and size"
        yield from scattering.scatter(
            [lineages.genome(lineage, key) for key in keys], ground, self.count
        )
        reveal_materials(self)
        return message


class SavesOutsideZoo(Saves, JobOperator):
    def folder(self) -> None:
        return None

    def completed(self, text: str) -> str:
        return text if text.lower().endswith(self.suffix) else text + self.suffix


class EVOLOOM_OT_export_model(Builds, SavesOutsideZoo):
    """Save the active candidate as a GLB file with its textures"""

    bl_idname = "evoloom.export_model"
    bl_label = "Export GLB"
    suffix = ".glb"

    filter_glob: StringProperty(default="*.glb", options={"HIDDEN"})
    whole_grid: BoolProperty(
        name="Whole Grid",
        description="Save every candidate instead, each with its number after the name",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return why_not_added(context)

    def steps(self, context: Context) -> Steps:
        from ..blender_data.actions import gltf
        from ..blender_data.state import editing, lineages
        from ..pipeline.files import exports

        path = self.destination()
        output = Output(
            width_and_height(self.size), detail=self.detail(context), texture_size=self.size
        )
        files = {path: editing.active_genome(context.scene)}
        if self.whole_grid:
            lineage = context.scene.evoloom.lineage
            numbered = enumerate(lineages.genomes(lineage, lineage.grid.cells), 1)
            files = {path.with_stem(f"{path.stem}_{at:02}"): each for at, each in numbered}
        # The file browser has asked about the one name alone.
        may_replace = self.overwrite and not (self.whole_grid and self.options.is_invoke)
        yield from exports.write_models(files, output, may_replace, gltf.write_model)
        return f"Saved {len(files)} models in {path.parent}" if self.whole_grid else f"Saved {path}"


class EVOLOOM_OT_export_print(SavesOutsideZoo):
    """Save the artwork alone, with alpha, at the resolution that a printer needs"""

    bl_idname = "evoloom.export_print"
    bl_label = "Export Print"
    suffix = ".png"

    filter_glob: StringProperty(default="*.png", options={"HIDDEN"})
    centimeters: FloatProperty(name="Width (cm)", default=30, min=0.1, soft_max=60)
    dpi: IntProperty(name="DPI", default=300, min=1, soft_max=1200)

    def steps(self, context: Context) -> Steps:
        from ..blender_data.state import editing
        from ..pipeline.files import exports

        size = width_and_height(round(self.centimeters / _CENTIMETERS_PER_INCH * self.dpi))
        genome, path = editing.active_genome(context.scene), self.destination()
        yield from exports.write_picture(genome, path, size, view="print", dpi=self.dpi)
        return f"Saved {path}, {size[0]:,} pixels wide"


CLASSES = (
    EVOLOOM_OT_add_to_scene,
    EVOLOOM_OT_scatter,
    EVOLOOM_OT_export_model,
    EVOLOOM_OT_export_print,
)
