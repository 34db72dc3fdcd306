"""Palettes as Color Ramps. A palette is in Rec.709, and a ramp is in the working space."""

from collections.abc import Sequence

import bpy

from ...evo_core.support.rgb import Palette, Stop
from .. import working_space

_SAMPLED_STOPS = 32
_CONVERSION_ERROR = 1e-3


def fill(ramp: bpy.types.ColorRamp, palette: Palette) -> None:
    ramp.color_mode, ramp.interpolation = "RGB", "LINEAR"
    while len(ramp.elements) > 1:
        ramp.elements.remove(ramp.elements[-1])
    ramp.elements[0].position = palette[0][0]
    for stop in palette[1:]:
        ramp.elements.new(stop[0])
    for element, stop in zip(ramp.elements, palette, strict=True):
        element.color = (*working_space.from_rec709(stop[1:]), 1.0)


def is_close(first: Palette, second: Palette) -> bool:
    return len(first) == len(second) and all(
        abs(a - b) < _CONVERSION_ERROR
        for stops in zip(first, second, strict=True)
        for a, b in zip(*stops, strict=True)
    )


def in_rec709(stops: Palette) -> Palette:
    return tuple(_tidy(at, working_space.to_rec709(color)) for at, *color in stops)


def _tidy(position: float, color: Sequence[float]) -> Stop:
    at, red, green, blue = (round(min(max(each, 0.0), 1.0), 5) for each in (position, *color[:3]))
    return at, red, green, blue


def stops_of(ramp: bpy.types.ColorRamp) -> Palette:
    """In the working space. A palette is linear in RGB, so a ramp of any other sort is sampled."""
    stops = [(element.position, element.color[:]) for element in ramp.elements]
    if ramp.color_mode == "RGB" and ramp.interpolation == "CONSTANT" and len(stops) <= 16:
        ends = [position for position, _ in stops[1:]] + [1.0]
        stops = [
            (at, color)
            for (start, color), end in zip(stops, ends, strict=True)
            for at in (start, end)
        ]
    elif (ramp.color_mode, ramp.interpolation) != ("RGB", "LINEAR"):
        positions = [index / (_SAMPLED_STOPS - 1) for index in range(_SAMPLED_STOPS)]
        stops = [(position, ramp.evaluate(position)[:]) for position in positions]
    return tuple(_tidy(*stop) for stop in stops)
