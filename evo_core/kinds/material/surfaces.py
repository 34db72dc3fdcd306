"""Whole surfaces: a height, and layers of substances through masks that every map shares."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from ...field.graph import Term, Value
from .fields import WARP, Field, strewn, warped
from .grammar import (
    FIELD,
    LAYOUT,
    SEED,
    SURFACE,
    Gene,
    choice,
    count,
    production,
    ratio,
    share,
    signed,
)
from .layouts import Layout
from .place import Place, scramble

SUBSTANCES = ("base", "joint", "coat", "accent")
BASE, JOINT, COAT, ACCENT = range(4)
SUBSTANCE = Gene(JOINT, ACCENT, COAT, "fixed")


class Layer(NamedTuple):
    substance: int
    mask: Value
    # Where in the substance's palette its color lies.
    tone: Value


class Surface(NamedTuple):
    height: Value
    # Of the base substance.
    tone: Value
    # From bottom to top.
    layers: tuple[Layer, ...] = ()
    # From 0 to 1: hollows, where dirt gathers and light does not; and rims, which wear first.
    cavity: Term = 0.0
    rim: Term = 0.0
    glow: Term = 0.0
    # Around 0: a drift of hue that is apart from the tone.
    tint: Term = 0.0

    def under(self, substance: int, mask: Value, tone: Value) -> "Surface":
        layers = (*self.layers, Layer(substance, mask, tone))
        return self._replace(layers=layers, glow=self.glow and self.glow * (1.0 - mask))

    def hollowed(self, cavity: Value) -> "Surface":
        return self._replace(cavity=cavity.max(self.cavity) if self.cavity else cavity)


Maker = Callable[[Place], Surface]


def grit(place: Place) -> Value:
    """The mottling of mortar, rust or moss. Always the same, so that layers share its cost."""
    return place.noise(3, 14, 14, 7, 0.85)


@production(
    SURFACE,
    FIELD,
    FIELD,
    seed=SEED,
    slope=ratio(0.0005, 0.8, 0.08),
    link=signed(0.3),
    grain=share(0.3),
)
def skin(
    place: Place, tone: Field, relief: Field, seed: int, slope: float, link: float, grain: float
) -> Surface:
    """The bare substance. `link` is how much its color follows its relief."""
    shape, size = relief(place)
    shape -= 0.5
    fine = place.noise(seed, 64, 64, 5, 0.82)
    height = shape * (slope * size) + fine * (grain * grain * 0.003)
    color = fine * (0.7 * grain) + (shape * link + tone(place).value)
    cavity = shape.between(0.05, -0.6) * min(2.5 * slope, 0.7)
    return Surface(height, color, cavity=cavity, tint=place.noise(seed + 1, 3, 3, 2, 0.6))


@production(
    SURFACE, LAYOUT, SURFACE, seed=SEED,
    gap=ratio(0.002, 0.25, 0.05), bevel=ratio(0.01, 0.6, 0.08), depth=ratio(0.005, 0.7, 0.1),
    fill=share(0.4), chips=share(0.2), tilt=share(0.2), variety=Gene(0, 2, 0.5),
    crosswise=Gene(-2, 2, 0), shading=signed(), shuffle=Gene(0, 1, 1, "choice"),
)  # fmt: skip
def pave(
    place: Place, layout: Layout, surface: Maker, seed: int, gap: float, bevel: float, depth: float,
    fill: float, chips: float, tilt: float, variety: float, crosswise: float, shading: float,
    shuffle: int,
) -> Surface:  # fmt: skip
    """Cut a surface into cells with joints between. Each cell is its own piece of the surface."""
    cell = layout(place)
    size, inner = cell.size, place
    if cell.turned or cell.diagonal or (shuffle and place.facing):
        inner = place.flat().turned(2 * cell.diagonal)
    if cell.turned:
        inner = replace(
            inner, u=cell.turned.choose(inner.u, inner.v), v=cell.turned.choose(inner.v, inner.u)
        )
    if shuffle:
        inner = inner.moved(cell.random(1), cell.random(2))
    piece = surface(replace(inner, cell=cell))

    edge = cell.edge * (1 / size) - gap
    if chips:
        repeats = min(math.ceil(2 / size), 200)
        bites = place.noise(seed, repeats, repeats, 5, 0.6)
        edge -= bites.max(0.0) * bites * (0.55 * chips) + bites * (0.07 * chips)
    outer = edge.between(bevel, 0)
    sunk = outer * outer
    lean = cell.x * (cell.random(3) - 0.5) + cell.y * (cell.random(4) - 0.5)
    level = lean * (0.3 * tilt) + (cell.random(5) - 0.5) * (0.7 * tilt * depth * size)
    top = piece.height + level + cell.lift * size

    mortar = grit(place)
    in_joint = edge.smoothstep(0.004 + 0.04 * bevel * fill, -0.003)
    bed = mortar * in_joint * min(0.02 * size, 0.1 * depth * size) - depth * size * (
        1 - 0.75 * fill
    )
    # The piece's own relief fades toward its rim, so that it meets the joint without a cliff.
    height = sunk.mix(top, bed)
    tone = (cell.random(6) - 0.5) * variety + piece.tone
    if shading:
        tone += (edge.between(0, 0.4) - 0.5) * shading
    if crosswise and cell.turned:
        tone += (cell.turned - 0.5) * crosswise
    # The crease between the piece and the joint is darkest; a wide joint is open again.
    crease = edge.between(0.6 * bevel + 0.02, 0) * (edge.between(-0.22, 0) * 0.7 + 0.3)
    shadow = min(0.25 + 4 * depth * (1 - 0.75 * fill), 1.0)
    paved = piece._replace(
        height=height,
        tone=tone,
        rim=edge.between(min(bevel, 0.2) + 0.1, 0.02) * (1.0 - in_joint),
        tint=(cell.random(7) - 0.5) * min(variety, 0.6) + piece.tint,
    )
    return paved.hollowed(crease * crease * shadow).under(JOINT, in_joint, mortar + 0.5)


@production(
    SURFACE, SURFACE, FIELD, substance=SUBSTANCE, level=Gene(-0.2, 1.2, 0.6),
    softness=ratio(0.005, 0.6, 0.08), hollows=signed(), rims=signed(),
    thickness=Gene(-0.01, 0.01, 0.0005), grain=share(0.4), opacity=Gene(0.15, 1, 1),
)  # fmt: skip
def coat(
    place: Place, surface: Maker, mask: Field, substance: int, level: float,
    softness: float, hollows: float, rims: float, thickness: float, grain: float, opacity: float,
) -> Surface:  # fmt: skip
    """Moss, rust, paint or veins, where the mask is high. It may seek or shun hollows and rims."""
    below, mottle = surface(place), grit(place)
    score = mottle * (0.45 * grain) + (
        mask(place).value + (place.u.graph.knob("Coverage", 0.0) - level)
    )
    score += below.cavity * (0.6 * hollows) + below.rim * (0.4 * rims)
    cover = score.smoothstep(-softness, softness)
    height = cover * (mottle * (0.004 * grain * grain) + thickness) + below.height
    tone = mottle * (0.3 + grain) + (score.between(0, 0.5) * 0.4 + 0.3)
    # What lies beside a coat is a little darker: damp around moss, tarnish around rust.
    stained = below.tone - score.between(-0.3, 0) * (0.4 * grain * grain)
    return below._replace(height=height, tone=stained).under(substance, cover * opacity, tone)


@production(SURFACE, SURFACE, FIELD, slope=Gene(-2, 2, 0.5), stain=signed(0.3))
def carve(place: Place, surface: Maker, cuts: Field, slope: float, stain: float) -> Surface:
    """Cracks, pores or scratches, as deep as the field is high. A negative slope raises them."""
    below, (cut, size) = surface(place), cuts(place)
    cut = cut.clamp()
    carved = below._replace(
        height=below.height - cut * (slope * size), tone=below.tone - cut * stain
    )
    return carved.hollowed(cut * min(slope, 0.9)) if slope > 0 else carved


@production(SURFACE, SURFACE, substance=SUBSTANCE, level=Gene(-0.02, 0.01, -0.002))
def flood(place: Place, surface: Maker, substance: int, level: float) -> Surface:
    """Still water, or anything else that lies level in the hollows."""
    below = surface(place)
    depth = level - below.height
    cover = depth.smoothstep(-0.0008, 0.002)
    flooded = below._replace(
        height=below.height.max(level),
        tone=below.tone - depth.between(-0.005, 0) * 0.5,
        cavity=(1.0 - cover) * below.cavity,
    )
    return flooded.under(substance, cover, depth.between(0.005, 0))


def _heap(
    below: Surface, substance: int, inside: Value, top: Value, tone: Value, shade: Value
) -> Surface:
    """Lay a loose thing on a surface. `inside` is positive within its outline, about 1 at most."""
    cover = inside.between(0, 0.08)
    cavity = cover.mix(shade.max(below.cavity), inside.between(0.3, 0) * 0.35)
    heaped = below._replace(height=inside.smoothstep(0, 0.25).mix(below.height, top), cavity=cavity)
    return heaped.under(substance, cover, tone)


@production(
    SURFACE,
    SURFACE,
    seed=SEED,
    substance=SUBSTANCE,
    repeats=count(120, 14, 3),
    density=share(0.5),
    radius=Gene(0.15, 0.8, 0.4),
    rounding=ratio(0.01, 0.2, 0.08),
    bulge=Gene(0.05, 0.8, 0.35),
)
def pebbles(
    place: Place,
    surface: Maker,
    seed: int,
    substance: int,
    repeats: int,
    density: float,
    radius: float,
    rounding: float,
    bulge: float,
) -> Surface:
    below, mottle = surface(place), grit(place)
    place = warped(place, seed, repeats, 1, 0.4)
    lattice = (seed, repeats, repeats, 0.9)
    site, border = place.site(*lattice), place.border(*lattice, rounding)
    reach = scramble(site.identity, 1).mix(0.45 * radius, radius)
    is_there = site.identity.below(density)
    gap = (border - 0.02).min(reach - site.distance) / reach
    inside = is_there.choose(-1.0, gap * 1.5)
    flank = inside.between(1.2, 0)
    dome = (1.0 - flank * flank) * reach + site.x * (scramble(site.identity, 2) - 0.5)
    top = (mottle * 0.12 + dome) * (bulge / repeats) + below.height * 0.8
    tone = mottle * 0.55 + (scramble(site.identity, 3) * 0.8 + 0.1)
    shade = inside.between(-0.55, 0) * border.between(-0.03, 0.06) * 0.75
    return _heap(below, substance, inside, top, tone, shade)


@production(
    SURFACE,
    SURFACE,
    seed=SEED,
    substance=SUBSTANCE,
    repeats=count(48, 7, 2),
    layers=count(10, 5),
    density=share(0.8),
    width=ratio(0.03, 0.7, 0.4),
    spread=share(1),
)
def litter(
    place: Place,
    surface: Maker,
    seed: int,
    substance: int,
    repeats: int,
    layers: int,
    density: float,
    width: float,
    spread: float,
) -> Surface:
    """Leaves or, if narrow, blades of grass and straw, layer upon layer."""
    below = surface(place)
    graph = below.height.graph
    cover = tone = lift = shade = graph.value(0.0)
    for layer, (identity, along, across) in enumerate(
        strewn(place, seed, repeats, layers, spread, 0.8)
    ):
        taper = 1.0 - along * along
        off = abs((scramble(identity, 4) - 0.5) * (taper * 0.45) + across) * (1 / width)
        inside = identity.below(density).choose(-1.0, taper * (along * 0.3 + 0.85) - off)
        here = inside.between(0, 0.1)
        rib = off.between(0.1, 0) * (-0.45 * width)
        tone = here.mix(tone, scramble(identity, 5) * 0.6 + (along * 0.2 + (rib + 0.3)))
        curl = off * (0.5 * width) + along * (scramble(identity, 6) - 0.5) * 0.6
        lift = inside.between(0, 0.25).mix(lift, curl + 0.15 * (layer + 1))
        shade = here.mix(
            shade.max(inside.between(-0.7, 0) * taper.between(-0.15, 0.1) * 0.7),
            0.35 * (1 - layer / layers),
        )
        cover = cover.max(here)
    heaped = below._replace(
        height=lift * (0.09 * math.sqrt(width) / repeats) + below.height,
        cavity=shade.max(below.cavity * (1.0 - cover)),
    )
    return heaped.under(substance, cover, grit(place) * 0.4 + tone)


@production(SURFACE, SURFACE, SURFACE, FIELD, level=share(0.5), softness=ratio(0.005, 0.4, 0.05))
def merge(
    place: Place, first: Maker, second: Maker, mask: Field, level: float, softness: float
) -> Surface:
    """The second surface where the mask is high, and the first elsewhere."""
    a, b = first(place), second(place)
    share_b = mask(place).value.smoothstep(level - softness, level + softness)
    layers = tuple(
        layer._replace(mask=layer.mask * weight)
        for side, weight in ((a, 1.0 - share_b), (b, share_b))
        for layer in side.layers
    )
    mixed = [
        share_b.mix(getattr(a, name), getattr(b, name))
        for name in Surface._fields
        if name != "layers"
    ]
    return Surface(mixed[0], mixed[1], layers, *mixed[2:])


@production(SURFACE, SURFACE, **WARP)
def distort(
    place: Place, surface: Maker, seed: int, repeats: int, octaves: int, amount: float
) -> Surface:
    return surface(warped(place, seed, repeats, octaves, amount))


@production(
    SURFACE,
    SURFACE,
    repeats=count(40, 8, 2),
    shape=choice(5),
    width=Gene(0.1, 0.45, 0.2),
    rise=Gene(-0.3, 0.3, 0.08),
)
def studs(
    place: Place, surface: Maker, repeats: int, shape: int, width: float, rise: float
) -> Surface:
    """Tread, dots, slots, diamonds or five-bar plate. Sunk ones are holes that show the joint."""
    below, grid = surface(place), place.flat().turned(2)
    x, y = grid.u * repeats, grid.v * repeats
    dx, dy = x.fract() - 0.5, y.fract() - 0.5
    is_odd = ((x.floor() + y.floor()) * 0.5).fract() * 2.0
    along, across = is_odd.mix(dx, dy), is_odd.mix(dy, dx)
    if shape == 0:
        inside = 0.65 * width - along * along * (2.8 * width) - abs(across)
    elif shape == 1:
        inside = width - dx.hypot(dy)
    elif shape == 2:
        inside = 0.7 * width - (abs(dx - dy) * 0.7 - 0.3 * (1 - 2 * width)).max(0.0).hypot(
            (dx + dy) * 0.7
        )
    elif shape == 3:
        inside = width - abs(dx).max(abs(dy))
    else:
        bars = 0.09 - along * along * 0.45 - abs((across * 4.0).fract() - 0.5) * 0.3
        inside = bars * (4 * width)
    profile = inside.smoothstep(-0.02, 0.07)
    studded = below._replace(
        height=profile * (rise / repeats) + below.height, rim=profile.max(below.rim)
    )
    if rise < 0:
        return studded.hollowed(profile * 0.9).under(
            JOINT, inside.between(0.02, 0.04), profile * 0.2
        )
    return studded.hollowed(inside.between(-0.12, 0) * (1.0 - profile) * 0.4)
