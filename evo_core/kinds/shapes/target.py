"""A photo at the size that it is compared at, and how much each of its pixels counts."""

import math
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jobs import Job
from ...support.arrays import Floats
from ...support.errors import InputError
from ...support.jit import kernel
from ...support.limits import MAX_PHOTO_PIXELS
from .genome import Rgba8
from .vectors import address, four, greater, lesser, load4, store

STRIP_PIXELS = 1 << 19
# What black in a mask counts for, against white.
_UNIMPORTANT = 0.04
# A photo with less transparency than this gets a background, like an opaque one.
_CUT_OUT = 0.02


class Target(NamedTuple):
    # Premultiplied display RGBA.
    pixels: Floats
    # The photo's own size.
    width: int
    height: int

    def same_size(self, _width: int, _height: int) -> tuple[int, int]:
        """The `Sizing` of a mask."""
        return self.pixels.shape[1], self.pixels.shape[0]


# From a photo's width and height to those that it is compared at.
Sizing = Callable[[int, int], tuple[int, int]]


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PHOTO_PIXELS:
        raise InputError(f"a photo may have at most {MAX_PHOTO_PIXELS // 10**6} megapixels")
    if width * height == 0:
        raise InputError("the image has no pixels")


def of_array(pixels: NDArray[Any], sizing: Sizing) -> Job[Target]:
    """Unsigned integers span their type's range, and other numbers 0 to 1."""
    if pixels.ndim not in (2, 3) or np.atleast_3d(pixels).shape[2] not in (1, 2, 3, 4):
        raise InputError(f"an image is an array of (H, W) or (H, W, 1 to 4), not {pixels.shape}")
    if pixels.dtype.kind not in "ufb":
        raise InputError(f"an image holds floats or unsigned integers, not {pixels.dtype}")
    pixels = np.atleast_3d(pixels)
    height, width, _ = pixels.shape
    check_size(width, height)
    full = np.float32(np.iinfo(pixels.dtype).max if pixels.dtype.kind == "u" else 1)
    rows = max(STRIP_PIXELS // width, 1)
    strips = (
        np.divide(pixels[top : top + rows], full, dtype=np.float32)
        for top in range(0, height, rows)
    )
    return Target((yield from resample(strips, height, sizing(width, height))), width, height)


def resample(strips: Iterable[Floats], height: int, size: tuple[int, int]) -> Job[Floats]:
    """Average gray or RGB, with or without alpha, into premultiplied RGBA."""
    result, top = np.zeros((size[1], size[0], 4), np.float32), 0
    for strip in strips:
        line = np.empty((size[0], 4), np.float32)
        _add_strip(np.ascontiguousarray(strip, np.float32), top, height, line, result)
        top += len(strip)
        yield top / height
    return result


@kernel
def _add_strip(strip: Floats, top: int, height: int, line: Floats, result: Floats) -> None:
    rows, width, channels = strip.shape
    step = 1 if channels > 2 else 0
    across, down = width / result.shape[1], height / result.shape[0]
    values, averages, sums = address(strip), address(line), address(result)
    for row in range(rows):
        for cell in range(len(line)):
            start, end = cell * across, (cell + 1) * across
            found = four(0.0, 0.0, 0.0, 0.0)
            for column in range(int(start), min(math.ceil(end), width)):
                at = (row * width + column) * channels
                alpha = 1.0 if channels % 2 else values[at + channels - 1]
                color = four(values[at], values[at + step], values[at + 2 * step], 1.0)
                share = (min(end, column + 1) - max(start, column)) * min(alpha, 1.0)
                if alpha > 0:
                    found = found + lesser(greater(color, 0.0), 1.0) * share
            store(averages, 4 * cell, found / across)
        start, end = (top + row) / down, (top + row + 1) / down
        for target in range(int(start), min(math.ceil(end), len(result))):
            share = min(end, target + 1) - max(start, target)
            for cell in range(len(line)):
                at = 4 * (target * len(line) + cell)
                store(sums, at, load4(sums, at) + load4(averages, 4 * cell) * share)


def background_for(pixels: Floats) -> Rgba8:
    """The mean color, or none for a cut-out."""
    *color, alpha = pixels.mean(axis=0).mean(axis=0, dtype=np.float64).tolist()
    if alpha == 0:
        raise InputError("the image is wholly transparent")
    red, green, blue = (min(round(255 * value / alpha), 255) for value in color)
    return red, green, blue, 0 if alpha < 1 - _CUT_OUT else 255


def on_canvas(pixels: Floats, ground: Floats) -> Floats:
    """Premultiplied RGBA over a background, as a canvas holds it."""
    clear = 1 - pixels[..., 3:]
    result = clear * ground
    result[..., :3] += pixels[..., :3]
    return result


def weights_for(photo: Floats, detail: float, mask: Floats | None) -> Floats:
    """With a mean of 1, and the same in every channel. A mask's red is the importance."""
    weights = np.ones(photo.shape[:2], np.float32)
    if detail:
        padded = np.pad(photo, ((1, 1), (1, 1), (0, 0)), mode="edge")
        slopes = padded[2:, 1:-1] - padded[:-2, 1:-1], padded[1:-1, 2:] - padded[1:-1, :-2]
        contrast = np.sqrt(sum(np.einsum("yxc,yxc->yx", slope, slope) for slope in slopes))
        # Spread a little, so that both sides of an edge count.
        for _ in range(4):
            edged = np.pad(contrast, ((1, 1), (0, 0)), mode="edge")
            contrast = ((edged[:-2] + edged[1:-1] + edged[2:]) / 3).T
        weights += 0.9 * detail * (contrast / max(float(contrast.mean()), 1e-6) - 1)
    if mask is not None:
        weights *= _UNIMPORTANT + (1 - _UNIMPORTANT) * mask[..., 0]
    return np.repeat((weights / weights.mean())[..., np.newaxis], 4, axis=2)
