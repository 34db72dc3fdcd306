"""What an artist sets before a fit. Imports nothing heavy, so panels can list the choices."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple

from ...support.errors import InputError, require_choice
from ...support.limits import MAX_FIT_SIDE, MAX_ISLANDS, MAX_POPULATION, MAX_SHAPES, whole_number

# By name and label. Append only: kernels and .blend files store the position.
FORMS = {
    "triangle": "Triangle",
    "polygon": "Polygon",
    "rectangle": "Rectangle",
    "rotated-rectangle": "Rotated Rectangle",
    "ellipse": "Ellipse",
    "rotated-ellipse": "Rotated Ellipse",
    "circle": "Circle",
}
MAX_CORNERS = 8
MIN_FIT_SIDE = 16
HIGHEST = {"error": 255, "seconds": 1_000_000, "shape_cost": 100, "detail": 1, "top_bias": 1}
FEWEST_ROWS = 8
_SMALL_SIDE = 128
_PIXELS_PER_SHAPE = 128


class Effort(NamedTuple):
    description: str
    # Places that are tried for each new shape.
    trials: int
    # Generations each time that the picture has grown by a third, and once it is full.
    while_growing: int
    when_full: int


EFFORTS = {
    "draft": Effort("Place the shapes and go over them once", 3, 0, 1),
    "quick": Effort("Go over the shapes a few times", 4, 1, 10),
    "normal": Effort("Go over the shapes until little is left to gain", 8, 1, 100),
    "best": Effort(
        "Take eight times as long as Normal, for a slightly closer likeness", 16, 4, 800
    ),
}


@dataclass(frozen=True)
class FitOptions:
    """A fit ends at whichever of `shapes`, `error`, `seconds` and `shape_cost` it meets first."""

    shapes: int = 200
    forms: tuple[str, ...] = ("triangle",)
    corners: int = 5
    # From 1 to 255. With None, each shape evolves its own.
    alpha: int | None = 128
    effort: str = "normal"
    # The root mean square error, from 0 to 255.
    error: float | None = None
    seconds: float | None = None
    # The percentage of the squared error that a shape must remove.
    shape_cost: float = 0.0
    # From 0 to 1: how much more edges and texture count than flat areas.
    detail: float = 0.0
    # The children that compete to replace a shape.
    population: int = 1
    # From 0 to 1: how much of the bottom shapes' mutations goes to the top ones.
    top_bias: float = 0.5
    islands: int = 2
    # The longer side that the photo is compared at. None follows the number of shapes.
    resolution: int | None = None

    def __post_init__(self) -> None:
        forms = (self.forms,) if isinstance(self.forms, str) else tuple(self.forms)
        if not forms:
            raise InputError("choose at least one type of shape")
        for form in forms:
            require_choice("shape", form, tuple(FORMS))
        object.__setattr__(self, "forms", tuple(form for form in FORMS if form in forms))
        require_choice("effort", self.effort, tuple(EFFORTS))
        whole_number(self.shapes, "shapes", 1, MAX_SHAPES)
        whole_number(self.corners, "corners", 4, MAX_CORNERS)
        whole_number(self.population, "population", 1, MAX_POPULATION)
        whole_number(self.islands, "islands", 1, MAX_ISLANDS)
        if self.alpha is not None:
            whole_number(self.alpha, "alpha", 1, 255)
        if self.resolution is not None:
            whole_number(self.resolution, "resolution", MIN_FIT_SIDE, MAX_FIT_SIDE)
        for name, high in HIGHEST.items():
            value = getattr(self, name)
            if value is None and name in ("error", "seconds"):
                continue
            if not isinstance(value, Real) or not 0 <= float(value) <= high:
                raise InputError(f"{name} must be a number from 0 to {high:,}, not {value!r}")

    def working_size(self, width: int, height: int) -> tuple[int, int]:
        """More shapes get more pixels, even more than the photo has, since edges split pixels."""
        longer, wanted = max(width, height), _PIXELS_PER_SHAPE * self.shapes
        scale = math.sqrt(max(wanted, 256 * 256) / width / height)
        if scale > 1:
            scale = max(round(math.sqrt(wanted / width / height)), math.ceil(_SMALL_SIDE / longer))
        scale = self.resolution / longer if self.resolution else min(scale, MAX_FIT_SIDE / longer)
        # An enlarged pixel becomes a whole number of them.
        across, down = (
            side * max(int(scale), math.ceil(FEWEST_ROWS / side))
            if scale > 1 or side < FEWEST_ROWS
            else max(round(side * scale), FEWEST_ROWS)
            for side in (width, height)
        )
        return across, down
