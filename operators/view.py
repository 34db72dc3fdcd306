"""Look at one candidate at full size."""

import bpy
from bpy.types import Context

from ..evo_core.support.limits import width_and_height
from .base import JobOperator, Steps
from .files import side_property

_NAME = "Evoloom View"


class EVOLOOM_OT_view(JobOperator):
    """Open the active candidate in an Image Editor, at any size"""

    bl_idname = "evoloom.view"
    bl_label = "View Large"

    width: side_property("Width", 1536)
    height: side_property("Height", 1536)

    def invoke(self, context: Context, event: bpy.types.Event) -> set[str]:
        return set(context.window_manager.invoke_props_dialog(self, confirm_text="View"))

    def steps(self, context: Context) -> Steps:
        from ..blender_data.materials import images, pictures
        from ..blender_data.state import editing

        settings, size = context.scene.evoloom, width_and_height((self.width, self.height))
        genome = editing.active_genome(context.scene)
        image = yield from pictures.packed(genome, size, settings.view, settings.shown_turn)
        images.show(image, _NAME)
        return f"Made the image {image.name}"


CLASSES = (EVOLOOM_OT_view,)
