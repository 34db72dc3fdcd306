"""Displace the selected meshes."""

from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty
from bpy.types import Context, Event, Object

from ..blender_data.meshes import targets
from ..evo_core.catalog.projections import DisplaceMethod
from ..evo_core.support.wording import with_remarks
from .bake import OnMeshes, meshes
from .base import Status, Steps
from .files import side_property


class EVOLOOM_OT_displace(OnMeshes):
    """Give the selected meshes the relief of their material, or of the active candidate"""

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
        description="Each level makes four times the faces. At -1, a quarter million in all",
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
        if len(meshes(context)) == 1:
            self._show_present(meshes(context)[0])
        return self.open_dialog(context)

    def _show_present(self, obj: Object) -> None:
        """The dialog starts from the object's displacement, if it has one."""
        from ..blender_data.actions import displacement_plans

        earlier = displacement_plans.earlier_choices(obj, DisplaceMethod(self.method))
        earlier["subdivision"] = targets.subdivided(obj, earlier.pop("levels", None))[0]
        earlier["keep_volume"] = "mid_level" not in earlier
        for name, value in earlier.items():
            if not self.properties.is_property_set(name):
                setattr(self, name, value)

    def draw(self, context: Context) -> None:
        layout = self.layout
        self.draw_source(context)
        for name in ("method", "projection", "strength", "keep_volume"):
            layout.prop(self, name)
        if not self.keep_volume:
            layout.prop(self, "mid_level")
        if self.method in ("MODIFIER", "SHAPE_KEY") and context.object:
            layout.prop_search(self, "vertex_group", context.object, "vertex_groups")
        if self.method in ("MODIFIER", "SHADER"):
            layout.prop(self, "subdivision")
            objects = meshes(context)
            faces = sum(targets.subdivided(obj, self._levels(), len(objects))[1] for obj in objects)
            layout.label(
                text=f"This makes about {faces:,} faces", icon="ERROR" if faces > 2e6 else "INFO"
            )

    def _levels(self) -> int | None:
        return self.subdivision if self.subdivision >= 0 else None

    def steps(self, context: Context) -> Steps:
        from ..blender_data.actions import displacement_plans, displacing

        is_set = self.properties.is_property_set
        if is_set("mid_level") and not is_set("keep_volume"):
            self.keep_volume = False
        fields = {
            "strength": "strength",
            "keep_volume": "mid_level",
            "subdivision": "levels",
            "vertex_group": "vertex_group",
        }
        options = displacement_plans.DisplaceOptions(
            DisplaceMethod(self.method),
            self.chosen_projection(context),
            self.strength or None,
            None if self.keep_volume else self.mid_level,
            self._levels(),
            self.vertex_group,
            self.size,
            context.scene.evoloom.apply_as == "LIVE",
            frozenset(field for name, field in fields.items() if not is_set(name)),
        )
        remarks = yield from displacing.displace(meshes(context), self.source_for(context), options)
        return with_remarks("Displaced", remarks)


CLASSES = (EVOLOOM_OT_displace,)
