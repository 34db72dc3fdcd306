"""The controls of Auto-Evolve."""

from bpy.props import EnumProperty, FloatProperty, IntProperty, StringProperty
from bpy.types import PropertyGroup

from ....evo_core.catalog import goals
from .history import Lineage


def liked_keys(lineage: Lineage | None) -> list[str]:
    """The pinned and the picked, then earlier parents from the latest back."""
    if lineage is None:
        return []
    pinned = [cell.name for cell in lineage.grid.cells if cell.pinned]
    earlier = [key for parents in lineage.parent_sets for key in parents.cells.keys()]  # noqa: SIM118
    return list(dict.fromkeys([*pinned, *lineage.grid.picks.keys(), *earlier]))


class EvolveSettings(PropertyGroup):
    objective: EnumProperty(
        name="Goal",
        items=[(name, *texts) for name, texts in goals.OBJECTIVES.items()],
        options=set(),
    )
    photo: StringProperty(
        name="Photo",
        description="A surface, seen straight on. Its middle square becomes one tile",
        subtype="FILE_PATH",
        options={"PATH_SUPPORTS_BLEND_RELATIVE"},
    )
    complexity: FloatProperty(
        name="Complexity",
        description="How hard the picture is to compress, where 0.5 is usual for the kind",
        default=goals.DEFAULT_COMPLEXITY,
        min=0.0,
        max=1.0,
        subtype="FACTOR",
        options=set(),
    )
    generations: IntProperty(
        name="Generations",
        description="How long to evolve. Each generation tries about sixty candidates",
        default=goals.DEFAULT_GENERATIONS,
        min=1,
        max=goals.MAX_GENERATIONS,
        soft_max=500,
        options=set(),
    )


CLASSES = (EvolveSettings,)
