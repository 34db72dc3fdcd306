"""The controls of the Shirt kind."""

from bpy.props import EnumProperty

from ....evo_core.kinds.shirt.info import PRINT_LAYOUTS
from .control import color_control, control, kind_group
from .flower import FLOWER_CONTROLS

ShirtSettings = kind_group(
    "shirt",
    cloth=color_control("cloth", "Cloth"),
    layout=control(
        EnumProperty,
        "layout",
        name="Print",
        items=[(name, label, "") for name, label in PRINT_LAYOUTS.items()],
    ),
    **FLOWER_CONTROLS,
)

CLASSES = (ShirtSettings,)
