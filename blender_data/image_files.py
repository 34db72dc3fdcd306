"""Write image files with Blender's OpenImageIO, clear of its color management."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..evo_core.arrays import Floats
from ..evo_core.color import decode_srgb, encode_srgb
from ..evo_core.errors import InputError, blame
from ..evo_core.formats import png_text
from ..evo_core.formats.transaction import Transaction
from ..evo_core.jobs import Job, map_at_once
from .bundled import open_image_io
from .color_spaces import PRIMARIES

SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".exr")
_PIXELS_PER_STEP = 1 << 18

# Some rows of a file, one array for each channel.
Planes = Sequence[Floats]


@dataclass(frozen=True)
class ImageFile:
    """It takes values from 0 to 1. Colors are display values; data is kept as it is."""

    path: Path
    channels: int
    is_data: bool = False
    bits: int = 8
    notes: Mapping[str, str] = field(default_factory=dict)
    dpi: int | None = None


def check_suffix(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path.name}: the name must end in one of {', '.join(SUFFIXES)}")


@contextmanager
def writing(
    files: Sequence[ImageFile],
    size: tuple[int, int],
    threads: int | None,
    transaction: Transaction | None = None,
) -> Iterator[Callable[[Sequence[Planes]], None]]:
    """Give a function that takes the next rows of each file. The files appear once complete."""
    with transaction or Transaction() as transaction, ExitStack() as handles:
        writers = [_Writer(file, size, transaction, handles) for file in files]

        def write_rows(rows: Sequence[Planes]) -> None:
            map_at_once(
                lambda pair: pair[0].write(pair[1]), list(zip(writers, rows, strict=True)), threads
            )

        yield write_rows
        for writer in writers:
            writer.finish()


def write_picture(
    path: Path,
    pixels: Floats,
    notes: Mapping[str, str],
    dpi: int | None = None,
    transaction: Transaction | None = None,
) -> Job[None]:
    """RGB or RGBA, row 0 on top. Alpha of all 1 is left out; a JPEG goes on white."""
    height, width, channels = pixels.shape
    if channels == 4 and pixels[..., 3].min() > 0.999:
        channels = 3
    if channels == 4 and path.suffix.lower() in (".jpg", ".jpeg"):
        pixels, channels = 1 + (pixels[..., :3] - 1) * pixels[..., 3:], 3
    elif channels == 4 and path.suffix.lower() == ".exr":  # Its alpha is always premultiplied.
        pixels = np.dstack(
            [encode_srgb(decode_srgb(pixels[..., :3]) * pixels[..., 3:]), pixels[..., 3]]
        )
    rows = max(_PIXELS_PER_STEP // width, 1)
    with writing(
        [ImageFile(path, channels, notes=notes, dpi=dpi)], (width, height), 1, transaction
    ) as write_rows:
        for top in range(0, height, rows):
            write_rows([[pixels[top : top + rows, :, channel] for channel in range(channels)]])
            yield min((top + rows) / height, 1.0)


class _Writer:
    def __init__(
        self, file: ImageFile, size: tuple[int, int], transaction: Transaction, handles: ExitStack
    ) -> None:
        check_suffix(file.path)
        oiio = open_image_io()
        suffix = file.path.suffix.lower()
        self.temporary = temporary = transaction.add(file.path)
        self.file, self.is_exr, self.rows_written = file, suffix == ".exr", 0
        exr_type = "float" if file.is_data else "half"
        spec = oiio.ImageSpec(*size, file.channels, exr_type if self.is_exr else f"uint{file.bits}")
        spec.attribute("oiio:UnassociatedAlpha", 1)
        # An empty date keeps the time of writing out of the file, and its bytes repeatable.
        if suffix in (".exr", ".tif", ".tiff"):
            spec.attribute("DateTime", "")
        if transaction.stamp and suffix in (".png", ".exr"):
            spec.attribute(png_text.JOB_KEY, transaction.stamp)
        if file.dpi:
            spec.attribute("ResolutionUnit", "in")
            for axis in "XY":
                spec.attribute(f"{axis}Resolution", float(file.dpi))
        if suffix == ".png":
            # Ten times quicker than the defaults, for a quarter more bytes.
            spec.attribute("png:compressionLevel", 1)
            spec.attribute("png:filter", 32)
            spec.attribute("oiio:ColorSpace", "data" if file.is_data else "sRGB")
            for key, text in file.notes.items():
                spec.attribute(key, text)
        elif self.is_exr and not file.is_data:
            spec.attribute("chromaticities", "float[8]", PRIMARIES["rec709"])
        elif suffix in (".jpg", ".jpeg"):
            spec.attribute("compression", "jpeg:95")
            spec.attribute("jpeg:subsampling", "4:4:4")
            # On a full disk the JPEG library would end the process, so try for the room first.
            with blame(file.path), temporary.open("wb") as trial:
                for _ in range(size[1] + 1):
                    trial.write(bytes(3 * size[0] + 2048))
        self.output = oiio.ImageOutput.create(suffix[1:])
        handles.callback(self.output.close)
        self.check(self.output.open(str(temporary), spec))

    def write(self, planes: Planes) -> None:
        file, top = self.file, self.rows_written
        band = np.empty(
            (*planes[0].shape, len(planes)), "float32" if self.is_exr else f"uint{file.bits}"
        )
        for channel, plane in enumerate(planes):
            if not self.is_exr:
                scaled = plane * np.float32(2**file.bits - 1) + np.float32(0.5)
                band[..., channel] = np.clip(scaled, 0, 2**file.bits - 1, out=scaled)
            else:
                band[..., channel] = plane if file.is_data or channel == 3 else decode_srgb(plane)
        self.rows_written += len(band)
        self.check(self.output.write_scanlines(top, self.rows_written, 0, band))

    def finish(self) -> None:
        """On a full disk, OpenImageIO cuts some formats short without a word."""
        self.check(self.output.close())
        if self.file.path.suffix.lower() == ".png":
            is_whole = png_text.is_whole(self.temporary)  # Far quicker than decoding it.
        else:
            written = open_image_io().ImageBuf(str(self.temporary))
            is_whole = written.read(force=True) and not written.has_error
            written.geterror()
        if not is_whole:
            raise InputError(f"{self.file.path}: it could not be written whole; is the disk full?")

    def check(self, succeeded: bool) -> None:
        if not succeeded:
            cause = " ".join(self.output.geterror().split()) or "could not be written"
            raise InputError(f"{self.file.path}: {cause}")
