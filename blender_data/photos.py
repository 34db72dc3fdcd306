"""Read photographs with Blender's OpenImageIO."""

from pathlib import Path

import numpy as np

from ..evo_core.arrays import Floats
from ..evo_core.color import encode_srgb
from ..evo_core.errors import InputError, blame
from ..evo_core.limits import MAX_PHOTO_PIXELS
from .image_files import open_image_io

_SAMPLES = 8000


def sample_colors(path: Path) -> Floats:
    """Display RGB of shape (n, 3), from all over the photo's opaque part."""
    oiio = open_image_io()
    config = oiio.ImageSpec()
    config.attribute("oiio:UnassociatedAlpha", 1)
    with blame(path):
        path.open("rb").close()  # For the system's own words on a missing file.
        file = oiio.ImageInput.open(str(path), config)
        if file is None:
            oiio.geterror()
            raise InputError("this is not an image that Blender can read")
        try:
            spec = file.spec()
            if spec.width * spec.height > MAX_PHOTO_PIXELS:
                raise InputError(f"a photo may have at most {MAX_PHOTO_PIXELS // 10**6} megapixels")
            is_linear = spec.format.basetype in (oiio.HALF, oiio.FLOAT)
            pixels = file.read_image("half" if is_linear else "uint8")
            if pixels is None:
                raise InputError(f"the image is damaged ({' '.join(file.geterror().split())})")
        finally:
            file.close()
        pixels = pixels.reshape(-1, spec.nchannels)
        if spec.alpha_channel >= 0:
            pixels = pixels[pixels[:, spec.alpha_channel] > (0.5 if is_linear else 127)]
        if not len(pixels):
            raise InputError("the image is wholly transparent")
    chosen = pixels[(np.arange(_SAMPLES) * 0.6180339887 % 1 * len(pixels)).astype(np.int64)]
    colors = chosen[:, [0, 1, 2] if spec.nchannels >= 3 else [0, 0, 0]].astype(np.float32)
    return encode_srgb(np.nan_to_num(colors).clip(0, 1)) if is_linear else colors / np.float32(255)
