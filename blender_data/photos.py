"""Read photographs, from files or Blender's images, with Blender's OpenImageIO."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..evo_core.arrays import Floats
from ..evo_core.color import encode_srgb
from ..evo_core.errors import InputError, blame
from ..evo_core.fitting.target import STRIP_PIXELS, Sizing, Target, check_size, resample
from ..evo_core.jobs import Job
from .image_files import open_image_io

if TYPE_CHECKING:
    import bpy

_SAMPLES = 8000
# For each EXIF orientation: whether to swap the axes, and then the steps down and across.
_UPRIGHT = {
    2: (False, 1, -1), 3: (False, -1, -1), 4: (False, -1, 1),
    5: (True, 1, 1), 6: (True, 1, -1), 7: (True, -1, -1), 8: (True, -1, 1),
}  # fmt: skip


def sample_colors(path: Path) -> Floats:
    """Display RGB of shape (n, 3), from all over the photo's opaque part."""
    with blame(path), _opened(path) as file:
        spec = file.spec()
        is_linear = _is_linear(spec)
        pixels = _undamaged(file, file.read_image("half" if is_linear else "uint8"))
        pixels = pixels.reshape(-1, spec.nchannels)
        if spec.alpha_channel >= 0:
            pixels = pixels[pixels[:, spec.alpha_channel] > (0.5 if is_linear else 127)]
        if not len(pixels):
            raise InputError("the image is wholly transparent")
    chosen = pixels[(np.arange(_SAMPLES) * 0.6180339887 % 1 * len(pixels)).astype(np.int64)]
    colors = chosen[:, [0, 1, 2] if spec.nchannels >= 3 else [0, 0, 0]].astype(np.float32)
    return encode_srgb(np.nan_to_num(colors).clip(0, 1)) if is_linear else colors / np.float32(255)


def read_file(path: Path, sizing: Sizing) -> Job[Target]:
    """Upright and resized, a strip at a time, so that no whole photo is ever in memory."""
    with blame(path):
        return (yield from _read(path, sizing))


def read_image(image: "bpy.types.Image", sizing: Sizing) -> Job[Target]:
    """The job keeps no hold on the image, which may be deleted or undone between steps."""
    with blame(image.name):
        job = _reader_of(image, sizing)
    return _blaming(image.name, job)


def file_of(image: "bpy.types.Image") -> Path:
    import bpy

    return Path(bpy.path.abspath(image.filepath, library=image.library))


def _reader_of(image: "bpy.types.Image", sizing: Sizing) -> Job[Target]:
    if image.type in ("RENDER_RESULT", "MULTILAYER") and not image.filepath:
        return _read_bytes(_rendered(image), sizing)
    # Blender would load a large photo in one long step, and ignore its orientation.
    if image.source == "FILE" and not image.is_dirty:
        if image.packed_file:
            return _read_bytes(image.packed_file.data, sizing)
        return _read(file_of(image), sizing)
    width, height = image.size
    check_size(width, height)
    pixels = np.empty((height, width, image.channels), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    is_linear = image.is_float and not image.colorspace_settings.is_data
    rows = max(STRIP_PIXELS // width, 1)
    strips = (
        _for_display(pixels[::-1][top : top + rows], is_linear, is_linear)
        for top in range(0, height, rows)
    )
    return _resized(strips, width, height, sizing)


def _rendered(image: "bpy.types.Image") -> bytes:
    """A render gives up its pixels only as a file."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "render")
        try:
            image.save_render(str(path))
        except RuntimeError:
            raise InputError("render an image first, with a still format as the output") from None
        return path.read_bytes()


def _blaming(name: str, job: Job[Target]) -> Job[Target]:
    with blame(name):
        return (yield from job)


def _read_bytes(content: bytes, sizing: Sizing) -> Job[Target]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "image")
        path.write_bytes(content)
        return (yield from _read(path, sizing))


def _read(path: Path, sizing: Sizing) -> Job[Target]:
    with _opened(path) as file:
        spec = file.spec()
        swaps, down, across = _UPRIGHT.get(spec.get_int_attribute("Orientation"), (False, 1, 1))
        width, height = (spec.height, spec.width) if swaps else (spec.width, spec.height)
        size = sizing(width, height)
        pixels = yield from resample(_strips(file), spec.height, size[::-1] if swaps else size)
    upright = (pixels.swapaxes(0, 1) if swaps else pixels)[::down, ::across]
    return Target(np.ascontiguousarray(upright), width, height)


def _resized(strips: Iterator[Floats], width: int, height: int, sizing: Sizing) -> Job[Target]:
    return Target((yield from resample(strips, height, sizing(width, height))), width, height)


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    oiio = open_image_io()
    config = oiio.ImageSpec()
    config.attribute("oiio:UnassociatedAlpha", 1)
    path.open("rb").close()  # For the system's own words on a missing file.
    file = oiio.ImageInput.open(str(path), config)
    if file is None:
        oiio.geterror()
        raise InputError("this is not an image that Blender can read")
    try:
        check_size(file.spec().width, file.spec().height)
        yield file
    finally:
        file.close()


def _is_linear(spec: Any) -> bool:
    oiio = open_image_io()
    return spec.format.basetype in (oiio.HALF, oiio.FLOAT)


def _undamaged(file: Any, pixels: NDArray[Any] | None) -> NDArray[Any]:
    if pixels is None or file.has_error:
        raise InputError(f"the image is damaged ({' '.join(file.geterror().split())})")
    return pixels


def _strips(file: Any) -> Iterator[Floats]:
    spec = file.spec()
    channels = _channels(spec)
    is_premultiplied = file.format_name() in ("openexr", "tiff") and not spec.get_int_attribute(
        "oiio:UnassociatedAlpha"
    )
    unit, end = spec.tile_height or 1, spec.y + spec.height
    rows = max(STRIP_PIXELS // spec.width // unit, 1) * unit
    for top in range(spec.y, end, rows):
        bottom, every = min(top + rows, end), (0, spec.nchannels, "float")
        if spec.tile_width:
            strip = file.read_tiles(0, 0, spec.x, spec.x + spec.width, top, bottom, 0, 1, *every)
        else:
            strip = file.read_scanlines(0, 0, top, bottom, 0, *every)
        strip = _undamaged(file, strip).reshape(-1, spec.width, spec.nchannels)
        if channels != list(range(spec.nchannels)):
            strip = strip[..., channels]
        yield _for_display(strip, _is_linear(spec), is_premultiplied)


def _channels(spec: Any) -> list[int]:
    """Gray or RGB, and then any alpha. Of a render's passes, the combined one."""
    names = list(spec.channelnames)
    for name in names:
        if name.endswith("Combined.R"):
            return [names.index(name[:-1] + part) for part in "RGBA" if name[:-1] + part in names]
    colors = [index for index in range(spec.nchannels) if index != spec.alpha_channel] or [0]
    alpha = [spec.alpha_channel] if spec.alpha_channel > 0 else []
    return colors[: 3 if len(colors) > 2 else 1] + alpha


def _for_display(strip: Floats, is_linear: bool, is_premultiplied: bool) -> Floats:
    """Display values, with straight alpha. The strip is changed in place."""
    has_alpha = strip.shape[2] % 2 == 0
    color = strip[..., :-1] if has_alpha else strip
    with np.errstate(invalid="ignore", over="ignore"):  # Renders can hold NaN and infinity.
        if has_alpha and is_premultiplied:
            color /= np.maximum(strip[..., -1:], 1e-6)
        if is_linear:
            color[...] = encode_srgb(color)
    return strip
