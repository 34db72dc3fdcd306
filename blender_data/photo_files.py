"""A photo's file as strips of stored values, read with Blender's OpenImageIO."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from ..evo_core.arrays import Floats
from ..evo_core.errors import InputError
from ..evo_core.fitting.target import check_size
from . import color_tags
from .bundled import open_image_io
from .color_spaces import ToSrgb

# In these, alpha is premultiplied unless the file says otherwise.
_PREMULTIPLYING = ("openexr", "tiff", "heif")
_TIFF_INKS = 5
# What follows "ftyp" at the start of a file.
_HEIF_BRANDS = (b"heic", b"heix", b"mif1", b"avif")


class PhotoFile:
    def __init__(self, path: Path, file: Any) -> None:
        oiio, spec = open_image_io(), file.spec()
        self._path, self._file, self._spec = path, file, spec
        self.width: int = spec.width
        self.height: int = spec.height
        self.orientation: int = spec.get_int_attribute("Orientation")
        self.is_float = spec.format.basetype in (oiio.HALF, oiio.FLOAT, oiio.DOUBLE)

    def tagged_space(self) -> ToSrgb | None:
        return color_tags.to_srgb(self._path, self._file.format_name(), self._spec)

    def strips(self, pixels_each: int) -> Iterator[Floats]:
        """Gray or RGB, and then any alpha, which is straight."""
        file, spec = self._file, self._spec
        is_cmyk = _is_cmyk_tiff(spec)
        channels = list(range(min(spec.nchannels, 5))) if is_cmyk else _channels(spec)
        has_alpha = len(channels) == 5 if is_cmyk else len(channels) % 2 == 0
        is_premultiplied = file.format_name() in _PREMULTIPLYING and not spec.get_int_attribute(
            "oiio:UnassociatedAlpha"
        )
        unit, end = spec.tile_height or 1, spec.y + spec.height
        rows = max(pixels_each // spec.width // unit, 1) * unit
        for top in range(spec.y, end, rows):
            strip = self._rows(top, min(top + rows, end))
            if channels != list(range(spec.nchannels)):
                strip = strip[..., channels]
            if has_alpha and is_premultiplied:
                unpremultiply(strip)
            yield _from_inks(strip) if is_cmyk else strip

    def _rows(self, top: int, bottom: int) -> Floats:
        file, spec = self._file, self._spec
        every = (0, spec.nchannels, "float")
        if spec.tile_width:
            rows = file.read_tiles(0, 0, spec.x, spec.x + spec.width, top, bottom, 0, 1, *every)
        else:
            rows = file.read_scanlines(0, 0, top, bottom, 0, *every)
        if rows is None or file.has_error:
            raise InputError(f"the image is damaged ({' '.join(file.geterror().split())})")
        return np.reshape(rows, (-1, spec.width, spec.nchannels))


@contextmanager
def opened(path: Path) -> Iterator[PhotoFile]:
    file = _open(path, has_raw_color=False)
    if _is_cmyk_tiff(file.spec()):  # OpenImageIO's own conversion garbles tiles.
        file.close()
        file = _open(path, has_raw_color=True)
    try:
        check_size(file.spec().width, file.spec().height)
        yield PhotoFile(path, file)
    finally:
        file.close()


@np.errstate(invalid="ignore", over="ignore")  # Renders can hold NaN and infinity.
def unpremultiply(pixels: Floats) -> None:
    pixels[..., :-1] /= np.maximum(pixels[..., -1:], 1e-6)


def _open(path: Path, has_raw_color: bool) -> Any:
    with path.open("rb") as plain:  # This gives the system's own words on a missing file.
        start = plain.read(12)
    oiio = open_image_io()
    config = oiio.ImageSpec()
    config.attribute("oiio:UnassociatedAlpha", 1)
    config.attribute("oiio:RawColor", int(has_raw_color))
    file = oiio.ImageInput.open(str(path), config)
    if file is not None:
        return file
    oiio.geterror()
    if start[4:8] == b"ftyp" and start[8:] in _HEIF_BRANDS:
        raise InputError(
            f"this Blender cannot read {'AVIF' if start[8:] == b'avif' else 'HEIC'} photos; save a "
            "copy as JPEG (File > Export in Preview on a Mac, or Save As in Photos on Windows)"
        )
    raise InputError("this is not an image that Blender can read; use a JPEG, PNG or TIFF file")


def _is_cmyk_tiff(spec: Any) -> bool:
    is_separated = spec.get_int_attribute("tiff:PhotometricInterpretation") == _TIFF_INKS
    # OpenImageIO names the color space only where there is no alpha.
    return bool(
        is_separated and (spec.nchannels >= 4 or spec.getattribute("tiff:ColorSpace") == "CMYK")
    )


def _from_inks(strip: Floats) -> Floats:
    """The plain formula, which OpenImageIO also uses for JPEG files."""
    return np.dstack([(1 - strip[..., :3]) * (1 - strip[..., 3:4]), strip[..., 4:]])


def _channels(spec: Any) -> list[int]:
    """Gray or RGB, and then any alpha. Of a render's passes, the combined one."""
    names = list(spec.channelnames)
    for name in names:
        if name.endswith("Combined.R"):
            return [names.index(name[:-1] + part) for part in "RGBA" if name[:-1] + part in names]
    colors = [index for index in range(spec.nchannels) if index != spec.alpha_channel] or [0]
    alpha = [spec.alpha_channel] if spec.alpha_channel > 0 else []
    return colors[: 3 if len(colors) > 2 else 1] + alpha
