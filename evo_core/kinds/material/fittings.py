"""Hardware on the cells of a paving: insets, vents, hatches, rivets, lights and markings.

Each takes the cells whose lot falls between `start` and `start + portion`, so that several kinds
can share a paving without overlapping. Outside a paving they use a plain grid.
"""

import math
from typing import NamedTuple

from ...field.graph import Value
from .grammar import SURFACE, Gene, choice, count, production, ratio, share, signed
from .layouts import bricks
from .place import Cell, Place
from .surfaces import JOINT, SUBSTANCE, Maker, Surface

_LOT = {"start": share(0), "portion": share(0.25), "margin": Gene(0.03, 0.4, 0.16)}


class _Panel(NamedTuple):
    """A cell in units of its size, with its longer side first."""

    cell: Cell
    chosen: Value
    along: Value
    across: Value
    length: Value
    width: Value
    # The distance inward from the margin.
    inside: Value


def _panel(place: Place, start: float, portion: float, margin: float) -> _Panel:
    cell = place.cell or bricks(place, 0, 4, 1.0, 0, 0)
    graph, scale = cell.x.graph, 1 / cell.size
    chosen = (cell.random(11) - start).fract().below(portion)
    half_width, half_height = (
        graph.value(cell.half_width * scale),
        graph.value(cell.half_height * scale),
    )
    is_wide = half_height.below(half_width * 1.013)
    along, across = is_wide.mix(cell.y, cell.x) * scale, is_wide.mix(cell.x, cell.y) * scale
    length, width = half_width.max(half_height) - margin, half_width.min(half_height) - margin
    return _Panel(cell, chosen, along, across, length, width, cell.edge * scale - margin)


def _raised(surface: Surface, panel: _Panel, profile: Value, rise: float) -> Surface:
    return surface._replace(height=profile * (rise * panel.cell.size) + surface.height)


def _groove(distance: Value, width: float) -> Value:
    return abs(distance).smoothstep(width, 0.3 * width)


@production(SURFACE, SURFACE, **_LOT, rise=Gene(-0.1, 0.1, -0.03), shade=signed(-0.3))
def inset(
    place: Place,
    surface: Maker,
    start: float,
    portion: float,
    margin: float,
    rise: float,
    shade: float,
) -> Surface:
    below, panel = surface(place), _panel(place, start, portion, margin)
    plate = panel.inside.between(0, 0.035) * panel.chosen
    shaded = below._replace(tone=plate * shade + below.tone)
    return _raised(shaded, panel, plate, rise).hollowed(
        _groove(panel.inside, 0.035) * panel.chosen * 0.6
    )


@production(SURFACE, SURFACE, **_LOT, slats=ratio(4, 20, 9), mesh=choice(2))
def vents(
    place: Place,
    surface: Maker,
    start: float,
    portion: float,
    margin: float,
    slats: float,
    mesh: int,
) -> Surface:
    below, panel = surface(place), _panel(place, start, portion, margin)
    off = abs((panel.along * slats).fract() - 0.5)
    if mesh:
        off = off.hypot((panel.across * slats).fract() - 0.5) * 0.8
    well = panel.inside.between(0, 0.02) * panel.chosen
    slot = off.smoothstep(0.34, 0.2) * panel.inside.between(0.03, 0.045) * panel.chosen
    vented = _raised(below, panel, slot + well * 0.6, -0.03).hollowed(slot * 0.7 + well * 0.25)
    return vented.under(JOINT, slot, slot * 0.2)


@production(SURFACE, SURFACE, **_LOT, spokes=Gene(0, 12, 0, "choice"))
def hatch(
    place: Place, surface: Maker, start: float, portion: float, margin: float, spokes: int
) -> Surface:
    """A round port or, with spokes, a fan."""
    below, panel = surface(place), _panel(place, start, portion, margin)
    chosen = panel.chosen * (1.0 - panel.width.below(0.12))
    radius = panel.along.hypot(panel.across)
    inside = (panel.width - radius).min(panel.inside)
    cuts = _groove(inside, 0.025).max(_groove(radius - panel.width * 0.35, 0.018))
    if spokes > 2:
        blades = (
            (panel.across.apply("atan2", panel.along) * spokes).apply("sin").smoothstep(-0.1, 0.3)
        )
        cuts = cuts.max(
            blades
            * inside.between(0.05, 0.065)
            * (radius - panel.width * 0.35).between(0.03, 0.045)
        )
    cuts, lid = cuts * chosen, inside.between(0, 0.05) * chosen
    shaded = below._replace(tone=below.tone - lid * 0.25)
    return (
        _raised(shaded, panel, lid - cuts * 1.5, 0.02)
        .hollowed(cuts * 0.8)
        .under(JOINT, cuts, cuts * 0.3)
    )


@production(
    SURFACE, SURFACE, **_LOT, radius=ratio(0.01, 0.08, 0.03), per_side=Gene(0, 12, 0, "choice")
)
def rivets(
    place: Place,
    surface: Maker,
    start: float,
    portion: float,
    margin: float,
    radius: float,
    per_side: int,
) -> Surface:
    """One in each corner, or rows of them along the sides."""
    below, panel = surface(place), _panel(place, start, portion, margin)
    a, b = panel.length - abs(panel.along), panel.width - abs(panel.across)
    if per_side > 2:

        def to_nearest(inward: Value, half: Value) -> Value:
            pitch = half * 2.0 / (half * (2.0 * per_side) + 0.37).floor().max(1.0)
            return inward - (inward / pitch + 0.5).floor().max(0.0) * pitch

        on_end = a.below(b)
        a, b = on_end.mix(to_nearest(a, panel.length), a), on_end.mix(b, to_nearest(b, panel.width))
    reach = a.hypot(b) * (1 / radius)
    chosen = panel.chosen * panel.inside.between(-0.6 * margin, -0.5 * margin)
    head = (1.0 - reach * reach).max(0.0) * chosen
    riveted = _raised(below, panel, head, 0.55 * radius)._replace(rim=head.max(below.rim))
    return riveted.hollowed(_groove(reach - 1.1, 0.55) * chosen * 0.65)


@production(SURFACE, SURFACE, **_LOT, shape=choice(4), width=ratio(0.01, 0.12, 0.035))
def lights(
    place: Place,
    surface: Maker,
    start: float,
    portion: float,
    margin: float,
    shape: int,
    width: float,
) -> Surface:
    """A strip, a row of lamps, a lit outline, or a whole lit window."""
    below, panel = surface(place), _panel(place, start, portion, margin)
    if shape < 2:
        side = (panel.cell.random(12) * 3.0).floor() - 1.0
        off = abs(panel.across - side * (panel.width - width).max(0.0))
        inside = (width - off).min(panel.length - abs(panel.along)).min(panel.inside + 0.3 * margin)
        if shape == 1:
            pitch = 4 * width
            inside = inside.min((0.3 - abs((panel.along * (1 / pitch)).fract() - 0.5)) * pitch)
    else:
        inside = 0.5 * width - abs(panel.inside) if shape == 2 else panel.inside - 0.08
    socket = inside.between(-0.03, -0.015) * panel.chosen
    housed = _raised(below, panel, socket, -0.012).under(JOINT, socket, socket * 0.3)
    return housed._replace(glow=(inside.between(-0.004, 0.012) * panel.chosen).max(housed.glow))


@production(SURFACE, SURFACE, **_LOT, substance=SUBSTANCE, shape=choice(3), bars=count(12, 5, 2))
def markings(
    place: Place,
    surface: Maker,
    start: float,
    portion: float,
    margin: float,
    substance: int,
    shape: int,
    bars: int,
) -> Surface:
    """Paint over the whole cell, in a band at one end, or in hazard stripes."""
    below, panel = surface(place), _panel(place, start, portion, margin)
    painted, tone = panel.chosen, below.tone * 0.3 + 0.35
    if shape == 1:
        painted *= abs(panel.along - panel.length + 0.1).between(0.11, 0.1)
    elif shape == 2:
        painted *= panel.inside.between(0, 0.01) * abs(panel.across).between(0.17, 0.16)
        below = below.under(JOINT, painted, tone)
        painted *= (
            ((panel.along + panel.across) * (math.pi * bars)).apply("sin").between(-0.08, 0.08)
        )
    return below.under(substance, painted, tone)
