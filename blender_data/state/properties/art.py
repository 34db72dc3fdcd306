"""The controls of the Art kind."""

from bpy.props import BoolProperty, EnumProperty, FloatProperty, PointerProperty
from bpy.types import PropertyGroup

from ....evo_core.kinds.art.info import (
    CLASSIC_SYMBOLS,
    MAX_FREQUENCY,
    MAX_SLICE,
    RICH_SYMBOLS,
    SYMBOLS,
    ArtOptions,
)
from .control import control, group, relief_control, seamless_control

# Separate switches, because a plain click on a flag enum would switch all the others off.
FunctionSwitches = group(
    "FunctionSwitches",
    {
        name: BoolProperty(
            name=each.label, description=each.description, default=True, options=set()
        )
        for name, each in SYMBOLS.items()
    },
)


class ArtSettings(PropertyGroup):
    mutation_type: EnumProperty(
        name="Mutation Type",
        items=[
            ("subtrees", "Subtrees", "Regrow a branch of the tree"),
            ("nodes", "Nodes", "Swap one function or number for another"),
            ("both", "Both", "Choose between subtrees and nodes at random"),
        ],
        default=ArtOptions.mutation_type,
        options=set(),
    )
    functions: PointerProperty(type=FunctionSwitches)
    use_rich_functions: BoolProperty(
        name="Richer Set",
        description="Add rings, rays, hard edges and glows to the seven classic functions",
        options=set(),
    )
    coloring: control(
        EnumProperty,
        "palette",
        name="Coloring",
        items=[
            ("SINE", "Sine", "Color the grid with three sine waves"),
            ("PALETTE", "Palette", "Color the grid with a ramp"),
        ],
    )
    frequency: control(
        FloatProperty,
        "frequency",
        name="Frequency",
        description="Repeat the colors more or less often",
        default=1.0,
        min=0.0,
        max=MAX_FREQUENCY,
        soft_min=0.1,
        soft_max=8.0,
    )
    black_and_white: control(
        BoolProperty, "black_and_white", name="Black & White", description="Show the grid in gray"
    )
    invert: control(BoolProperty, "invert", name="Invert", description="Reverse the colors")
    slice: control(
        FloatProperty,
        "slice",
        name="Slice",
        description="Move through the depth of pictures that use Z",
        min=-MAX_SLICE,
        max=MAX_SLICE,
        soft_min=-1.0,
        soft_max=1.0,
    )
    relief: relief_control()
    seamless: seamless_control()

    @property
    def enabled_functions(self) -> frozenset[str]:
        offered = CLASSIC_SYMBOLS | (RICH_SYMBOLS if self.use_rich_functions else {})
        return frozenset(name for name in offered if getattr(self.functions, name))


CLASSES = (FunctionSwitches, ArtSettings)
