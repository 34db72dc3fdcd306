"""Noise and cells that repeat exactly when u or v moves by 1.

Each takes whole numbers of lattice cells across the tile, and hashes cells modulo those.
"""

from collections.abc import Callable

from .elementary import exp2, log2
from .lanes import Bits, Lanes, repeat
from .solid_textures import FAR, Vector, border_distance, fade, fractal, keep_nearest

_PRIMES = (0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D)


def _locate(coordinate: Lanes, count: Lanes) -> tuple[Lanes, Lanes]:
    """The cell, and the place within it."""
    scaled = (coordinate - coordinate.floor()) * count
    cell = scaled.floor().minimum(count - 1.0)
    return cell, scaled - cell


def _key(cell: Lanes, count: Lanes, axis: int) -> Bits:
    """For a cell that is at most one outside the tile."""
    wrapped = (cell < 0.0).choose(cell + count, (cell < count).choose(cell, 0.0))
    return (wrapped + 2.0**23).bits() * _PRIMES[axis]


def _random_pair(key: Bits) -> tuple[Lanes, Lanes]:
    """Two numbers from -1 to 1."""
    key = (key ^ (key >> 15)) * 0x2C1B3C6D
    key = (key ^ (key >> 13)) * 0x297A2D39
    return key.signed() * 2.0**-31, ((key << 16) ^ (key << 5)).signed() * 2.0**-31


def noise(
    u: Lanes, v: Lanes, columns: Lanes, rows: Lanes, seed: Lanes, detail: Lanes, roughness: Lanes
) -> Lanes:
    """Gradient noise in octaves, as strong as Blender's."""

    def octave(frequency: Lanes) -> Lanes:
        across, down = columns * frequency, rows * frequency
        # Each octave is shifted, or all of them would vanish at the same lattice points.
        shift = frequency.sqrt().multiply_add(0.37, seed * 0.013)
        (i, x), (j, y) = _locate(u + (shift - shift.floor()), across), _locate(v - (shift - shift.floor()), down)
        salt = (seed.whole() + frequency.bits()) * _PRIMES[2]
        keys = [_key(i + a, across, 0) + salt for a in (0, 1)]
        sides = []
        for b in (0, 1):
            slopes = [_random_pair(key ^ _key(j + b, down, 1)) for key in keys]
            left, right = (gx.multiply_add(x - a, gy * (y - b)) for a, (gx, gy) in enumerate(slopes))
            sides.append(left.toward(right, fade(x)))
        return sides[0].toward(sides[1], fade(y)) * 1.5

    return fractal(detail, roughness, octave)


def _over_sites(
    u: Lanes, v: Lanes, columns: Lanes, rows: Lanes, seed: Lanes, jitter: Lanes,
    state: Vector, visit: Callable[..., Vector],
) -> Vector:  # fmt: skip
    (i, x), (j, y) = _locate(u, columns), _locate(v, rows)
    keys = [_key(i + a, columns, 0) + seed.whole() * _PRIMES[2] for a in (-1, 0, 1)]
    reach = jitter * 0.5

    def visit_row(index: Lanes, *state: Lanes) -> Vector:
        row_key, current = _key(j + index - 1.0, rows, 1), list(state)
        for a, key in enumerate(keys):
            dx, dy = _random_pair(key ^ row_key)
            to_site = dx.multiply_add(reach, (a - 0.5) - x), dy.multiply_add(reach, index - 0.5 - y)
            current = list(visit(to_site, dx, *current))
        return current

    return repeat(u.filled(3.0), state, visit_row)


def cells(u: Lanes, v: Lanes, columns: Lanes, rows: Lanes, seed: Lanes, jitter: Lanes) -> Vector:
    """The nearest site's shade from 0 to 1, and the vector to it, in cells."""
    start = [u.filled(FAR)] * 4
    _, shade, dx, dy = _over_sites(u, v, columns, rows, seed, jitter, start, keep_nearest)
    shade = shade * 64.0  # Its low digits, which tell nothing of where the site is.
    return shade - shade.floor(), dx, dy


def edges(
    u: Lanes, v: Lanes, columns: Lanes, rows: Lanes, seed: Lanes, jitter: Lanes, softness: Lanes
) -> Lanes:
    """The distance to the cell's border, with its corners rounded by a soft minimum."""
    nearest = cells(u, v, columns, rows, seed, jitter)[1:]
    rate = -1.0 / softness.maximum(0.008)

    def add(to_site: Vector, _shade: Lanes, total: Lanes) -> Vector:
        # The floor keeps clear of denormal numbers, which are slow.
        return [total + exp2((border_distance(nearest, to_site) * rate).maximum(-100.0))]

    return log2(_over_sites(u, v, columns, rows, seed, jitter, [u.filled(0.0)], add)[0]) / rate
