"""Write image files with Blender's OpenImageIO, clear of its color management."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..evo_core.arrays import Floats
from ..evo_core.color import decode_srgb
from ..evo_core.errors import InputError
from ..evo_core.formats.files import replacing
from ..evo_core.jobs import Job, map_at_once

SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".exr")
_PIXELS_PER_STEP = 1 << 18


@dataclass(frozen=True)
class ImageFile:
    """Values from 0 to 1 with row 0 on top. Colors are display values; data is kept as it is."""

    path: Path
    pixels: Floats
    is_data: bool = False
    bits: int = 8
    notes: Mapping[str, str] = field(default_factory=dict)


@cache
def open_image_io() -> Any:
    """Call it on the main thread first."""
    bpy.utils.expose_bundled_modules()
    try:
        import OpenImageIO
    except ImportError:
        raise InputError(
            "this Blender was built without OpenImageIO's Python module; install that "
            "(python3-openimageio), or use Blender from blender.org"
        ) from None
    return OpenImageIO


def check_suffix(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path.name}: the name must end in one of {', '.join(SUFFIXES)}")


def write(files: Sequence[ImageFile], threads: int | None = None) -> Job[None]:
    """Encode files side by side, a band at a time. They appear together, once all are complete."""
    if not files:
        return
    height, width = (max(file.pixels.shape[axis] for file in files) for axis in (0, 1))
    rows = max(_PIXELS_PER_STEP // width, 1)
    with ExitStack() as renames, ExitStack() as handles:
        writers = [
            _Writer(file, renames.enter_context(replacing(file.path)), handles) for file in files
        ]
        for top in range(0, height, rows):
            map_at_once(partial(_Writer.write, top=top, rows=rows), writers, threads)
            yield min((top + rows) / height, 1.0)
        for writer in writers:
            writer.check(writer.output.close())


class _Writer:
    def __init__(self, file: ImageFile, temporary: Path, handles: ExitStack) -> None:
        check_suffix(file.path)
        oiio = open_image_io()
        suffix = file.path.suffix.lower()
        self.file, self.is_exr = file, suffix == ".exr"
        self.pixels = np.atleast_3d(file.pixels)
        has_alpha = self.pixels.shape[2] == 4
        if has_alpha and not file.is_data and self.pixels[..., 3].min() > 0.999:
            self.pixels = self.pixels[..., :3]
        height, width, channels = self.pixels.shape
        exr_type = "float" if file.is_data else "half"
        spec = oiio.ImageSpec(
            width, height, channels, exr_type if self.is_exr else f"uint{file.bits}"
        )
        spec.attribute("oiio:UnassociatedAlpha", 1)
        if suffix == ".png":
            # Ten times quicker than the defaults, for a quarter more bytes.
            spec.attribute("png:compressionLevel", 1)
            spec.attribute("png:filter", 32)
            for key, text in file.notes.items():
                spec.attribute(key, text)
        elif suffix in (".jpg", ".jpeg"):
            spec.attribute("compression", "jpeg:95")
            spec.attribute("jpeg:subsampling", "4:4:4")
        self.output = oiio.ImageOutput.create(suffix[1:])
        handles.callback(self.output.close)
        self.check(self.output.open(str(temporary), spec))

    def write(self, top: int, rows: int) -> None:
        band = self.pixels[top : top + rows]
        if not len(band):
            return
        band = np.array(band, order="C")
        if self.is_exr and not self.file.is_data:
            band[..., :3] = decode_srgb(band[..., :3])
        self.check(self.output.write_scanlines(top, top + len(band), 0, band))

    def check(self, succeeded: bool) -> None:
        if not succeeded:
            cause = " ".join(self.output.geterror().split()) or "could not be written"
            raise InputError(f"{self.file.path}: {cause}")
