"""The controls of the Flower, Shirt and Ship kinds."""

from bpy.props import BoolProperty, EnumProperty, FloatProperty

from ....evo_core.kinds.flower.info import PETALS
from ....evo_core.kinds.ship.info import (
    FITTINGS,
    HULL,
    HULL_RELIEFS,
    LIVERY,
    MAX_SHIP_METERS,
    MIN_SHIP_METERS,
    SHIP_PARTS,
    WINGS,
)
from ....evo_core.kinds.shirt.info import PRINT_LAYOUTS
from .control import color_control, control, gene_controls, kind_group

_FLOWER = gene_controls(PETALS) | {
    "marking_color": color_control("marking_color", "Markings"),
    "center_color": color_control("center_color", "Center"),
    "pollen_color": color_control("pollen_color", "Pollen"),
}

FlowerSettings = kind_group("flower", **_FLOWER)

ShirtSettings = kind_group(
    "shirt",
    cloth=color_control("cloth", "Cloth"),
    layout=control(
        EnumProperty,
        "layout",
        name="Print",
        items=[(name, label, "") for name, label in PRINT_LAYOUTS.items()],
    ),
    **_FLOWER,
)

ShipSettings = kind_group(
    "ship",
    meters=control(
        FloatProperty,
        "meters",
        name="Length (m)",
        description="From nose to tail",
        default=20,
        min=MIN_SHIP_METERS,
        max=MAX_SHIP_METERS,
        step=100,
    ),
    color=color_control("color", "Hull"),
    accent=color_control("accent", "Accent"),
    glow=color_control("glow", "Engines"),
    is_painted=control(
        BoolProperty,
        "is_painted",
        name="Paint Over Skin",
        description="Give the skin the hull's color instead of its own",
    ),
    relief=control(
        EnumProperty,
        "relief",
        name="Relief",
        items=[(name, *texts) for name, texts in HULL_RELIEFS.items()],
    ),
    **gene_controls(HULL | WINGS | FITTINGS | LIVERY),
    **{
        f"has_{part}": control(
            BoolProperty,
            f"has_{part}",
            name=part.replace("_", " ").title(),
            description="Grow this kind of part",
        )
        for parts in SHIP_PARTS.values()
        for part in parts
    },
)

CLASSES = (FlowerSettings, ShirtSettings, ShipSettings)
