"""An object's rotation, offset and fit, for its active material slot."""

from typing import Any

from bpy.props import BoolProperty, FloatProperty, FloatVectorProperty
from bpy.types import PropertyGroup

from ...meshes import adjustments
from .control import control, group

# Each property's type and options, for the panel and for Apply.
FIELDS: dict[str, tuple[Any, dict[str, Any]]] = {
    "rotation": (
        FloatProperty,
        {
            "name": "Rotation",
            "description": "Turn the pattern on the surface",
            "subtype": "ANGLE",
            "step": 100,
        },
    ),
    "offset": (
        FloatVectorProperty,
        {
            "name": "Offset",
            "description": "Slide the pattern, in tiles",
            "size": 2,
            "subtype": "XYZ",
            "step": 1,
        },
    ),
    "fit": (
        BoolProperty,
        {
            "name": "Fit to Object",
            "description": "Let one tile span the object, whatever its real size",
        },
    ),
}


def _control(name: str) -> Any:
    def get(self: PropertyGroup) -> Any:
        return getattr(adjustments.of(self.id_data), name)

    def put(self: PropertyGroup, value: Any) -> None:
        adjustments.keep(self.id_data, adjustments.of(self.id_data)._replace(**{name: value}))

    make, options = FIELDS[name]
    return control(make, "placement", get=get, set=put, **options)


PlacementSettings = group("PlacementSettings", {name: _control(name) for name in FIELDS})

CLASSES = (PlacementSettings,)
