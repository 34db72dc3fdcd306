"""Photographs as sRGB and masks as stored, from files or Blender's images."""

import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..evo_core.arrays import Floats
from ..evo_core.color import encode_srgb
from ..evo_core.errors import InputError, blame
from ..evo_core.fitting.target import STRIP_PIXELS, Sizing, Target, check_size, resample
from ..evo_core.jobs import Job
from . import color_spaces, photo_files
from .color_spaces import ToSrgb, as_stored

if TYPE_CHECKING:
    import bpy

_SAMPLES = 8000
# For each EXIF orientation: whether to swap the axes, and then the steps down and across.
_UPRIGHT = {
    2: (False, 1, -1), 3: (False, -1, -1), 4: (False, -1, 1),
    5: (True, 1, 1), 6: (True, 1, -1), 7: (True, -1, -1), 8: (True, -1, 1),
}  # fmt: skip


class _Photo(NamedTuple):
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
        return np.concatenate([colors, pixels[..., -1:]], -1) if _has_alpha(pixels) else colors


def sample_colors(path: Path) -> Floats:
    """sRGB of shape (n, 3), from all over the photo's opaque part."""
    rng, samples, counts = np.random.default_rng(0), [], []
    with blame(path), _from_file(path, is_mask=False) as photo:
        for strip in photo.strips:
            pixels = strip.reshape(-1, strip.shape[2])
            opaque = pixels[pixels[:, -1] > 0.5] if _has_alpha(pixels) else pixels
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
    return _resized(path, _from_file(path, is_mask), sizing)


def read_image(image: "bpy.types.Image", sizing: Sizing, is_mask: bool = False) -> Job[Target]:
    """The job keeps no hold on the image, which may be deleted or undone between steps."""
    with blame(image.name):
        return _resized(image.name, _from_image(image, is_mask), sizing)


def file_of(image: "bpy.types.Image") -> Path:
    import bpy

    return Path(bpy.path.abspath(image.filepath, library=image.library))


def _resized(name: object, source: AbstractContextManager[_Photo], sizing: Sizing) -> Job[Target]:
    with blame(name), source as photo:
        swaps, down, across = _UPRIGHT.get(photo.orientation, (False, 1, 1))
        width, height = (photo.height, photo.width) if swaps else (photo.width, photo.height)
        size = sizing(width, height)
        strips = map(photo.decoded, photo.strips)
        pixels = yield from resample(strips, photo.height, size[::-1] if swaps else size)
    upright = (pixels.swapaxes(0, 1) if swaps else pixels)[::down, ::across]
    return Target(np.ascontiguousarray(upright), width, height)


@contextmanager
def _from_file(
    source: Path | bytes, is_mask: bool, untagged_floats: ToSrgb = encode_srgb
) -> Iterator[_Photo]:
    with _on_disk(source) as path, photo_files.opened(path) as file:
        untagged = untagged_floats if file.is_float else as_stored
        to_srgb = as_stored if is_mask else file.tagged_space() or untagged
        yield _Photo(file.width, file.height, file.strips(STRIP_PIXELS), to_srgb, file.orientation)


@contextmanager
def _on_disk(source: Path | bytes) -> Iterator[Path]:
    if isinstance(source, Path):
        yield source
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "image")
        path.write_bytes(source)
        yield path


def _from_image(image: "bpy.types.Image", is_mask: bool) -> AbstractContextManager[_Photo]:
    if image.type in ("RENDER_RESULT", "MULTILAYER") and not image.filepath:
        return _from_file(_rendered(image), is_mask, _from_working_space())
    # Blender would load a large photo in one long step, and ignore its orientation and profile.
    if image.source == "FILE" and not image.is_dirty:
        return _from_file(_source_of(image), is_mask)
    width, height = image.size
    check_size(width, height)
    pixels = np.empty((height, width, image.channels), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    is_data = image.colorspace_settings.is_data
    is_premultiplied = image.is_float and not is_data and image.alpha_mode != "CHANNEL_PACKED"

    def strips() -> Iterator[Floats]:
        rows = max(STRIP_PIXELS // width, 1)
        for top in range(0, height, rows):
            strip = pixels[::-1][top : top + rows]
            if is_premultiplied and _has_alpha(strip):
                photo_files.unpremultiply(strip)
            yield strip

    to_srgb = as_stored if is_mask or is_data else _space_of_pixels(image)
    return nullcontext(_Photo(width, height, strips(), to_srgb))


def _source_of(image: "bpy.types.Image") -> Path | bytes:
    return bytes(image.packed_file.data) if image.packed_file else file_of(image)


def _space_of_pixels(image: "bpy.types.Image") -> ToSrgb:
    """Blender holds floats in the working space, and bytes as their file has them."""
    if image.is_float:
        return _from_working_space()
    if image.source == "FILE":
        # The pixels outlive a file that has been moved or deleted.
        with suppress(OSError), _from_file(_source_of(image), is_mask=False) as original:
            return original.to_srgb
    return as_stored


def _from_working_space() -> ToSrgb:
    from . import working_space  # It needs bpy, which reading a file does not.

    return color_spaces.through(np.array(working_space.matrix_to_rec709()), 1.0)


def _rendered(image: "bpy.types.Image") -> bytes:
    """A render gives up its pixels only as a file."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "render")
        try:
            image.save_render(str(path))
        except RuntimeError:
            raise InputError("render an image first, with a still format as the output") from None
        return path.read_bytes()


def _has_alpha(pixels: Floats) -> bool:
    return bool(pixels.shape[-1] % 2 == 0)


def _rgb(pixels: Floats) -> Floats:
    return pixels[..., :3] if pixels.shape[-1] > 2 else pixels[..., [0, 0, 0]]
