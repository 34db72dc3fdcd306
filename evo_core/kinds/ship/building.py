"""Put a ship together: roughly for screening, quickly for a thumbnail, or whole."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ...catalog.output import Detail
from ...geometry.coplanar import fighting
from ...geometry.model import Array, SlotMaterial, unit
from . import details, skins
from .fittings import FittingBuilder
from .genome import Ship
from .hulls import HullBuilder
from .kit import Edges, Part
from .meshing import WORN, ShipModel, Solids, beveled, triangle_count, unwrapped
from .surfaces import held, spans
from .wings import WingBuilder

# Faces that lie on each other are moved at least this far apart, in lengths of the ship.
CLEARANCE = 1e-4
_LOW_POLY_TRIANGLES = 3000
_SWELL = 0.04
# The sides of round parts, and which parts get bevels, from the finest down.
_LEVELS = (
    (20, (Edges.FACETED, Edges.ROUND)),
    (16, (Edges.FACETED, Edges.ROUND)),
    (12, (Edges.FACETED, Edges.ROUND)),
    (12, (Edges.FACETED,)),
    (8, (Edges.FACETED,)),
    (8, ()),
    (6, ()),
)


def _swollen(ship: Ship, part: Part, fineness: int) -> Part:
    """A mass of the hull, rounded and then raised by the skin."""
    rings = part.rings[0]
    ys = rings[:, 0, 1]
    places = np.interp(
        np.linspace(ys[0], ys[-1], max(round((ys[-1] - ys[0]) * 4 * fineness), 6)),
        ys,
        np.arange(len(ys)),
    )
    band = np.minimum(places.astype(int), len(ys) - 2)
    share = (places - band)[:, np.newaxis, np.newaxis]
    rings = rings[band] * (1 - share) + rings[band + 1] * share
    low, high = rings.min(axis=1), rings.max(axis=1)
    for _ in range(fineness // 2):
        low[1:-1] = np.minimum(low[1:-1], (low[:-2] + low[2:]) / 2)
        high[1:-1] = np.maximum(high[1:-1], (high[:-2] + high[2:]) / 2)
    around = 4 * max(round(fineness * float(np.ptp(rings[..., [0, 2]], axis=1).max()) * 4), 3)
    angle = (np.arange(around) + 0.5) * 2 * np.pi / around
    outward = np.column_stack([np.sin(angle), 0 * angle, np.cos(angle)])
    rounded = (low + high)[:, np.newaxis] / 2 + (high - low)[:, np.newaxis] * 0.53 * np.sign(
        outward
    ) * np.abs(outward) ** 0.75
    rounded[..., 1] = rings[:, :1, 1]
    rise = skins.heights(ship, rounded, np.broadcast_to(outward, rounded.shape))
    rise = (2 * rise + np.roll(rise, 1, axis=1) + np.roll(rise, -1, axis=1)) / 4
    rise[1:-1], rise[[0, -1]] = (2 * rise[1:-1] + rise[:-2] + rise[2:]) / 4, 0
    girth = np.minimum((high - low)[:, [0, 2]].min(axis=1) * 0.22, _SWELL)[:, np.newaxis]
    rounded += outward * ((rise - 0.2) * girth)[..., np.newaxis]
    paints = np.zeros((1, len(rounded) - 1, around), np.int32)
    return part._replace(
        rings=rounded[np.newaxis], paints=paints, caps=0 * part.caps, edges=Edges.SMOOTH
    )


def _large_parts(ship: Ship, sides: int) -> tuple[list[Part], FittingBuilder]:
    hulls = HullBuilder(ship, sides)
    masses = hulls.parts
    if ship.livery.relief == "organic":
        is_mass = [each.plated and np.ptp(each.rings[0, 0, :, 1]) == 0 for each in masses]
        masses = [
            _swollen(ship, each, sides * sides // 9 + 2) if swells else each
            for each, swells in zip(masses, is_mass, strict=True)
        ]
        masses = [each.paired() if each.mirrored else each for each in masses]
    structure = masses + WingBuilder(ship, hulls.main, sides).parts
    fittings = FittingBuilder(ship, hulls, structure)
    fittings.grow_large()
    return structure, fittings


def _parts(ship: Ship, sides: int) -> list[Part]:
    """Each comes after whatever holds it."""
    structure, fittings = _large_parts(ship, sides)
    fittings.grow_small()
    return structure + fittings.parts


def _details(ship: Ship, parts: Sequence[Part], share: float = 1.0) -> list[Part]:
    return details.grow(ship, parts, partial(skins.heights, ship), share)


def outline(ship: Ship) -> tuple[Array, Array]:
    """The points and triangles of the +x half of what shapes its silhouette."""
    structure, fittings = _large_parts(ship, 6)
    points = np.concatenate([each.quads.reshape(-1, 3) for each in structure + fittings.parts])
    quads = np.arange(len(points), dtype=np.int32).reshape(-1, 4)
    return points, np.vstack([quads[:, :3], quads[:, [0, 2, 3]]])


def sketch(ship: Ship, materials: tuple[SlotMaterial, ...], is_large: bool) -> ShipModel:
    """With a finish for each paint, and UVs that repeat the skin's tile."""
    parts = _parts(ship, 16 if is_large else 10)
    solids = Solids.of(
        [*map(beveled, parts), *_details(ship, parts)]
        if is_large
        else parts + _details(ship, parts)
    ).with_twins()
    corners = solids.points[solids.quads]
    uvs = skins.tile_uvs(corners, spans(corners), skins.tile_size(ship))
    return solids.model(
        solids.points, solids.corner_normals(), uvs, solids.paints % WORN, materials
    )


def build(ship: Ship, detail: Detail) -> ShipModel:
    budget = min(detail.triangles, _LOW_POLY_TRIANGLES) if detail.low_poly else detail.triangles
    parts = _within(ship, budget)
    solids = _separated(Solids.of(parts))
    whole = solids.with_twins()
    low, high = whole.points[:, 1].min(), whole.points[:, 1].max()
    points = (whole.points - (0, (low + high) / 2, 0)) * (ship.hull.meters / (high - low))
    used, slots = np.unique(skins.SLOTS[whole.paints % WORN], return_inverse=True)
    by_slot = dict(zip(skins.SLOTS[::-1], skins.materials(ship.livery)[::-1], strict=True))
    materials = tuple(by_slot[slot] for slot in used)
    return whole.model(points, whole.corner_normals(), unwrapped(parts, solids), slots, materials)


def _within(ship: Ship, budget: int) -> list[Part]:
    """Structure may take most of the budget, and details get the rest."""
    share = 0.9 if ship.livery.relief == "organic" else 0.58
    for sides, edges in _LEVELS:
        sharp = _parts(ship, sides)
        parts = [beveled(each) if each.edges in edges else each for each in sharp]
        if sum(map(triangle_count, parts)) <= share * budget:
            break
    # Genes at their extremes can leave a part hanging in the air, or buried whole.
    copies = held(parts)
    parts, sharp = (
        [each.only(kept) for each, kept in zip(both, copies, strict=True) if len(kept)]
        for both in (parts, sharp)
    )
    room, small = budget - sum(map(triangle_count, parts)), _details(ship, sharp)
    if (wanted := sum(map(triangle_count, small))) > room:
        small = _details(ship, sharp, max(room / max(wanted, 1), 0.1))
    kept = []
    for each in parts + small:
        count = min(budget * len(each.rings) // triangle_count(each), len(each.rings))
        if count:
            # Evenly from all over the ship.
            kept.append(each.only(np.arange(count) * len(each.rings) // count))
            budget -= triangle_count(kept[-1])
        if count < len(each.rings):
            break
    return kept


def _separated(solids: Solids) -> Solids:
    """Inflate a solid a little wherever one of its faces lies on another's."""
    triangles = np.vstack([solids.quads[:, :3], solids.quads[:, [0, 2, 3]]])
    owners = np.tile(solids.solids, 2)
    owner_of_point = np.empty(len(solids.points), int)
    owner_of_point[triangles] = owners[:, np.newaxis]
    outward = np.zeros_like(solids.points)
    np.add.at(outward, solids.quads, unit(spans(solids.points[solids.quads]))[:, np.newaxis])
    outward = unit(outward)
    points, is_single = solids.points.copy(), ~np.tile(solids.is_mirrored, 2)
    has_twin = np.isin(owner_of_point, solids.solids[solids.is_mirrored])
    for _ in range(12):
        # Mirrored halves are not built yet, so test each part's reflection against the originals.
        reflected = points[triangles[is_single, ::-1]] * (-1, 1, 1)
        faces, whose = (
            np.vstack([points[triangles], reflected]),
            np.append(owners, owners[is_single]),
        )
        guilty = np.isin(owner_of_point, fighting(faces, whose, 1.3 * CLEARANCE))
        if not guilty.any():
            break
        points[guilty] += outward[guilty] * 3 * CLEARANCE
        points[has_twin, 0] = points[has_twin, 0].clip(min=CLEARANCE / 2)
    return replace(solids, points=points)
