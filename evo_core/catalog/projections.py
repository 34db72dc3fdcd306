"""The ways in which a pattern can meet a model, and give it relief."""

from enum import StrEnum


class Projection(StrEnum):
    AUTO = "AUTO"
    UV = "UV"
    BOX = "BOX"
    SOLID = "SOLID"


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
