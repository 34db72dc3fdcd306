"""A flower seen from above, as a graph: it stays sharp at any size."""

import math
from typing import NamedTuple

from ...field.graph import Value
from .genome import Flower

# The longest petal stops short of the picture's edge.
_FILL = 0.93
_LIGHT_ANGLE = -0.7


class Bloom(NamedTuple):
    # Linear, and continued past the outline so that filtering leaves no fringe.
    color: list[Value]
    cover: Value
    height: Value


class _Petal(NamedTuple):
    across: Value
    radius: Value
    layer: Value
    lot: Value
    # From its edge, in radii of the flower; negative outside.
    inset: Value


def stamen_count(flower: Flower) -> int:
    petals = flower.petals
    return (
        0 if petals.stamens < 0.15 else 6 if petals.count < 5 else round(44 - 22 * petals.stamens)
    )


def stamen_reach(flower: Flower) -> float:
    return flower.petals.center + 0.04 + 0.26 * flower.petals.stamens


def bloom(flower: Flower, x: Value, y: Value) -> Bloom:
    """It fills the circle of radius 1."""
    radius, angle = x.hypot(y) * (1 / _FILL), x.apply("atan2", y)
    top, shade = _frontmost(flower, radius, angle)
    petals = flower.petals
    color = flower.petal_color(top.across, top.radius, top.layer, top.lot)

    # A petal is a trough with a midrib, lit from the upper left and darker toward the throat.
    ribs = (top.across * (2.5 * math.pi)).apply("sin") * top.radius.smoothstep(1.05, 0.5)
    slope = ribs * 0.2 + top.across * 0.7
    light = slope * (angle - _LIGHT_ANGLE).apply("sin") * 0.3 + 1.0
    midrib = abs(top.across).smoothstep(0.09, 0.0) * top.radius.smoothstep(0.95, 0.3)
    light *= (1.0 - midrib * 0.13) * (top.inset.smoothstep(0.016, 0.0) * 0.16 + 1.0)
    light *= (top.lot * 0.14 + 0.9) * (
        1.0 - radius.smoothstep(petals.center + 0.2, petals.center * 0.8) * 0.4
    )
    color = _shadowed(color, light * shade)
    height = (
        top.radius * 0.25 + top.across * top.across * 0.1 + top.layer * (0.5 / petals.layers) + 0.1
    )
    cover = (-top.inset).below(0.0)

    within = radius * (1 / petals.center)
    in_center = within.below((angle * 34.0).apply("sin") * 0.018 + 1.0)
    dome = (1.0 - within * within).max(0.0).sqrt()
    light = dome * 0.45 + ((angle - _LIGHT_ANGLE).apply("cos") * within * 0.3 + 0.62)
    center = _shadowed(flower.center_color(within, angle), light)
    color = [in_center.choose(below, above) for below, above in zip(color, center, strict=True)]
    painted = Bloom(
        color, cover.max(in_center), in_center.choose(height * cover, dome * 0.35 + 0.65)
    )
    return _with_stamens(flower, painted, radius, angle) if stamen_count(flower) else painted


def _shadowed(color: list[Value], light: Value) -> list[Value]:
    """Light that reaches a shadow has passed through petals, so shadows deepen in color."""
    peak = color[0].max(color[1]).max(color[2]).max(0.01)
    dim = light.min(1.0)
    return [each * light * dim.mix(each / peak * 0.7 + 0.3, 1.0) for each in color]


def _frontmost(flower: Flower, radius: Value, angle: Value) -> tuple[_Petal, Value]:
    """The petal that shows, and how much light those above leave it. Small layers are in front."""
    petals, graph = flower.petals, radius.graph
    top, shade = None, graph.value(1.0)
    per_petal = 2 * math.pi / petals.count
    for layer in range(petals.layers):
        place = angle * (1 / per_petal) + petals.phase(layer)
        # Only two petals of a layer can reach a point. Each lies over the one before it.
        for step in (0.0, 1.0):
            index = place.floor() + step
            number = ((index + 0.5) * (1 / petals.count)).fract()
            number = (number * float(petals.count)).floor()
            lot = graph.apply("white_noise", number, float(layer), 0.0)
            offset = place - index
            scaled = radius / (lot * (0.09 * petals.size(layer)) + 0.95 * petals.size(layer))
            sway = ((lot * 7.0).fract() - 0.5) * scaled * scaled
            across = sway * min(0.1 + 0.014 * petals.count, 1.95 - petals.width) + offset * (
                per_petal / petals.half_angle
            )
            reach, slope = flower.reach(across.max(-1.0).min(1.0), layer)
            breadth = scaled * petals.half_angle
            inset = (reach - scaled) * breadth / breadth.hypot(slope)
            inset = (inset - (abs(across) - 1.0).max(0.0) * breadth) * petals.size(layer)
            petal = _Petal(across, scaled, graph.value(float(layer)), lot, inset)
            if top is None:
                top = petal
                continue
            # Outside all petals the nearest one counts, for its color.
            shows = (top.inset.min(0.0)).below(inset)
            softness = min(0.035 + 0.2 * petals.half_angle, 0.11 if step == 0 or layer else 0.08)
            shadow = inset.between(-softness, 0.0)
            shadow = shadow * shadow * abs(offset).smoothstep(1.0, 0.8)
            shade = shows.choose(shade * (1.0 - shadow * 0.5), 1.0)
            top = _Petal(*(shows.choose(old, new) for old, new in zip(top, petal, strict=True)))
    assert top is not None
    return top._replace(across=top.across.max(-1.0).min(1.0), radius=top.radius.min(1.1)), shade


def _with_stamens(flower: Flower, under: Bloom, radius: Value, angle: Value) -> Bloom:
    count, center, graph = stamen_count(flower), flower.petals.center, radius.graph
    place = angle * (count / (2 * math.pi)) + count / 2
    lot = graph.apply("white_noise", place.floor(), 9.0, 0.0)
    length = lot.mix(0.55 * stamen_reach(flower) + 0.45 * center, stamen_reach(flower))
    aside = (place.fract() - 0.5) * radius * (2 * math.pi / count)
    size = min(0.036, 2.4 * (0.55 * stamen_reach(flower) + 0.45 * center) / count)
    apart = aside.hypot((radius - length) * 0.62) * (1 / size)
    anther = apart.below(1.0)
    filament = abs(aside).below(0.2 * size) * radius.below(length) * (-radius).below(-0.9 * center)
    shadow = 1.0 - apart.smoothstep(1.3, 0.9) * 0.3
    glint = 1.1 - apart * apart * 0.5
    color = [
        anther.choose(filament.choose(below * shadow, 0.35 + 0.4 * pollen), glint * pollen)
        for below, pollen in zip(under.color, flower.paint.pollen, strict=True)
    ]
    return Bloom(color, under.cover.max(anther.max(filament)), anther.choose(under.height, 1.0))
