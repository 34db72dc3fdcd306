"""Conversions to sRGB from ICC profiles of a matrix and curves, by Blender's OpenColorIO."""

import struct
import tempfile
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ..evo_core.arrays import Floats
from ..evo_core.color import decode_srgb
from . import bundled, color_spaces
from .color_spaces import ToSrgb

_HEADER_BYTES = 128
# In linear light. Profiles round their numbers, and differ a little in what they take sRGB to be.
_SRGB_TOLERANCE = 1e-3
_CURVE_TAGS = (b"rTRC", b"gTRC", b"bTRC")
# sRGB's primaries under D50. For gray, any that add up to white would do.
_GRAY_PRIMARIES = {
    b"rXYZ": (0x6FA2, 0x38F5, 0x0390),
    b"gXYZ": (0x6299, 0xB785, 0x18DA),
    b"bXYZ": (0x24A0, 0x0F84, 0xB6CF),
}
# Two spellings of a straight line: a curve with no points, and a gamma of 1.
_NO_CURVE, _GAMMA_1 = b"curv" + bytes(8), b"curv" + struct.pack(">4xIH", 1, 256)


@lru_cache(maxsize=8)
def to_srgb(profile: bytes) -> ToSrgb:
    ocio = bundled.open_color_io()
    try:
        processor = _processor(ocio, _simplified(profile))
    except (KeyError, struct.error, ocio.Exception):
        sort = "CMYK" if profile[16:20] == b"CMYK" else "ICC"
        raise color_spaces.unreadable(f"its {sort} color profile") from None

    def convert(colors: Floats) -> Floats:
        converted = np.array(colors, np.float32, order="C")
        processor.applyRGB(converted)
        return converted

    # Most profiles only say sRGB. Those photos keep their exact values, and take no longer.
    probe = np.stack(np.meshgrid(*[np.linspace(0, 1, 18, dtype=np.float32)] * 3), axis=-1)
    is_srgb = np.abs(decode_srgb(convert(probe)) - decode_srgb(probe)).max() < _SRGB_TOLERANCE
    return color_spaces.as_stored if is_srgb else convert


def _processor(ocio: Any, profile: bytes) -> Any:
    from_xyz = np.eye(4)
    from_xyz[:3, :3] = color_spaces.from_xyz()
    inverse = {"direction": ocio.TRANSFORM_DIR_INVERSE}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "profile.icc")
        path.write_bytes(profile)
        steps = [
            ocio.FileTransform(str(path), **inverse),  # To XYZ under D65.
            ocio.MatrixTransform(from_xyz.ravel().tolist()),
            ocio.ExponentWithLinearTransform([2.4] * 3 + [1], [0.055] * 3 + [0], **inverse),
        ]
        # An empty config, so that the OCIO environment variable has no say.
        processor = ocio.Config.CreateRaw().getProcessor(ocio.GroupTransform(steps))
    return processor.getDefaultCPUProcessor()


def _simplified(profile: bytes) -> bytes:
    """Its matrix and curves alone. OpenColorIO reads neither gray nor a curve with no points."""
    (count,) = struct.unpack_from(">I", profile, _HEADER_BYTES)
    entries = struct.iter_unpack(">4sII", profile[_HEADER_BYTES + 4 :][: 12 * count])
    tags = {name: memoryview(profile)[start : start + size] for name, start, size in entries}
    if profile[16:24] == b"GRAYXYZ ":
        kept = {name: b"XYZ " + struct.pack(">4x3i", *xyz) for name, xyz in _GRAY_PRIMARIES.items()}
        kept |= dict.fromkeys(_CURVE_TAGS, bytes(tags[b"kTRC"]))
    else:
        kept = {name: bytes(tags[name]) for name in (*_GRAY_PRIMARIES, *_CURVE_TAGS)}
    table, data = struct.pack(">I", len(kept)), b""
    for name, content in kept.items():
        tag = _GAMMA_1 if content == _NO_CURVE else content
        start = _HEADER_BYTES + 4 + 12 * len(kept) + len(data)
        table += struct.pack(">4sII", name, start, len(tag))
        data += tag
    return profile[:_HEADER_BYTES] + table + data
