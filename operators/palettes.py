"""Take colors from a photo."""

from bpy.props import BoolProperty, IntProperty
from bpy.types import Context, Event

from ..blender_data import paths
from .base import Operator, Status
from .files import path_property


class EVOLOOM_OT_palette_from_photo(Operator):
    """Fill the color ramp with a photo's main colors, from dark to light"""

    bl_idname = "evoloom.palette_from_photo"
    bl_label = "Colors from Photo"
    bl_options = {"UNDO"}

    filepath: path_property()
    filter_image: BoolProperty(default=True, options={"HIDDEN"})
    filter_folder: BoolProperty(default=True, options={"HIDDEN"})
    stops: IntProperty(name="Colors", default=6, min=2, max=16)

    def invoke(self, context: Context, event: Event) -> Status:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Context) -> None:
        from ..blender_data import editing, photos
        from ..evo_core.materials import palettes

        colors = photos.sample_colors(paths.resolve(self.filepath))
        editing.set_palette(context.scene, palettes.from_photo(colors, self.stops))


CLASSES = (EVOLOOM_OT_palette_from_photo,)
