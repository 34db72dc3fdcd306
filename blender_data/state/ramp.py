"""The Color Ramp in which a palette is edited. A scene cannot hold one, so a hidden group does."""

import re
from collections.abc import Sequence

import bpy

from ...evo_core.support.rgb import Palette, Stop
from .. import nodes, working_space
from .properties import SceneSettings

_NODE = "Palette"
FIRST_PALETTE: Palette = (
    (0.0, 0.004, 0.010, 0.028),
    (0.3, 0.010, 0.105, 0.140),
    (0.55, 0.330, 0.420, 0.330),
    (0.75, 0.850, 0.690, 0.420),
    (1.0, 0.600, 0.110, 0.030),
)
_SAMPLED_STOPS = 32
_CONVERSION_ERROR = 1e-3


def node(settings: SceneSettings) -> bpy.types.Node | None:
    return settings.ramps.nodes.get(_NODE) if settings.ramps else None


def was_edited(settings: SceneSettings) -> bool:
    """A ramp sends no update, so compare it with how it was last seen."""
    found = node(settings)
    if found is None or repr(stops := _stops(found.color_ramp)) == settings.seen_stops:
        return False
    if settings.seen_space == working_space.key():
        return True
    # Blender converts every ramp when the working space changes, and that is no edit.
    return not _is_close(_in_rec709(stops), _seen(settings))


def read(settings: SceneSettings) -> Palette:
    """In Rec.709. Unless it was edited, exactly the palette that it was given."""
    found = node(settings)
    if found is None:
        show(settings, FIRST_PALETTE)
    elif was_edited(settings):
        _remember(settings, _in_rec709(_stops(found.color_ramp)))
    return _seen(settings)


def show(settings: SceneSettings, palette: Palette) -> None:
    own(settings)
    if settings.ramps is None:
        settings.ramps = bpy.data.node_groups.new(".Evoloom Palette", "ShaderNodeTree")
    if node(settings) is None:
        settings.ramps.nodes.new("ShaderNodeValToRGB").name = _NODE
    ramp = settings.ramps.nodes[_NODE].color_ramp
    # Leave the artist's handles alone if they already give this.
    if _in_rec709(_stops(ramp)) != palette:
        nodes.fill_ramp(ramp, palette)
    _remember(settings, palette)


def _remember(settings: SceneSettings, palette: Palette) -> None:
    settings.seen_stops = repr(_stops(settings.ramps.nodes[_NODE].color_ramp))
    settings.seen_palette = repr(palette)


def _seen(settings: SceneSettings) -> Palette:
    # In files of 1.0.0, the stops are the palette.
    numbers = map(float, re.findall(r"[^\s(),]+", settings.seen_palette or settings.seen_stops))
    return tuple(zip(numbers, numbers, numbers, numbers, strict=True))


def _is_close(first: Palette, second: Palette) -> bool:
    return len(first) == len(second) and all(
        abs(a - b) < _CONVERSION_ERROR
        for stops in zip(first, second, strict=True)
        for a, b in zip(*stops, strict=True)
    )


def _in_rec709(stops: Palette) -> Palette:
    return tuple(_tidy(at, working_space.to_rec709(color)) for at, *color in stops)


def _tidy(position: float, color: Sequence[float]) -> Stop:
    at, red, green, blue = (round(min(max(each, 0.0), 1.0), 5) for each in (position, *color[:3]))
    return at, red, green, blue


def own(settings: SceneSettings) -> None:
    """A copied scene starts out sharing its original's ramp."""
    if (
        settings.ramps
        and sum(scene.evoloom.ramps == settings.ramps for scene in bpy.data.scenes) > 1
    ):
        settings.ramps = settings.ramps.copy()


def _stops(ramp: bpy.types.ColorRamp) -> Palette:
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
