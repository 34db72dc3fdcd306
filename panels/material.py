"""The Material kind's panels."""

from bpy.types import Context

from . import actions
from .sidebar import Section


class EditMaterial(Section):
    bl_label = "Edit"
    kind = "material"

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, context.scene.evoloom
        material = settings.material
        column = layout.column(align=True)
        column.prop(material, "meters")
        column.prop(material, "relief_mm")
        row = layout.row(align=True)
        for index, item in enumerate(material.bl_rna.properties["substance"].enum_items):
            button = row.row(align=True)
            button.active = material.substances_in_use[index]
            button.prop_enum(material, "substance", item.identifier)
        actions.draw_ramp(layout, settings)
        layout.prop(material, "roughness")
        layout.prop(material, "metallic")
        if material.has_lights:
            layout.row().prop(material, "glow")
