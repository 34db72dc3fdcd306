"""What a scene stores. Undo, saving and appending carry all of it.

Users' .blend files hold these names and enum numbers, so they never change.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    BoolVectorProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Context, PropertyGroup

from ..evo_core.kinds import DEFAULT_KIND, KINDS, VIEWS
from ..evo_core.limits import MAX_METERS, MAX_POPULATION, MAX_RELIEF_MM, MIN_METERS
from ..evo_core.steering import (
    CLASSIC_SYMBOLS,
    MAX_FREQUENCY,
    MAX_RELIEF,
    MAX_SLICE,
    RICH_SYMBOLS,
    SYMBOLS,
    Steering,
)

APPLY_METHODS = [
    ("IMAGES", "Images", "Packed images, which any program can read"),
    (
        "LIVE",
        "Live Nodes",
        "A node group that stays sharp up close, and can be edited and animated",
    ),
]
PROJECTIONS = [
    ("AUTO", "Auto", "Choose from the pattern, the method and the object"),
    ("UV", "UV", "Follow the object's UVs"),
    ("BOX", "Triplanar", "Blend three flat projections"),
    ("SOLID", "Solid", "Carve the object out of the material, with no seams"),
]

_listening = True


@contextmanager
def silently() -> Iterator[None]:
    """Set controls to show a genome, without editing genomes in turn."""
    global _listening
    before, _listening = _listening, False
    try:
        yield
    finally:
        _listening = before


def control(make: Callable[..., Any], gene: str, **options: Any) -> Any:
    """A property that edits a gene whenever it changes."""

    def update(self: PropertyGroup, context: Context) -> None:
        if _listening:
            from . import editing

            editing.control_changed(self.id_data, gene)

    return make(update=update, options=set(), **options)


class StoredGenome(PropertyGroup):
    """Its name is the digest of its text, and is the key that cells refer to."""

    text: StringProperty()


class Cell(PropertyGroup):
    """Its name is a genome's key."""

    pinned: BoolProperty()


class Grid(PropertyGroup):
    cells: CollectionProperty(type=Cell)
    picks: CollectionProperty(type=Cell)
    active: IntProperty()
    generation: IntProperty()

    @property
    def active_key(self) -> str:
        return str(self.cells[self.active].name)


class Lineage(PropertyGroup):
    """All that a scene has bred of the kind that it is named after."""

    genomes: CollectionProperty(type=StoredGenome)
    grids: CollectionProperty(type=Grid)
    position: IntProperty()
    # Newest first.
    parent_sets: CollectionProperty(type=Grid)

    @property
    def grid(self) -> Grid:
        grid: Grid = self.grids[self.position]
        return grid


# Separate switches, because a plain click on a flag enum would switch all the others off.
FunctionSwitches = type(
    "FunctionSwitches",
    (PropertyGroup,),
    {
        "__annotations__": {
            name: BoolProperty(
                name=each.label, description=each.description, default=True, options=set()
            )
            for name, each in SYMBOLS.items()
        }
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
        default=Steering.mutation_type,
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
    relief: control(
        FloatProperty,
        "relief",
        name="Relief",
        description="Raise the surface by the picture's value, in percent of its width",
        min=0,
        max=MAX_RELIEF,
        soft_max=5,
        subtype="PERCENTAGE",
    )
    seamless: control(
        BoolProperty,
        "seamless",
        name="Seamless",
        description="Blend the borders so that the picture tiles",
    )

    @property
    def enabled_functions(self) -> frozenset[str]:
        offered = CLASSIC_SYMBOLS | (RICH_SYMBOLS if self.use_rich_functions else {})
        return frozenset(name for name in offered if getattr(self.functions, name))


_SECTIONS = KINDS["material"].sections
# What each choice of Vary leaves locked.
_VARY_LOCKS = [
    set(),
    {"pattern", "finish", "scale"},
    {"palette", "finish", "scale"},
    {"pattern", "palette", "scale"},
]


def _get_vary(settings: "MaterialSettings") -> int:
    return _VARY_LOCKS.index(settings.locks) if settings.locks in _VARY_LOCKS else 0


def _set_vary(settings: "MaterialSettings", choice: int) -> None:
    for section in _SECTIONS:
        setattr(settings, f"lock_{section}", section in _VARY_LOCKS[choice])


def _lock(label: str, what: str) -> Any:
    description = f"Keep the first parent's {what} in every child, and in Randomize"
    return BoolProperty(name=label, description=description, options=set())


class MaterialSettings(PropertyGroup):
    family: control(
        EnumProperty,
        "family",
        name="Family",
        description="Show this family's starters, and draw from it. Picks and pins stay",
        items=[(name, label, "") for name, label in KINDS["material"].families],
    )
    lock_pattern: _lock("Pattern", "shapes and layers")
    lock_palette: _lock("Palette", "colors")
    lock_finish: _lock("Finish", "roughness and metal")
    lock_scale: _lock("Scale", "tile size and relief")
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

    @property
    def locks(self) -> set[str]:
        return {section for section in _SECTIONS if getattr(self, f"lock_{section}")}


class Settings(PropertyGroup):
    kind: control(
        EnumProperty,
        "kind",
        name="Kind",
        description="What to breed. Each kind keeps its own grid and history",
        items=[(name, info.label, info.description) for name, info in KINDS.items()],
        default=DEFAULT_KIND,
    )
    population_size: IntProperty(
        name="Population",
        description="How many candidates the next grid has",
        default=15,
        min=3,
        max=MAX_POPULATION,
        options=set(),
    )
    variation: FloatProperty(
        name="Variation",
        description="How different the children look, from barely changed to wild",
        default=Steering.variation,
        min=0.0,
        max=1.0,
        subtype="FACTOR",
        options=set(),
    )
    mutation_rate: FloatProperty(
        name="Mutation Rate",
        description="The chance that a child of two parents also mutates",
        default=Steering.mutation_rate,
        min=0.0,
        max=1.0,
        subtype="FACTOR",
        options=set(),
    )
    use_balls: BoolProperty(
        name="Balls", description="Show the grid on balls instead of flat", options=set()
    )
    view: EnumProperty(
        name="View",
        description="How Preview, View Large and Save show the active candidate",
        items=[(name, label, "") for name, label in VIEWS.items()],
        options=set(),
    )
    use_live_preview: control(
        BoolProperty,
        "live_preview",
        name="Live Preview",
        description="Try each clicked candidate on the selected object. Switch off to restore it",
    )
    apply_as: EnumProperty(name="Apply As", items=APPLY_METHODS, options=set())
    projection: EnumProperty(name="Projection", items=PROJECTIONS, options=set())
    art: PointerProperty(type=ArtSettings)
    material: PointerProperty(type=MaterialSettings)
    lineages: CollectionProperty(type=Lineage)
    # The hidden node group whose Color Ramp the panel shows, and its stops when last read.
    ramps: PointerProperty(type=bpy.types.NodeTree)
    seen_stops: StringProperty()

    @property
    def lineage(self) -> Lineage | None:
        lineage: Lineage | None = self.lineages.get(self.kind)
        return lineage


_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    [StoredGenome, Cell, Grid, Lineage, FunctionSwitches, ArtSettings, MaterialSettings, Settings]
)


def register() -> None:
    _register_classes()
    bpy.types.Scene.evoloom = PointerProperty(type=Settings)


def unregister() -> None:
    del bpy.types.Scene.evoloom
    _unregister_classes()
