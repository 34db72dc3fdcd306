"""Look at one candidate at full size."""

from pathlib import Path

import bpy
from bpy.types import Context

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
        from ..blender_data import editing, exports, image_files, images
        from ..evo_core import rendering
        from ..evo_core.jobs import stage

        genome = editing.active_genome(context.scene)
        picture = yield from stage(rendering.picture_job(genome, (self.width, self.height)), 0, 0.6)
        file = image_files.ImageFile(Path(f"{_NAME}.png"), picture, notes=exports.notes(genome))
        made = yield from stage(images.packed({_NAME: file}), 0.6, 1)
        images.show(made[_NAME], _NAME)
        return f"Made the image {made[_NAME].name}"


CLASSES = (EVOLOOM_OT_view,)
