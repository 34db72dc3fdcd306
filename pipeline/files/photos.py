"""Photographs as sRGB and masks as stored, from files."""

import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...evo_core.color.srgb import encode_srgb
from ...evo_core.jobs import Job
from ...evo_core.kinds.shapes.target import STRIP_PIXELS, Sizing, Target, resample
from ...evo_core.support.arrays import Floats
from ...evo_core.support.errors import InputError, blame
from . import photo_files
from .color_spaces import ToSrgb, as_stored

_SAMPLES = 8000
# For each EXIF orientation: whether to swap the axes, and then the steps down and across.
_UPRIGHT = {
    2: (False, 1, -1), 3: (False, -1, -1), 4: (False, -1, 1),
    5: (True, 1, 1), 6: (True, 1, -1), 7: (True, -1, -1), 8: (True, -1, 1),
}  # fmt: skip


class Photo(NamedTuple):
    width: int
    height: int
    # Stored values, from the top: gray or RGB, and then any alpha, which is straight.
    strips: Iterator[Floats]
    to_srgb: ToSrgb
    orientation: int = 1

    @np.errstate(invalid="ignore", over="ignore")  # Renders can hold NaN and infinity.
    def decoded(self, pixels: Floats) -> Floats:
        if self.to_srgb is as_stored:
            return pixels
        if pixels.shape[-1] == 3:
            return self.to_srgb(pixels)
        colors = self.to_srgb(_rgb(pixels))
        return np.concatenate([colors, pixels[..., -1:]], -1) if has_alpha(pixels) else colors


def sample_colors(path: Path) -> Floats:
    """sRGB of shape (n, 3), from all over the photo's opaque part."""
    rng, samples, counts = np.random.default_rng(0), [], []
    with blame(path), from_file(path, is_mask=False) as photo:
        for strip in photo.strips:
            pixels = strip.reshape(-1, strip.shape[2])
            opaque = pixels[pixels[:, -1] > 0.5] if has_alpha(pixels) else pixels
            if len(opaque):
                samples.append(opaque[rng.integers(len(opaque), size=_SAMPLES)])
                counts.append(len(opaque))
        if not counts:
            raise InputError("the image is wholly transparent")
    strips = rng.choice(len(counts), _SAMPLES, p=np.divide(counts, sum(counts)))
    chosen = np.stack(samples)[strips, np.arange(_SAMPLES)]
    return np.nan_to_num(_rgb(photo.decoded(chosen))).clip(0, 1)


def read_file(path: Path, sizing: Sizing, is_mask: bool = False) -> Job[Target]:
    """Upright and resized, a strip at a time, so that no whole photo is ever in memory."""
    return resized(path, from_file(path, is_mask), sizing)


def resized(name: object, source: AbstractContextManager[Photo], sizing: Sizing) -> Job[Target]:
    with blame(name), source as photo:
        swaps, down, across = _UPRIGHT.get(photo.orientation, (False, 1, 1))
        width, height = (photo.height, photo.width) if swaps else (photo.width, photo.height)
        size = sizing(width, height)
        strips = map(photo.decoded, photo.strips)
        pixels = yield from resample(strips, photo.height, size[::-1] if swaps else size)
    upright = (pixels.swapaxes(0, 1) if swaps else pixels)[::down, ::across]
    return Target(np.ascontiguousarray(upright), width, height)


@contextmanager
def from_file(
    source: Path | bytes, is_mask: bool, untagged_floats: ToSrgb = encode_srgb
) -> Iterator[Photo]:
    with _on_disk(source) as path, photo_files.opened(path) as file:
        untagged = untagged_floats if file.is_float else as_stored
        to_srgb = as_stored if is_mask else file.tagged_space() or untagged
        yield Photo(file.width, file.height, file.strips(STRIP_PIXELS), to_srgb, file.orientation)


@contextmanager
def _on_disk(source: Path | bytes) -> Iterator[Path]:
    if isinstance(source, Path):
        yield source
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "image")
        path.write_bytes(source)
        yield path


def has_alpha(pixels: Floats) -> bool:
    return bool(pixels.shape[-1] % 2 == 0)


def _rgb(pixels: Floats) -> Floats:
    return pixels[..., :3] if pixels.shape[-1] > 2 else pixels[..., [0, 0, 0]]
