"""Find the color space that an image file says it is in."""

import struct
from pathlib import Path
from typing import Any

from ..evo_core.formats import png_text
from . import color_spaces, icc_profiles
from .color_spaces import CURVES, PRIMARIES, ToSrgb

# The codes of ITU-T H.273 (CICP). Video's curves are shown with a gamma of 2.4.
_CICP_PRIMARIES = {1: "rec709", 9: "rec2020", 12: "p3d65"}
_CICP_CURVES = {1: "g24", 4: "g22", 6: "g24", 8: "lin", 13: "srgb", 14: "g24", 15: "g24"}
_CICP_UNSPECIFIED = 2
_CICP_HDR = (16, 18)
_PNG_CHUNKS = {b"cICP": ">4B", b"sRGB": ">B", b"gAMA": ">I", b"cHRM": ">8I"}
_PNG_UNIT = 100_000
_EXIF_UNCALIBRATED = 0xFFFF
_HEAD_BYTES = 1 << 17


def to_srgb(path: Path, file_format: str, spec: Any) -> ToSrgb | None:
    """None if it does not say. Where tags disagree, they count in the order that PNG gives."""
    chunks = _png_chunks(path) if file_format == "png" else {}
    cicp = chunks.get(b"cICP") or spec.getattribute("CICP")
    if cicp and _CICP_UNSPECIFIED not in cicp[:2]:
        return _from_cicp(*cicp[:2])
    if (profile := spec.getattribute("ICCProfile")) is not None:
        return icc_profiles.to_srgb(bytes(profile))
    if file_format == "heif" and (profile := _heif_profile(path)):
        return icc_profiles.to_srgb(profile)
    if (name := spec.get_string_attribute("colorInteropID")) not in ("", "unknown", "data"):
        return color_spaces.named(name)
    if file_format == "openexr" and (chromaticities := spec.getattribute("chromaticities")):
        return color_spaces.described(chromaticities, 1.0)
    # A camera set to Adobe RGB embeds no profile, and only names rule R03 in its EXIF data.
    if spec.get_int_attribute("Exif:ColorSpace") == _EXIF_UNCALIBRATED and b"R03\0" in _head(path):
        return color_spaces.named("g22_adobergb")
    return _from_png(chunks) if chunks and b"sRGB" not in chunks else None


def _from_cicp(primaries: int, curve: int) -> ToSrgb:
    if curve in _CICP_HDR:
        raise color_spaces.unreadable("its HDR color space")
    if primaries not in _CICP_PRIMARIES or curve not in _CICP_CURVES:
        raise color_spaces.unreadable(f"its color space, CICP {primaries}/{curve},")
    return color_spaces.described(
        PRIMARIES[_CICP_PRIMARIES[primaries]], CURVES[_CICP_CURVES[curve]]
    )


def _from_png(chunks: dict[bytes, tuple[int, ...]]) -> ToSrgb:
    chromaticities = PRIMARIES["rec709"]
    if white_first := chunks.get(b"cHRM"):
        chromaticities = [each / _PNG_UNIT for each in white_first[2:] + white_first[:2]]
    (inverse,) = chunks.get(b"gAMA", (0,))
    # Programs write a gamma of 2.2 when they mean sRGB.
    is_srgb = not inverse or abs(_PNG_UNIT / inverse - 2.2) < 0.03
    return color_spaces.described(chromaticities, None if is_srgb else _PNG_UNIT / inverse)


def _png_chunks(path: Path) -> dict[bytes, tuple[int, ...]]:
    """OpenImageIO passes over cHRM, and before Blender 5 over cICP."""
    chunks = {}
    for tag, length, file in png_text.chunks(path):
        if tag == b"IDAT":
            break
        if tag in _PNG_CHUNKS and length == struct.calcsize(_PNG_CHUNKS[tag]):
            chunks[tag] = struct.unpack(_PNG_CHUNKS[tag], file.read(length))
    return chunks


def _heif_profile(path: Path) -> bytes:
    """OpenImageIO passes over an AVIF file's profile. A profile begins with its own length."""
    _, _, rest = _head(path).partition(b"colrprof")
    return rest[: int.from_bytes(rest[:4])]


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES)
