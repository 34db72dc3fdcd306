"""The controls of the Material kind."""

from typing import Any

from bpy.props import (
    BoolProperty,
    BoolVectorProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
)
from bpy.types import PropertyGroup

from ....evo_core.kinds.registry import KINDS
from ....evo_core.support.limits import MAX_METERS, MAX_RELIEF_MM, MIN_METERS
from .control import control, group, locks, steering_controls

_SECTIONS = KINDS["material"].sections
# What each choice of Vary leaves locked.
_VARY_LOCKS = [
    set(),
    {"pattern", "finish", "scale"},
    {"palette", "finish", "scale"},
    {"pattern", "palette", "scale"},
]


def _get_vary(settings: "MaterialSettings") -> int:
    locked = locks(settings, "material")
    return _VARY_LOCKS.index(locked) if locked in _VARY_LOCKS else 0


def _set_vary(settings: "MaterialSettings", choice: int) -> None:
    for section in _SECTIONS:
        setattr(settings, f"lock_{section}", section in _VARY_LOCKS[choice])


_Steering: Any = group("MaterialSteering", steering_controls("material"), object)


class MaterialSettings(_Steering, PropertyGroup):
    vary: EnumProperty(
        name="Vary",
        items=[
            ("ALL", "All", "Vary whatever is not locked"),
            ("COLORS", "Colors", "Vary only the colors"),
            ("PATTERN", "Pattern", "Vary only the pattern"),
            ("FINISH", "Finish", "Vary only roughness and metal"),
        ],
        get=_get_vary,
        set=_set_vary,
        options=set(),
    )
    substance: control(
        EnumProperty,
        "substance",
        name="Substance",
        items=[
            ("base", "Base", "Edit the main substance"),
            ("joint", "Joints", "Edit mortar, grout and gaps"),
            ("coat", "Coat", "Edit moss, rust, paint or veins"),
            ("accent", "Accent", "Edit pebbles, markings or a second coat"),
        ],
    )
    roughness: control(
        FloatProperty,
        "roughness",
        name="Roughness",
        description="Of the chosen substance",
        min=0,
        max=1,
        subtype="FACTOR",
    )
    metallic: control(
        BoolProperty, "metallic", name="Metallic", description="Make the chosen substance a metal"
    )
    glow: control(
        FloatVectorProperty,
        "glow",
        name="Lights",
        description="The color of the lights",
        min=0,
        max=1,
        subtype="COLOR",
    )
    meters: control(
        FloatProperty,
        "meters",
        name="Tile Size (m)",
        description="How many meters one tile covers",
        default=1,
        min=MIN_METERS,
        max=MAX_METERS,
        soft_min=0.05,
        soft_max=10,
    )
    relief_mm: control(
        FloatProperty,
        "relief_mm",
        name="Relief (mm)",
        description="From the height map's black to its white",
        min=0,
        max=MAX_RELIEF_MM,
        soft_max=500,
        step=10,
    )
    # Facts about the active genome, kept here because panels never parse one.
    substances_in_use: BoolVectorProperty(size=4)
    substance_in_ramp: IntProperty()
    has_lights: BoolProperty()


CLASSES = (MaterialSettings,)
