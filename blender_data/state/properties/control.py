"""Properties that edit the genomes on show."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, IntProperty
from bpy.types import ID, Context, PropertyGroup

from ....evo_core.catalog.genes import Genes
from ....evo_core.kinds.registry import KINDS
from ....evo_core.support.limits import MAX_RELIEF

# Takes the scene or object that owns a control, and the name of what that has changed.
Listener = Callable[[ID, str], None]
_listener: Listener | None = None


def set_listener(listener: Listener | None) -> None:
    global _listener
    _listener = listener


@contextmanager
def silently() -> Iterator[None]:
    """Set controls to show a genome, without editing genomes in turn."""
    before = _listener
    set_listener(None)
    try:
        yield
    finally:
        set_listener(before)


def control(make: Callable[..., Any], gene: str, **options: Any) -> Any:
    """A property that edits a gene whenever it changes."""

    def update(self: PropertyGroup, context: Context) -> None:
        if _listener:
            _listener(self.id_data, gene)

    return make(update=update, options=set(), **options)


def color_control(gene: str, label: str) -> Any:
    return control(FloatVectorProperty, gene, name=label, min=0, max=1, subtype="COLOR")


def relief_control() -> Any:
    return control(
        FloatProperty,
        "relief",
        name="Relief",
        description="Raise the surface by the picture's value, in percent of its width",
        min=0,
        max=MAX_RELIEF,
        soft_max=5,
        subtype="PERCENTAGE",
    )


def seamless_control() -> Any:
    return control(
        BoolProperty,
        "seamless",
        name="Seamless",
        description="Blend the borders so that the picture tiles",
    )


def gene_controls(genes: Genes) -> dict[str, Any]:
    return {
        name: control(
            IntProperty if gene.is_whole else FloatProperty,
            name,
            name=gene.label,
            description=gene.description,
            default=gene.low,
            min=gene.low,
            max=gene.high,
        )
        for name, gene in genes.items()
    }


def group(name: str, properties: dict[str, Any], base: type = PropertyGroup) -> Any:
    return type(name, (base,), {"__annotations__": properties})


def steering_controls(kind: str) -> dict[str, Any]:
    """Its family, and a lock for each of its sections."""
    info = KINDS[kind]
    family = control(
        EnumProperty,
        "family",
        name="Family",
        description="Show this family's starters, and draw from it. Picks and pins stay",
        items=[(name, label, "") for name, label in info.families],
    )
    return {"family": family} | {
        f"lock_{section}": BoolProperty(
            name=section.title(),
            description=f"Keep the first parent's {section} in every child, and in Randomize",
            options=set(),
        )
        for section in info.sections
    }


def kind_group(kind: str, **properties: Any) -> Any:
    return group(f"{kind.title()}SceneSettings", steering_controls(kind) | properties)


def locks(controls: PropertyGroup, kind: str) -> set[str]:
    return {section for section in KINDS[kind].sections if getattr(controls, f"lock_{section}")}
