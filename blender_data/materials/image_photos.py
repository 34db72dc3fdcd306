"""Read a Blender image as a photo or a mask."""

import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path

import bpy
import numpy as np

from ...evo_core.jobs import Job
from ...evo_core.kinds.shapes.target import STRIP_PIXELS, Sizing, Target, check_size
from ...evo_core.support.arrays import Floats
from ...evo_core.support.errors import InputError, blame
from ...pipeline.files import color_spaces, photo_files, photos
from ...pipeline.files.color_spaces import ToSrgb, as_stored
from ...pipeline.files.photos import Photo
from .. import working_space


def read_image(image: bpy.types.Image, sizing: Sizing, is_mask: bool = False) -> Job[Target]:
    """The job keeps no hold on the image, which may be deleted or undone between steps."""
    with blame(image.name):
        return photos.resized(image.name, _from_image(image, is_mask), sizing)


def file_of(image: bpy.types.Image) -> Path:
    return Path(bpy.path.abspath(image.filepath, library=image.library))


def _from_image(image: bpy.types.Image, is_mask: bool) -> AbstractContextManager[Photo]:
    if image.type in ("RENDER_RESULT", "MULTILAYER") and not image.filepath:
        return photos.from_file(_rendered(image), is_mask, _from_working_space())
    # Blender would load a large photo in one long step, and ignore its orientation and profile.
    if image.source == "FILE" and not image.is_dirty:
        return photos.from_file(_source_of(image), is_mask)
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
            if is_premultiplied and photos.has_alpha(strip):
                photo_files.unpremultiply(strip)
            yield strip

    to_srgb = as_stored if is_mask or is_data else _space_of_pixels(image)
    return nullcontext(Photo(width, height, strips(), to_srgb))


def _source_of(image: bpy.types.Image) -> Path | bytes:
    return bytes(image.packed_file.data) if image.packed_file else file_of(image)


def _space_of_pixels(image: bpy.types.Image) -> ToSrgb:
    """Blender holds floats in the working space, and bytes as their file has them."""
    if image.is_float:
        return _from_working_space()
    if image.source == "FILE":
        # The pixels outlive a file that has been moved or deleted.
        with suppress(OSError), photos.from_file(_source_of(image), is_mask=False) as original:
            return original.to_srgb
    return as_stored


def _from_working_space() -> ToSrgb:
    return color_spaces.through(np.array(working_space.matrix_to_rec709()), 1.0)


def _rendered(image: bpy.types.Image) -> bytes:
    """A render gives up its pixels only as a file."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "render")
        try:
            image.save_render(str(path))
        except RuntimeError:
            raise InputError("render an image first, with a still format as the output") from None
        return path.read_bytes()
