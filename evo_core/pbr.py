"""From a surface's channels to texture maps, and to the lit pictures that the grid shows."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from .arrays import Floats
from .field.graph import Value
from .field.sampling import Frame, sample
from .jobs import Job, stage

Maps = dict[str, Floats]
MAP_NAMES = ("basecolor", "roughness", "metallic", "normal", "height", "ao", "emission")
COLOR_MAPS = ("basecolor", "emission")

_BAND_PIXELS = 1 << 19


class Channels(NamedTuple):
    """All from 0 to 1. The color is in display values."""

    color: Sequence[Value]
    roughness: Value
    metallic: Value
    height: Value
    occlusion: Value
    glow: Value


class Sheet(NamedTuple):
    """A flat piece of surface."""

    # Takes the side of a pixel, in the frame's units.
    channels: Callable[[float], Channels]
    frame: Frame
    # The height that 1 stands for, in the frame's units.
    relief: float
    repeats: bool
    # Display values.
    glow_color: Sequence[float] = (0.0, 0.0, 0.0)
    # For adaptive sampling. Where grain is limited to the pixel size, only edges need more samples.
    tolerance: float = 0.07


def row_bands(width: int, height: int) -> list[range]:
    """Strips that are worked on in turn, so that memory does not grow with the picture."""
    # With the two extra rows that normals need, a strip is a whole number of the sampler's tiles.
    rows = max(_BAND_PIXELS // width // 64, 1) * 64 - 2
    return [range(top, min(top + rows, height)) for top in range(0, height, rows)]


def bands(sheet: Sheet, samples: int | None, threads: int | None) -> Iterator[tuple[range, Job[Maps]]]:
    """Each strip's rows, and the job that gives its part of every map."""
    frame = sheet.frame
    channels = sheet.channels(min(frame.pixel[0], -frame.pixel[1]))
    outputs = [*channels.color, *channels[1:]]
    for rows in row_bands(frame.width, frame.height):
        job = _strip(sheet, outputs, rows, samples, threads)
        yield rows, stage(job, rows.start / frame.height, rows.stop / frame.height)


def whole_maps(sheet: Sheet, samples: int | None, threads: int | None) -> Job[Maps]:
    maps: Maps = {}
    for rows, job in bands(sheet, samples, threads):
        for name, strip in (yield from job).items():
            if name not in maps:
                maps[name] = np.empty((sheet.frame.height, *strip.shape[1:]), np.float32)
            maps[name][rows.start : rows.stop] = strip
    return maps


def _strip(sheet: Sheet, outputs: Sequence[Value], rows: range, samples: int | None, threads: int | None) -> Job[Maps]:
    frame = sheet.frame
    dx, dy = frame.pixel
    side = 0 if sheet.repeats else 1
    band = Frame(
        frame.width + 2 * side, len(rows) + 2, frame.left - side * dx, frame.right + side * dx,
        frame.top + (rows.stop + 1) * dy, frame.top + (rows.start - 1) * dy,
    )  # fmt: skip
    values = yield from sample(outputs, band, samples, threads, sheet.tolerance)
    heights = values[..., 5]
    if sheet.repeats:
        heights = np.pad(heights, ((0, 0), (1, 1)), mode="wrap")
    values = values[1:-1, side : frame.width + side]
    return {
        "basecolor": values[..., :3],
        "roughness": values[..., 3],
        "metallic": values[..., 4],
        "normal": normal_map(heights, sheet.relief / dx, sheet.relief / -dy),
        "height": values[..., 5],
        "ao": values[..., 6],
        "emission": values[..., 7:] * np.array(sheet.glow_color, np.float32),
    }


def normal_map(heights: Floats, rise_per_column: float, rise_per_row: float) -> Floats:
    """OpenGL normals, in 0..1, of all but the rim. A rise is a height of 1 in pixel widths."""
    x = (heights[1:-1, :-2] - heights[1:-1, 2:]) * np.float32(rise_per_column / 2)
    y = (heights[2:, 1:-1] - heights[:-2, 1:-1]) * np.float32(rise_per_row / 2)
    half = np.float32(0.5) / np.sqrt(x * x + y * y + np.float32(1))
    normal = np.stack([x * half, y * half, half], axis=-1)
    normal += np.float32(0.5)
    return normal
