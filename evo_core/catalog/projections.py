"""The ways in which a pattern can meet a model."""


class Projection(StrEnum):
    AUTO = "AUTO"
    UV = "UV"
    BOX = "BOX"
    SOLID = "SOLID"
