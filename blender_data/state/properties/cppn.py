"""The controls of the CPPN kind."""

from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ....evo_core.kinds.cppn.info import COLORINGS, MAX_FOLDS, MAX_LATENT, MAX_ZOOM, MIN_ZOOM
from ....evo_core.kinds.networks.options import ACTIVATIONS, LATENTS, NetworkOptions
from ....evo_core.support.limits import MAX_DEPTH, MAX_WIDTH
from .control import control, group, kind_group, relief_control, seamless_control

ActivationSwitches = group(
    "ActivationSwitches",
    {
        name: BoolProperty(
            name=label, description="Let new neurons use this", default=True, options=set()
        )
        for name, label in ACTIVATIONS.items()
    },
)

CppnSettings = kind_group(
    "cppn",
    depth=IntProperty(
        name="Depth",
        description="Hidden layers in random layered networks",
        default=NetworkOptions.depth,
        min=1,
        max=MAX_DEPTH,
        options=set(),
    ),
    width=IntProperty(
        name="Width",
        description="Neurons in each layer of random layered networks",
        default=NetworkOptions.width,
        min=1,
        max=MAX_WIDTH,
        options=set(),
    ),
    activations=PointerProperty(type=ActivationSwitches),
    coloring=control(
        EnumProperty,
        "coloring",
        name="Coloring",
        items=[(name, *texts) for name, texts in COLORINGS.items()],
    ),
    mirror=control(BoolProperty, "mirror", name="Mirror", description="Make left and right alike"),
    folds=control(
        IntProperty,
        "folds",
        name="Radial",
        description="Repeat the picture around its center",
        default=1,
        min=1,
        max=MAX_FOLDS,
    ),
    zoom=control(
        FloatProperty,
        "zoom",
        name="Zoom",
        default=1,
        min=MIN_ZOOM,
        max=MAX_ZOOM,
        soft_min=0.3,
        soft_max=4,
    ),
    relief=relief_control(),
    seamless=seamless_control(),
    latent=control(
        FloatVectorProperty,
        "latent",
        name="Latent",
        description="Move through nearby pictures. On Live Nodes, these take keyframes",
        size=LATENTS,
        min=-MAX_LATENT,
        max=MAX_LATENT,
        soft_min=-2,
        soft_max=2,
    ),
    # Kept here because panels never parse a genome.
    summary=StringProperty(),
)

CLASSES = (ActivationSwitches, CppnSettings)
