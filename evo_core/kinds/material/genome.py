"""A material's four sections, and their lowering to the channels of a PBR surface."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

import numpy as np

from ...color.srgb import look_up
from ...field.cpu.tape import compile_tape
from ...field.evaluator import run_on_points
from ...field.graph import Graph, Value
from ...support.chance import r2_points
from ...support.limits import MAX_METERS, MAX_RELIEF_MM, MIN_METERS
from ...support.rgb import Palette
from ...surface.pbr import Channels
from . import fittings  # noqa: F401  (Importing it registers its productions.)
from .grammar import Node
from .place import Place
from .surfaces import BASE, Surface, grit

# Charcoal and fresh snow: 30 and 240 in sRGB.
DARKEST, LIGHTEST = 0.013, 0.871


class Pattern(NamedTuple):
    tree: Node
    # What becomes 0 and 1: in the tree's height, and in its base substance's tone.
    heights: tuple[float, float]
    tones: tuple[float, float]

    @property
    def span(self) -> float:
        """The tree's own relief, in tiles."""
        return self.heights[1] - self.heights[0]


class SubstanceColors(NamedTuple):
    # One for each substance.
    ramps: tuple[Palette, ...]
    glow: tuple[float, float, float]
    # How far hue wanders from place to place and from cell to cell.
    drift: float


class Finish(NamedTuple):
    # One for each substance.
    roughness: tuple[float, ...]
    metallic: tuple[bool, ...]
    # How much roughness varies with smudges and tone.
    mottling: float


class Scale(NamedTuple):
    meters: float
    relief_mm: float


@dataclass(frozen=True)
class Material:
    kind: ClassVar[str] = "material"
    # Only a hint of where mutation should look for new parts.
    family: str
    pattern: Pattern
    palette: SubstanceColors
    finish: Finish
    scale: Scale

    def with_tree(self, tree: Node) -> "Material":
        """Relief follows the tree, so that the parts which stay keep their depth."""
        pattern = leveled(tree)
        relief = self.scale.relief_mm * pattern.span / self.pattern.span
        return replace(self, pattern=pattern, scale=fitted_scale(self.scale.meters, relief))

    def channels(self, place: Place) -> Channels:
        surface: Surface = self.pattern.tree(place)
        graph, finish, ramps = place.u.graph, self.finish, self.palette.ramps
        tone = surface.tone.between(*self.pattern.tones)
        albedo = look_up(ramps[BASE], tone)
        roughness = graph.value(finish.roughness[BASE])
        metallic = graph.value(float(finish.metallic[BASE]))
        for substance, mask, layer_tone in surface.layers:
            layer = look_up(ramps[substance], layer_tone)
            albedo = [mask.mix(under, over) for under, over in zip(albedo, layer, strict=True)]
            roughness = mask.mix(roughness, finish.roughness[substance])
            metallic = mask.mix(metallic, float(finish.metallic[substance]))

        cavity, warmth = (
            graph.value(surface.cavity).clamp(),
            graph.value(surface.tint) * self.palette.drift,
        )
        grime = 1.0 - cavity * 0.4
        albedo = [
            (channel * (warmth * lean + 1.0) * grime).max(DARKEST).min(LIGHTEST)
            for channel, lean in zip(albedo, (0.8, 0.0, -1.0), strict=True)
        ]
        smudges = grit(place) * 0.6 + (place.noise(7, 4, 4, 2) + 0.175) - tone * 0.35
        unevenness = smudges * finish.mottling + cavity * 0.3
        roughness = unevenness * (roughness * 0.5 + 0.2) + roughness
        return Channels(
            albedo,
            (roughness + graph.knob("Roughness Shift", 0.0)).max(0.03).min(1.0),
            metallic.smoothstep(0.46, 0.54),
            surface.height.between(*self.pattern.heights),
            1.0 - cavity * 0.85,
            graph.value(surface.glow).clamp(),
        )

    def solid_channels(
        self, position: Sequence[Value], normal: Sequence[Value], pixel: float = 0.0
    ) -> Channels:
        """The Solid domain, in tiles with z up. The normal orients flat layouts like bricks."""
        x, y, z = position
        # Uneven weights keep faces at 45 degrees from flickering between two planes.
        across, deep, up = (
            abs(axis) * weight for axis, weight in zip(normal, (1.0, 1.07, 1.16), strict=True)
        )
        facing = deep.max(up).below(across), deep.max(across).below(up)
        return self.channels(Place(x, z, y, facing, pixel))


def fitted_scale(meters: float, relief_mm: float) -> Scale:
    meters, relief_mm = min(max(meters, MIN_METERS), MAX_METERS), min(relief_mm, MAX_RELIEF_MM)
    return Scale(float(f"{meters:.3g}"), float(f"{relief_mm:.3g}"))


_LEVELING_POINTS = r2_points(range(1, 1537)).astype(np.float32)


def leveled(tree: Node) -> Pattern:
    u, v = Graph().inputs
    surface: Surface = tree(Place(u, v))
    values = run_on_points(compile_tape([surface.height, surface.tone]), _LEVELING_POINTS)
    heights, tones = np.sort(values[..., 0], axis=1).tolist()

    def widened(low: float, high: float, margin: float, least: float) -> tuple[float, float]:
        spare = max(margin * (high - low), least)
        return round(low - spare, 7), round(high + spare, 7)

    # Heights get a margin, since a clipped peak would be a flat spot in the normal map.
    return Pattern(
        tree, widened(heights[0], heights[-1], 0.1, 1e-5), widened(tones[15], tones[-16], 0, 0.01)
    )
