"""The Shirt kind's panels."""

from bpy.types import Context

from .flower import EditFlower
from .sidebar import Section


class EditShirtFlower(EditFlower):
    kind = "shirt"


class EditShirt(Section):
    bl_label = "Edit Shirt"
    kind = "shirt"

    def draw(self, context: Context) -> None:
        shirt = context.scene.evoloom.shirt
        self.layout.row().prop(shirt, "cloth")
        self.layout.row().prop(shirt, "layout", expand=True)


PANELS = (EditShirt, EditShirtFlower)
