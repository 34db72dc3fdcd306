"""Displace and bake the active candidate on the selected meshes."""

from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty
from bpy.types import Context, Event, Object

from ..blender_data import paths
from ..blender_data.meshes import targets
from .apply import Projects, counted
from .base import JobOperator, Status, Steps, reveal_materials
from .exports import WritesMaps
from .files import path_property, side_property


def _meshes(context: Context) -> list[Object]:
    return [obj for obj in targets.selected(context) if obj.type == "MESH"]


class OnMeshes(Projects, JobOperator):
    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        if not _meshes(context):
            return "Select a mesh. Convert curves and text to meshes first"
        return "Leave Edit Mode first" if context.mode.startswith("EDIT") else None


class EVOLOOM_OT_displace(OnMeshes):
    """Give the selected meshes the relief of the active candidate"""

    bl_idname = "evoloom.displace"
    bl_label = "Displace"

    method: EnumProperty(
        name="Method",
        items=[
            ("MODIFIER", "Modifier", "Subdivide and displace with Geometry Nodes"),
            ("SHAPE_KEY", "Shape Key", "Move the vertices that the mesh already has"),
            ("SHADER", "Shader Displacement", "Apply the material, and displace when rendering"),
            ("BUMP", "Shader Bump", "Apply the material, with bump in place of a normal map"),
        ],
    )
    strength: FloatProperty(
        name="Strength",
        description="From the lowest point to the highest. At 0, the candidate's own relief",
        subtype="DISTANCE",
        options={"SKIP_SAVE"},
    )
    keep_volume: BoolProperty(
        name="Keep Volume",
        description="Set the mid-level to the mean height",
        default=True,
        options={"SKIP_SAVE"},
    )
    mid_level: FloatProperty(
        name="Mid-Level",
        description="The height that stays in place",
        default=0.5,
        min=0,
        max=1,
        subtype="FACTOR",
        options={"SKIP_SAVE"},
    )
    subdivision: IntProperty(
        name="Subdivision",
        description="Each level makes four times the faces. At -1, enough for a quarter million",
        default=-1,
        min=-1,
        max=11,
        options={"SKIP_SAVE"},
    )
    vertex_group: StringProperty(
        name="Vertex Group",
        description="Displace only by this group's weights",
        options={"SKIP_SAVE"},
    )
    size: side_property("Image Size", 2048)

    def invoke(self, context: Context, event: Event) -> Status:
        self.adopt_projection(context)
        if len(_meshes(context)) == 1:
            self._show_present(_meshes(context)[0])
        return set(context.window_manager.invoke_props_dialog(self, confirm_text="Displace"))

    def _show_present(self, obj: Object) -> None:
        """The dialog starts from the object's displacement, if it has one."""
        from ..blender_data.actions import displacing

        earlier = displacing.earlier_choices(obj, self.method)
        earlier["subdivision"] = targets.subdivided(obj, earlier.pop("levels", None))[0]
        earlier["keep_volume"] = "mid_level" not in earlier
        for name, value in earlier.items():
            if not self.properties.is_property_set(name):
                setattr(self, name, value)

    def draw(self, context: Context) -> None:
        layout = self.layout
        layout.use_property_split = True
        for name in ("method", "projection", "strength", "keep_volume"):
            layout.prop(self, name)
        if not self.keep_volume:
            layout.prop(self, "mid_level")
        if self.method in ("MODIFIER", "SHAPE_KEY") and context.object:
            layout.prop_search(self, "vertex_group", context.object, "vertex_groups")
        if self.method in ("MODIFIER", "SHADER"):
            layout.prop(self, "subdivision")
            faces = sum(targets.subdivided(obj, self._levels())[1] for obj in _meshes(context))
            layout.label(
                text=f"This makes about {faces:,} faces", icon="ERROR" if faces > 2e6 else "INFO"
            )

    def _levels(self) -> int | None:
        return self.subdivision if self.subdivision >= 0 else None

    def steps(self, context: Context) -> Steps:
        from ..blender_data.actions import displacing
        from ..blender_data.state import editing

        self.adopt_projection(context)
        is_set = self.properties.is_property_set
        if is_set("mid_level") and not is_set("keep_volume"):
            self.keep_volume = False
        fields = {
            "strength": "strength",
            "keep_volume": "mid_level",
            "subdivision": "levels",
            "vertex_group": "vertex_group",
        }
        settings = displacing.Settings(
            self.method,
            self.projection,
            self.strength or None,
            None if self.keep_volume else self.mid_level,
            self._levels(),
            self.vertex_group,
            self.size,
            context.scene.evoloom.apply_as == "LIVE",
            frozenset(field for name, field in fields.items() if not is_set(name)),
        )
        remarks = yield from displacing.displace(
            editing.active_genome(context.scene), _meshes(context), settings
        )
        return f"Displaced{remarks}"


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
        self.adopt_projection(context)
        return set(context.window_manager.invoke_props_dialog(self, confirm_text="Bake"))

    def draw(self, context: Context) -> None:
        self.layout.use_property_split = True
        names = ["target", "projection"]
        if self.target == "IMAGES":
            names += ["size", "padding", "directory"]
            names += ["preset", "template", "height_format", "overwrite"] * bool(self.directory)
        for name in names:
            self.layout.prop(self, name)

    def steps(self, context: Context) -> Steps:
        from ..blender_data.actions import baking
        from ..blender_data.state import editing

        self.adopt_projection(context)
        genome, output, remarks = editing.active_genome(context.scene), self.output(), ""
        places = baking.placed(genome, _meshes(context), self.projection)
        if self.target == "COLOR_ATTRIBUTE":
            baking.to_color_attribute(genome, places)
        else:
            folder = paths.resolve(self.directory) if self.directory else None
            settings = baking.Settings(
                output,
                self.padding if self.padding >= 0 else None,
                folder,
                self.overwrite,
                is_relative=paths.is_relative(self.directory),
            )
            remarks = yield from baking.to_images(genome, places, settings)
        reveal_materials(self)
        return f"Baked {counted(places)}{remarks}"


CLASSES = (EVOLOOM_OT_displace, EVOLOOM_OT_bake)
