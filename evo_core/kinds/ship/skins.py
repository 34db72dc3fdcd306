"""A ship's skin: one tile of any pattern, laid on from three sides and painted face by face."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from ...color.srgb import encode_srgb
from ...field.graph import Graph
from ...field.sampling import Frame
from ...geometry.model import Array, SlotMaterial, unit
from ...geometry.raster import padded
from ...geometry.tiling import copy_tile
from ...jobs import Job, finish, map_in_steps
from ...support.arrays import Floats, Ints
from ...surface import pbr
from ..base import Genome
from ..registry import get_kind
from .genome import Livery, Ship
from .kit import DARK, HULL, Paint
from .meshing import WORN, ShipModel

_MACHINERY = (0.05, 0.053, 0.06)
_BARE_METAL = (0.5, 0.5, 0.5)
_SMALL_TILE, _LARGEST_TILE = 96, 1024
_PADDING = 6
# The finish of each paint, in a model that has a texture.
SLOTS = np.array([0, 0, 0, 1, 2, 3, 4])


def tile_size(ship: Ship) -> float:
    """Painted panels are in scale with the ship's fittings."""
    livery = ship.livery
    return livery.tile * (ship.fittings.grain / 0.085 if livery.is_painted else 1)


def materials(livery: Livery) -> tuple[SlotMaterial, ...]:
    """One for each paint."""
    shade = (0.4 * livery.color[0], 0.41 * livery.color[1], 0.44 * livery.color[2])
    return (
        SlotMaterial("Hull", True, livery.color, 0.5),
        SlotMaterial("Hull", True, shade, 0.55),
        SlotMaterial("Hull", True, livery.accent, 0.45),
        SlotMaterial("Machinery", True, _MACHINERY, 0.45, 0.4),
        SlotMaterial("Glass", False, (0.008, 0.03, 0.05), 0.12, 0.5),
        SlotMaterial("Engines", False, livery.glow, 0.5, glow=3.0),
        SlotMaterial("Windows", False, (1.0, 0.78, 0.45), 0.4, glow=3.0),
    )


def _tile(skin: Genome, side: int, threads: int | None) -> Job[pbr.Maps]:
    """A pattern that does not repeat is mirrored, so its tile holds it twice each way."""
    kind = get_kind(skin.kind)
    u, v = Graph().inputs
    span = 1 if kind.sheet(skin, 1, 1).repeats else 2
    frame, relief = Frame(side, side, 0, span, 0, span), kind.physical_size(skin)[1]
    sheet = pbr.Sheet(
        lambda pixel: kind.flat(skin, u, v, pixel), frame, relief, True, kind.glow_color(skin)
    )
    return pbr.quick_maps(sheet, threads)


@lru_cache(maxsize=64)
def small_tile(skin: Genome) -> pbr.Maps:
    return finish(_tile(skin, _SMALL_TILE, 1))


def _axes(normals: Array) -> tuple[Array, Array]:
    """For each face, the directions in which the tile's u and v grow. Both sides mirror."""
    facing = np.abs(normals * (1.0, 0.9, 1.07)).argmax(axis=-1)
    return np.eye(3)[np.array([1, 0, 1])[facing]], np.eye(3)[np.array([2, 2, 0])[facing]]


def tile_uvs(points: Array, normals: Array, tile: float) -> Array:
    """`points` has shape (faces, corners, 3), in lengths of the ship."""
    folded = np.concatenate([np.abs(points[..., :1]), points[..., 1:]], axis=-1)
    return np.asarray(folded @ np.stack(_axes(normals), axis=-1) / tile)


def heights(ship: Ship, points: Array, normals: Array) -> Array:
    """Blended from three sides, and stretched to fill 0..1."""
    tile = small_tile(ship.livery.skin)["height"]
    low, high = np.percentile(tile, (3, 97))
    x, y, z = np.abs(points[..., 0]), points[..., 1], points[..., 2]
    weights = normals**4 / (normals**4).sum(axis=-1, keepdims=True)
    total = np.zeros(x.shape)
    for axis, (u, v) in enumerate(((y, z), (x, z), (y, x))):
        rows, columns = (
            np.floor(each / tile_size(ship) * _SMALL_TILE).astype(int) % _SMALL_TILE
            for each in (-v, u)
        )
        total += weights[..., axis] * tile[rows, columns]
    return np.asarray(((total - low) / max(high - low, 1e-6)).clip(0, 1))


def preview(livery: Livery) -> tuple[Floats, tuple[SlotMaterial, ...]]:
    """A texture and the materials to multiply it by, which come near what `maps` gives."""
    colors, paints = small_tile(livery.skin)["basecolor"], materials(livery)
    if livery.is_painted:
        return np.asarray(colors / colors.mean(axis=(0, 1))), paints
    own = (paints[0]._replace(color=(1.0, 1.0, 1.0)), paints[1]._replace(color=(0.5, 0.5, 0.5)))
    return colors, (*own, *(each._replace(textured=False) for each in paints[2:]))


def _paint_table(livery: Livery, mean: Floats) -> Floats:
    """For each paint, worn or not: what each plane is multiplied by, and what is then added."""
    table = np.zeros((2 * WORN, 2, 9), np.float32)
    for paint, each in zip(Paint, materials(livery), strict=True):
        factors, offsets = table[paint]
        shown = encode_srgb(np.array(each.color, np.float32))
        factors[:] = 1
        if paint > DARK:
            factors[:], offsets[:6] = 0, (*shown, each.roughness, each.metallic, 1)
        elif livery.is_painted or paint > Paint.SHADE:
            # A skin with colors of its own shows through other paints only faintly.
            share = 1.0 if livery.is_painted else 0.2
            factors[:3], offsets[:3] = share * shown / np.maximum(mean, 0.02), (1 - share) * shown
            factors[4], offsets[4] = 1 - each.metallic, each.metallic
        elif paint != HULL:
            factors[:3] = 0.73
        table[paint + WORN] = table[paint]
        if paint <= DARK and livery.is_painted:
            table[paint + WORN, :, :3] *= 0.7
            table[paint + WORN, 1, :3] += 0.3 * encode_srgb(np.array(_BARE_METAL, np.float32))
    return table


def maps(
    ship: Ship, model: ShipModel, size: tuple[int, int], threads: int | None
) -> Iterator[Job[pbr.Maps]]:
    """Faces are flat, so each is a straight copy from the tile: many times quicker than a bake."""
    (width, height), livery = size, ship.livery
    length = float(np.ptp(model.points[:, 1]))
    points = model.points[model.corners[model.triangles]].astype(float) / length
    pixels = (model.uvs.astype(float) - (0, 1)) * (width, -height)
    corners = pixels[model.triangles]
    facing = np.cross(points[:, 1] - points[:, 0], points[:, 2] - points[:, 0])
    normals = unit(facing)
    # From a pixel's column, row and 1 to anything that is linear over its triangle.
    homogeneous = np.concatenate([corners, np.ones((len(corners), 3, 1))], axis=2)
    areas = np.linalg.det(homogeneous)
    to_weights = np.linalg.inv(
        np.where((np.abs(areas) > 1e-9)[:, np.newaxis, np.newaxis], homogeneous, np.eye(3))
    )
    density = (np.abs(areas).sum() / np.linalg.norm(facing, axis=1).sum()) ** 0.5
    side = int(np.clip(density * tile_size(ship), 8, _LARGEST_TILE))

    # The tile's slopes, turned into each triangle's tangent space.
    tangents = unit((to_weights @ points)[:, 0])
    sides = np.where(points[..., 0].mean(axis=1, keepdims=True) < 0, (-1, 1, 1), 1)
    frames = np.stack([tangents, np.cross(normals, tangents)], axis=1)
    turns = frames @ np.stack([axis * sides for axis in _axes(normals)], axis=-1)
    mapping = (
        to_weights
        @ (points * sides[:, np.newaxis] @ np.stack(_axes(normals), axis=-1))
        * (side / tile_size(ship))
    )
    paints = model.paints[model.triangle_faces].astype(np.int32)

    def prepare() -> Job[tuple[Ints, Floats, Floats]]:
        yield 0.0
        owners = yield from padded(pixels.astype(np.float32), model.triangles, *size, _PADDING)
        tile = yield from _tile(livery.skin, side, threads)
        names = ("basecolor", "roughness", "metallic", "ao", "emission", "normal")
        texels = np.pad(
            np.dstack([tile[name] for name in names])[..., :11], ((0, 1), (0, 1), (0, 0)), "wrap"
        )
        return owners, texels, _paint_table(livery, texels[..., :3].mean(axis=(0, 1)))

    def strip(prepared: tuple[Ints, Floats, Floats], rows: range) -> Job[pbr.Maps]:
        owners, texels, table = prepared
        planes = np.empty((len(rows), width, 12), np.float32)

        def fill(top: int) -> None:
            band = planes[top : top + 32]
            copy_tile(owners, rows.start + top, mapping, turns, paints, texels, table, band)

        yield from map_in_steps(fill, range(0, len(rows), 32), threads)
        single = {
            name: planes[..., at] for at, name in enumerate(("roughness", "metallic", "ao"), 3)
        }
        return single | {
            "basecolor": planes[..., :3],
            "emission": planes[..., 6:9],
            "normal": planes[..., 9:],
        }

    return pbr.prepared_strips(prepare(), strip, size)
