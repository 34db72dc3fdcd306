"""A flower in three dimensions, and the texture for its UVs.

The texture is four cells by two: one for each layer's petals, and a last one whose upper half is
the center and whose lower half is the greenery and the pollen.
"""

import math
from typing import NamedTuple

import numpy as np

from ...catalog.output import Detail
from ...field.evaluator import evaluate
from ...field.graph import Graph, Value
from ...geometry.model import Array, Model, Patch, SlotMaterial, rotation, smooth_model, unit
from .genome import Flower
from .picture import stamen_count, stamen_reach

# In meters.
_RADIUS, _STEM = 0.055, 0.24
_NOD = math.radians(32)
_GREENS = (0.035, 0.11, 0.018), (0.13, 0.27, 0.04)
_LAST_CELL = 7
# Of a cell, the share that a petal's width and length take up.
_USED = 0.92


class _Level(NamedTuple):
    """Segments."""

    along: int
    across: int
    around: int
    has_stamens: bool = True


_LEVELS = (
    _Level(10, 48, 20),
    _Level(8, 28, 16),
    _Level(7, 16, 16),
    _Level(6, 12, 12),
    _Level(5, 8, 10),
    _Level(3, 6, 8),
    _Level(2, 4, 6, has_stamens=False),
    _Level(1, 4, 5, has_stamens=False),
)
_LOW_POLY_TRIANGLES = 600


def build(flower: Flower, detail: Detail, stem: float = _STEM) -> Model:
    """The finest that fits the budget, or else the coarsest."""
    budget = min(detail.triangles, _LOW_POLY_TRIANGLES) if detail.low_poly else detail.triangles
    petals = flower.petals.count * flower.petals.layers
    for level in _LEVELS:
        if level is not _LEVELS[-1] and petals * level.along * level.across > budget:
            continue
        head = [*_petals(flower, level), *_center(flower, level)]
        path = _stem_path(level) * stem
        tilt = rotation(0, _NOD)
        patches = [Patch(points * _RADIUS @ tilt + path[-1], uvs) for points, uvs in head]
        patches += _greenery(flower, path, level)
        if sum(points[..., 1:, 1:, 0].size * 2 for points, _ in patches) <= budget:
            break
    return smooth_model(patches, SlotMaterial("Flower", roughness=0.55))


def _in_cell(cell: int, u: Array | float, v: Array | float) -> Array:
    return np.stack(np.broadcast_arrays((cell % 4 + u) / 4, (cell // 4 + v) / 2), axis=-1)


def _scatter(count: int, salt: int) -> Array:
    """From -1 to 1, the same every time."""
    return np.asarray(np.sin((np.arange(count) + 1) * (12.9898 + salt) + salt) * 437.585 % 2 - 1)


def _blades(along: Array, aside: Array, rise: Array, curl: float, trough: float) -> Array:
    """Flat blades along y, bent from the angle `rise` onward and hollowed across."""
    pitch = rise + curl * along
    hollow = trough * aside**2
    reach = (np.sin(pitch) - np.sin(rise)) / curl - hollow * np.sin(pitch)
    height = (np.cos(rise) - np.cos(pitch)) / curl + hollow * np.cos(pitch)
    return np.stack(np.broadcast_arrays(aside, reach, height), axis=-1)


def _petals(flower: Flower, level: _Level) -> list[Patch]:
    petals, patches = flower.petals, []
    # A fringed petal needs the finest outline, and a narrow one the coarsest.
    columns = level.across if petals.fringe else min(level.across, 24)
    if petals.half_angle < 0.3:
        columns = max(columns // 4 * 2, 4 if level.along > 1 else 2)
    across = np.sin(np.linspace(-1, 1, columns + 1) * 1.1) * (
        (0.8 + 0.17 * min(columns / 8, 1)) / math.sin(1.1)
    )
    (side,) = Graph(["side"]).inputs
    outlines = [flower.reach(side, layer)[0] for layer in range(petals.layers)]
    reaches = evaluate(outlines, {"side": across.astype(np.float32)}, 1)
    for layer, reach in enumerate(reaches):
        size, inward = petals.size(layer), layer / max(petals.layers - 1, 2)
        root = 0.6 * petals.center / size
        steps = np.linspace(0, 1, level.along + 1)[:, np.newaxis] ** 0.85
        radius = root + steps * np.maximum(reach - root, 0.08)
        lots = [_scatter(petals.count, 3 * layer + k)[:, np.newaxis, np.newaxis] for k in range(3)]
        along = radius * np.cos(across * petals.half_angle)
        aside = radius * np.sin(across * petals.half_angle)
        rise = (
            0.08
            + 0.75 * petals.cup
            + inward * (0.2 + 0.1 * petals.layers) * (1 - 0.45 * petals.cup)
        )
        # Pointed petals roll back, and round ones close in.
        curl = petals.cup * (0.5 - 1.3 * petals.tip**2) * (1 - inward) - 0.35 + 0.5 * inward
        trough = (0.25 + 0.6 * petals.cup) / max(float(aside.max()) * 2.6, 0.3)
        blades = _blades(
            along - root,
            aside,
            rise + 0.06 * lots[0],
            math.copysign(max(abs(curl), 0.02), curl),
            trough,
        )
        # A slight roll tucks each petal beneath the next, and a ripple keeps it from being stiff.
        blades[..., 2] += aside * (0.16 * petals.width - 0.06) + 0.05 * aside * np.sin(
            7 * radius + 3 * lots[1]
        )
        blades = blades * (1 + 0.04 * lots[2][..., np.newaxis]) + (0, root, 0.022 * layer / size)
        turns = (np.arange(petals.count) - petals.phase(layer) + 0.07 * lots[1].ravel()) * (
            -2 * math.pi / petals.count
        )
        points = blades * size @ rotation(2, turns)[:, np.newaxis]
        patches.append(Patch(points, _in_cell(layer, 0.5 + across * _USED / 2, radius * _USED)))
    return patches


def _lathe(profile: Array, sides: int) -> Array:
    """Rows of radius and height, turned about z. They face outward as they rise."""
    angle = np.linspace(0, 2 * math.pi, sides + 1)
    radius, height = profile[..., :1], profile[..., 1:]
    return np.stack(np.broadcast_arrays(radius * np.cos(angle), radius * np.sin(angle), height), -1)


def _center(flower: Flower, level: _Level) -> list[Patch]:
    petals = flower.petals
    arc = np.linspace(0, math.pi / 2, max(level.around // 3, 2) + 1)
    floor, bulge = (
        0.022 * petals.layers + 0.3 * petals.center * petals.cup,
        min(0.7 * petals.center, 0.13),
    )
    profile = np.column_stack([petals.center * np.cos(arc), floor + bulge * np.sin(arc)])
    dome = _lathe(np.vstack([[0.55 * petals.center, -0.005], profile]), level.around)
    on_disc = dome[..., :2] * (_USED / 2 / petals.center) + 0.5
    calyx = _lathe(
        np.array(
            [
                [0.03, -0.2],
                [0.05 + 0.2 * petals.center, -0.09],
                [0.03 + 0.75 * petals.center, -0.012],
                [0, -0.012],
            ]
        ),
        max(level.around // 2, 3),
    )
    patches = [
        Patch(dome, _in_cell(_LAST_CELL, on_disc[..., 0], 0.5 + on_disc[..., 1] / 2)),
        Patch(calyx, _green_uvs(calyx)),
    ]
    if count := stamen_count(flower) * level.has_stamens:
        girth = 0.028 if count < 10 else 0.017
        length = (stamen_reach(flower) - 0.5 * petals.center) * (1.25 + 0.25 * _scatter(count, 1))
        shape = np.array([[0.3, 0.0, 0], [0.22, 1, -3.4], [1, 1, -2.2], [1, 1, -1], [0, 1, 0]])
        heights = shape[:, 1] * length[:, np.newaxis] + np.maximum(
            shape[:, 2] * girth, -0.8 * length[:, np.newaxis]
        )
        profiles = np.stack(np.broadcast_arrays(shape[:, 0] * girth, heights), axis=-1)
        lean = rotation(0, -(0.85 - 0.45 * petals.cup + 0.15 * _scatter(count, 2)))[:, np.newaxis]
        turns = rotation(2, np.arange(count) * 2 * math.pi / count)[:, np.newaxis]
        stamens = (_lathe(profiles, 4) @ lean + (0, 0.75 * petals.center, floor)) @ turns
        along = np.array([0.05, 0.2, 0.3, 0.38, 0.45])[:, np.newaxis]
        patches.append(Patch(stamens, _in_cell(_LAST_CELL, np.linspace(0.8, 0.95, 5), along)))
    return patches


def _green_uvs(points: Array) -> Array:
    rows, columns = points.shape[-3:-1]
    return _in_cell(
        _LAST_CELL, np.linspace(0.05, 0.65, columns), np.linspace(0.04, 0.46, rows)[:, np.newaxis]
    )


def _stem_path(level: _Level) -> Array:
    """Upright at the ground, and nodding toward the front at the top."""
    share = np.linspace(0, 1, 4 * level.along + 5)
    lean = _NOD * share**4 - 0.1 * np.sin(share * math.pi) ** 2
    steps = np.column_stack([0.06 * np.sin(share * 2 * math.pi), -np.sin(lean), np.cos(lean)])
    return np.asarray(
        (np.cumsum(steps, axis=0) - steps[0])[:: 2 if level.along > 3 else 4] / len(share)
    )


def _greenery(flower: Flower, path: Array, level: _Level) -> list[Patch]:
    forward = unit(np.gradient(path, axis=0))
    forward[0] = (0, 0, 1)
    back = unit(np.cross(forward, (1, 0, 0)))
    angle = np.linspace(0, 2 * math.pi, max(level.around // 2, 3) + 1)[:, np.newaxis]
    rings = np.cross(back, forward)[:, np.newaxis] * np.cos(angle) + back[:, np.newaxis] * np.sin(
        angle
    )
    girth = np.linspace(0.0026, 0.0018, len(path))[:, np.newaxis, np.newaxis]
    # It ends inside the calyx.
    spine = np.vstack([path[:-1], path[-1] - forward[-1] * 0.003])
    stem = spine[:, np.newaxis] + rings * girth

    along = np.linspace(0, 1, level.along + 2)[:, np.newaxis]
    breadth = (0.1 + 0.2 * min(flower.petals.half_angle, 0.7)) * np.sin(
        math.pi * along**0.85
    ) + 0.012 * (1 - along)
    aside = breadth * np.linspace(-1, 1, 5 if level.along > 3 else 3)
    blade = _blades(along, aside, np.array(1.05), -1.25, 1.6)
    leaves = np.stack(
        [
            blade * size * path[-1, 2] ** 0.5 @ rotation(2, turn)
            + path[round(share * (len(path) - 1))]
            for share, turn, size in ((0.25, 1.3, 0.19), (0.5, -1.9, 0.15))
        ]
    )
    return [Patch(stem, _green_uvs(stem)), Patch(leaves, _green_uvs(leaves))]


def texture(flower: Flower, u: Value, v: Value) -> list[Value]:
    """Linear color."""
    cell = (v * 2.0).floor() * 4.0 + (u * 4.0).floor()
    x, y = (u * 4.0).fract(), (v * 2.0).fract()
    across, radius = (x - 0.5) * (2 / _USED), y * (1 / _USED)
    layer = cell.min(flower.petals.layers - 1.0)
    midrib = abs(across).smoothstep(0.09, 0.0) * radius.smoothstep(0.95, 0.3)
    petal = [
        each * (1.0 - midrib * 0.15) for each in flower.petal_color(across, radius, layer, layer)
    ]

    up = (y - 0.75) * (4 / _USED)
    center = flower.center_color(across.hypot(up).min(1.0), across.apply("atan2", up))
    from_rib = abs(x - 0.35)
    veins = from_rib.smoothstep(0.025, 0.005).max(
        ((y - from_rib * 0.3) * 95.0).apply("sin").smoothstep(0.85, 1.0) * 0.45
    )
    green = [(veins * 0.6 + y * 0.7).mix(dark, light) for dark, light in zip(*_GREENS, strict=True)]
    stamen = [y.below(0.23).mix(each, 0.35 + 0.4 * each) for each in flower.paint.pollen]
    return [
        cell.below(_LAST_CELL - 0.5)
        .choose(y.below(0.5).choose(disc, x.below(0.72).choose(pollen, leaf)), own)
        .clamp()
        for own, disc, leaf, pollen in zip(petal, center, green, stamen, strict=True)
    ]
