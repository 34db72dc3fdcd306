"""Bake the active candidate on the selected meshes."""

from bpy.props import EnumProperty, IntProperty
from bpy.types import Context, Event, Object

from ..blender_data import paths
from ..blender_data.meshes import targets
from ..evo_core.support.wording import counted, with_remarks
from .apply import Projects
from .base import JobOperator, Status, Steps, reveal_materials
from .exports import WritesMaps
from .files import path_property


def meshes(context: Context) -> list[Object]:
    return [obj for obj in targets.selected(context) if obj.type == "MESH"]


class OnMeshes(Projects, JobOperator):
    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        if not meshes(context):
            return "Select a mesh. Convert curves and text to meshes first"
        return "Leave Edit Mode first" if context.mode.startswith("EDIT") else None


class EVOLOOM_OT_bake(WritesMaps, OnMeshes):
    """Bake the active candidate onto the UVs of the selected meshes' active material slot"""

    bl_idname = "evoloom.bake"
    bl_label = "Bake"

    target: EnumProperty(
        name="Target",
        items=[
            ("IMAGES", "Images", "Bake every map, in every UDIM tile"),
            ("COLOR_ATTRIBUTE", "Color Attribute", "Bake the base color into the mesh"),
        ],
    )
    directory: path_property(
        "DIR_PATH", name="Folder", description="Where to save the maps. Leave it empty to pack them"
    )
    padding: IntProperty(
        name="Padding",
        description="Pixels around each island. At -1, in step with the size",
        default=-1,
        min=-1,
        max=256,
        subtype="PIXEL",
    )

    def invoke(self, context: Context, event: Event) -> Status:
        self.chosen_projection(context)
        return set(context.window_manager.invoke_props_dialog(self, confirm_text="Bake"))

    def draw(self, context: Context) -> None:
        self.layout.use_property_split = True
        names = ["target", "projection"]
        if self.target == "IMAGES":
            names += ["size", "padding", "directory"]
            if self.directory:
                names += ["preset", "template", "height_format", "overwrite"]
        for name in names:
            self.layout.prop(self, name)

    def steps(self, context: Context) -> Steps:
        from ..blender_data.actions import baking
        from ..blender_data.state import editing

        genome, output = editing.active_genome(context.scene), self.output()
        remarks: list[str] = []
        requests = baking.requests_for(genome, meshes(context), self.chosen_projection(context))
        if self.target == "COLOR_ATTRIBUTE":
            baking.to_color_attribute(genome, requests)
        else:
            folder = paths.resolve(self.directory) if self.directory else None
            options = baking.BakeOptions(
                output,
                self.padding if self.padding >= 0 else None,
                folder,
                self.overwrite,
                is_relative=paths.is_relative(self.directory),
            )
            remarks = yield from baking.to_images(genome, requests, options)
        reveal_materials(self)
        return with_remarks(f"Baked {counted(len(requests), 'object')}", remarks)


CLASSES = (EVOLOOM_OT_bake,)
