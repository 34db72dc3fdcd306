"""Ways to look at a surface: lit as a swatch or a ball, tiled, or one map at a time."""

from collections.abc import Callable

import numpy as np

from . import lighting, pbr
from .arrays import Floats
from .jobs import Job

# Takes a width and a height.
SheetMaker = Callable[[int, int], pbr.Sheet]

# Up to this many pixels, lighting is worked out at twice the size, which keeps fine relief.
_SMALL = 700 * 700
_MAX_BALL_MAP = 2048


def lit(make: SheetMaker, width: int, height: int, samples: int | None, threads: int | None) -> Job[Floats]:
    factor = 2 if samples is None and width * height <= _SMALL else 1
    sheet = make(width * factor, height * factor)
    picture = np.empty((height, width, 4), np.float32)
    for rows, maps_job in pbr.bands(sheet, 1 if factor == 2 else samples, threads):
        maps = yield from maps_job
        shaded = lighting.swatch(maps, rows, width * factor, height * factor)
        picture[rows.start // factor : rows.stop // factor] = _shrunk(shaded, factor)
    return picture


def ball(make: SheetMaker, width: int, height: int, samples: int | None, threads: int | None) -> Job[Floats]:
    factor = 2 if width * height <= _SMALL else 1
    side = min(min(width, height) * factor, _MAX_BALL_MAP)
    maps = yield from pbr.whole_maps(make(side, side), samples or 1, threads)
    return _shrunk(lighting.ball(maps, width * factor, height * factor), factor)


def tiled(make: SheetMaker, width: int, height: int, samples: int | None, threads: int | None) -> Job[Floats]:
    """Three by three, from one tile's maps, so that any seam in them would show."""
    maps = yield from pbr.whole_maps(make(-(-width // 3), -(-height // 3)), samples or 4, threads)
    rows, columns = (np.arange(side) % tile for side, tile in zip((height, width), maps["ao"].shape, strict=True))
    picture = np.empty((height, width, 4), np.float32)
    for band in pbr.row_bands(width, height):
        repeated = {name: pixels[rows[band]][:, columns] for name, pixels in maps.items()}
        picture[band.start : band.stop] = lighting.swatch(repeated, band, width, height)
        yield 1.0
    return picture


def one_map(name: str, make: SheetMaker, width: int, height: int, samples: int | None, threads: int | None) -> Job[Floats]:
    picture = np.ones((height, width, 4), np.float32)
    for rows, maps_job in pbr.bands(make(width, height), samples, threads):
        picture[rows.start : rows.stop, :, :3] = np.atleast_3d((yield from maps_job)[name])
    return picture


def _shrunk(picture: Floats, factor: int) -> Floats:
    if factor == 1:
        return picture
    # Whole pixels as single items, so that numpy's inner loop runs along the row.
    pairs = picture[::2] + picture[1::2]
    left, right = (np.ascontiguousarray(pairs.view(np.complex128)[:, first::2]).view(np.float32) for first in (0, 1))
    return (left + right) * np.float32(0.25)
