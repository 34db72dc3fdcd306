"""The Color Ramp in which a palette is edited. A scene cannot hold one, so a hidden group does."""

import bpy

from ..evo_core.steering import Palette
from .properties import Settings

_NODE = "Palette"
FIRST_PALETTE: Palette = (
    (0.0, 0.004, 0.010, 0.028),
    (0.3, 0.010, 0.105, 0.140),
    (0.55, 0.330, 0.420, 0.330),
    (0.75, 0.850, 0.690, 0.420),
    (1.0, 0.600, 0.110, 0.030),
)
_SAMPLED_STOPS = 32


def node(settings: Settings) -> bpy.types.Node | None:
    return settings.ramps.nodes.get(_NODE) if settings.ramps else None


def was_edited(settings: Settings) -> bool:
    """A ramp sends no update, so compare it with how it was last seen."""
    found = node(settings)
    return found is not None and repr(_stops(found.color_ramp)) != settings.seen_stops


def read(settings: Settings) -> Palette:
    found = node(settings)
    if found is None:
        show(settings, FIRST_PALETTE)
        return read(settings)
    palette = _stops(found.color_ramp)
    settings.seen_stops = repr(palette)
    return palette


def show(settings: Settings, palette: Palette) -> None:
    own(settings)
    if settings.ramps is None:
        settings.ramps = bpy.data.node_groups.new(".Evoloom Palette", "ShaderNodeTree")
    if node(settings) is None:
        settings.ramps.nodes.new("ShaderNodeValToRGB").name = _NODE
    ramp = settings.ramps.nodes[_NODE].color_ramp
    if _stops(ramp) != palette:  # Leave the artist's handles alone if they already give this.
        fill(ramp, palette)
    settings.seen_stops = repr(_stops(ramp))


def own(settings: Settings) -> None:
    """A copied scene starts out sharing its original's ramp."""
    if (
        settings.ramps
        and sum(scene.evoloom.ramps == settings.ramps for scene in bpy.data.scenes) > 1
    ):
        settings.ramps = settings.ramps.copy()


def fill(ramp: bpy.types.ColorRamp, palette: Palette) -> None:
    ramp.color_mode, ramp.interpolation = "RGB", "LINEAR"
    while len(ramp.elements) > 1:
        ramp.elements.remove(ramp.elements[-1])
    ramp.elements[0].position = palette[0][0]
    for stop in palette[1:]:
        ramp.elements.new(stop[0])
    for element, stop in zip(ramp.elements, palette, strict=True):
        element.color = (*stop[1:], 1.0)


def _stops(ramp: bpy.types.ColorRamp) -> Palette:
    """A palette is linear in RGB, so a ramp of any other sort is sampled."""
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

    def tidy(number: float) -> float:
        return round(min(max(number, 0.0), 1.0), 5)

    return tuple((tidy(at), tidy(color[0]), tidy(color[1]), tidy(color[2])) for at, color in stops)
