"""The ways in which a pattern can meet a model, and give it relief."""

from enum import StrEnum
from typing import NamedTuple


class Projection(StrEnum):
    AUTO = "AUTO"
    UV = "UV"
    BOX = "BOX"
    SOLID = "SOLID"
    # The tile, wrapped around the model.
    SURFACE = "SURFACE"
    # Surface, with the tile shifted from place to place to hide its repeats.
    SHUFFLED = "SHUFFLED"
    # Surface for live nodes, which cannot tile: a plane through the solid pattern.
    SLICE = "SLICE"
    # Solid as Auto has it: upright in the scene, and the same whichever way a face looks.
    CARVED = "CARVED"

    @property
    def is_solid(self) -> bool:
        return self in (Projection.SOLID, Projection.CARVED)

    @property
    def is_spatial(self) -> bool:
        """Whether its coordinates are places in space, and so have no seams."""
        return self.is_solid or self == Projection.BOX

    @property
    def is_tiled(self) -> bool:
        """Whether its coordinates are UVs, at which the tile's images can be read."""
        return self in (Projection.UV, Projection.SURFACE, Projection.SHUFFLED)


class Traits(NamedTuple):
    """What decides how a pattern should lie on a model."""

    # Whether it has rows of bricks, planks or threads, which only exist in a plane.
    has_courses: bool = False
    # The axis, 0 for u or 1 for v, that should run along each part.
    grain: int | None = None
    # Whether it is drawn out sideways, as strata are.
    is_layered: bool = False
    # How often its joints repeat within one tile, along u and along v.
    repeats: tuple[int, int] = (1, 1)
    # Whether it has flat marks, such as scratches, that a solid must turn toward each face.
    has_decals: bool = False


class Adjustment(NamedTuple):
    """What the artist has asked of one object's placement."""

    # In radians and in tiles.
    rotation: float = 0.0
    offset: tuple[float, float] = (0.0, 0.0)
    # Whether one tile spans the object, whatever its real size.
    fit: bool = False

    @property
    def shift(self) -> tuple[float, float]:
        """What is added to the UVs. A fitted tile has its center on the object's."""
        center = 0.5 if self.fit else 0.0
        return center - self.offset[0], center - self.offset[1]


class DisplaceMethod(StrEnum):
    MODIFIER = "MODIFIER"
    SHAPE_KEY = "SHAPE_KEY"
    SHADER = "SHADER"
    BUMP = "BUMP"


class ReliefMethod(StrEnum):
    """How a material shows height. BUMP and BOTH are Blender's methods of displacement."""

    NONE = "NONE"
    NORMAL = "NORMAL"
    BUMP = "BUMP"
    BOTH = "BOTH"


class SourceChoice(StrEnum):
    """Which pattern a bake or a displacement takes."""

    AUTO = "AUTO"
    WORN = "WORN"
    CANDIDATE = "CANDIDATE"
