"""A scene's fit of shapes to a photo: its controls, and its result."""

from functools import partial

import bpy
from bpy import props
from bpy.types import PropertyGroup

from ....evo_core.kinds.shapes.options import (
    EFFORTS,
    FORMS,
    HIGHEST,
    MAX_CORNERS,
    MIN_FIT_SIDE,
    FitOptions,
)
from ....evo_core.support.limits import MAX_FIT_SIDE, MAX_ISLANDS, MAX_POPULATION, MAX_SHAPES

# None of these can be animated.
_switch, _whole, _number = (
    partial(make, options=set())
    for make in (props.BoolProperty, props.IntProperty, props.FloatProperty)
)
_factor = partial(_number, min=0.0, max=1.0, subtype="FACTOR")


class FitSettings(PropertyGroup):
    photo: props.PointerProperty(type=bpy.types.Image, name="Photo", description="What to match")
    mask: props.PointerProperty(
        type=bpy.types.Image,
        name="Importance",
        description="Give more shapes to the parts that are white, or red, in this image",
    )
    shapes: _whole(
        name="Shapes",
        description="Stop adding shapes at this many",
        default=FitOptions.shapes,
        min=1,
        soft_max=2000,
        max=MAX_SHAPES,
    )
    forms: props.EnumProperty(
        name="Types",
        description="The types of shape. Shift-click to mix them",
        items=[(name, label, "") for name, label in FORMS.items()],
        default=set(FitOptions.forms),
        options={"ENUM_FLAG"},
    )
    corners: _whole(
        name="Corners",
        description="How many corners a polygon has",
        default=FitOptions.corners,
        min=4,
        max=MAX_CORNERS,
    )
    opacity: _factor(
        name="Opacity", description="How much each shape hides", default=0.5, min=1 / 255
    )
    evolve_opacity: _switch(
        name="Evolve Opacity",
        description="Let each shape find its own opacity, for a closer and crisper likeness",
    )
    effort: props.EnumProperty(
        name="Effort",
        items=[(name, name.title(), each.description) for name, each in EFFORTS.items()],
        default=FitOptions.effort,
        options=set(),
    )
    use_error: _switch(name="Stop at Error", description="Stop once the picture is close enough")
    error: _number(
        name="Error",
        description="The root mean square difference from the photo, from 0 to 255",
        default=15.0,
        min=0.0,
        max=HIGHEST["error"],
        precision=1,
        step=50,
    )
    use_seconds: _switch(name="Stop at Time", description="Stop when the time is up")
    seconds: _number(
        name="Seconds",
        description="The longest that a fit may take",
        default=10.0,
        min=0.1,
        max=HIGHEST["seconds"],
        precision=1,
        step=100,
    )
    shape_cost: _number(
        name="Shape Cost",
        description="Keep only shapes that remove this much of the error. 1% gives a few dozen",
        min=0.0,
        soft_max=3.0,
        max=HIGHEST["shape_cost"],
        precision=2,
        subtype="PERCENTAGE",
    )
    detail: _factor(name="Favor Detail", description="Count edges and texture above flat areas")
    population: _whole(
        name="Population",
        description="How many children compete to replace a shape. Few waste the least",
        default=FitOptions.population,
        min=1,
        max=MAX_POPULATION,
    )
    top_bias: _factor(
        name="Favor Top",
        description="Mutate the top shapes more than the bottom ones",
        default=FitOptions.top_bias,
    )
    islands: _whole(
        name="Islands",
        description="Evolve this many regions apart, each on a core, and cross-breed them",
        default=FitOptions.islands,
        min=1,
        max=MAX_ISLANDS,
    )
    resolution: _whole(
        name="Resolution",
        description="The longer side that the photo is compared at. 0 follows the number of shapes",
        min=0,
        max=MAX_FIT_SIDE,
        subtype="PIXEL",
    )
    # The result as a genome file's text, its digest, and a line about it for the panel.
    genome: props.StringProperty(options={"HIDDEN"})
    key: props.StringProperty(options={"HIDDEN"})
    caption: props.StringProperty(options={"HIDDEN"})

    def options(self) -> FitOptions:
        return FitOptions(
            shapes=self.shapes,
            forms=tuple(self.forms),
            corners=self.corners,
            alpha=None if self.evolve_opacity else round(self.opacity * 255),
            effort=self.effort,
            error=self.error if self.use_error else None,
            seconds=self.seconds if self.use_seconds else None,
            shape_cost=self.shape_cost,
            detail=self.detail,
            population=self.population,
            top_bias=self.top_bias,
            islands=self.islands,
            resolution=max(self.resolution, MIN_FIT_SIDE) if self.resolution else None,
        )


CLASSES = (FitSettings,)
