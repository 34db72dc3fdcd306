"""The controls of the Ship kind."""

from bpy.props import BoolProperty, EnumProperty, FloatProperty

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
from .control import color_control, control, gene_controls, kind_group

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

CLASSES = (ShipSettings,)
