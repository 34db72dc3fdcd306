"""Colors as people copy them from a style guide."""

import re

from ..color import LUMINANCE
from ..errors import InputError
from ..limits import MAX_STOPS
from ..materials import palettes
from ..steering import Palette

# Blender's own color picker adds two digits of alpha.
_CODE = re.compile(r"(?:#|0x)?(?:([0-9a-f]{3})|([0-9a-f]{6})(?:[0-9a-f]{2})?)", re.IGNORECASE)


def parse(text: str) -> Palette:
    """From dark to light, evenly spaced."""
    words = re.findall(r"#?[^\s,;#]+", text)
    if not 1 <= len(words) <= MAX_STOPS:
        raise InputError(f"type 1 to {MAX_STOPS} colors, such as #2b0a3d #19d3a2")
    codes = []
    for word in words:
        if not (found := _CODE.fullmatch(word)):
            raise InputError(f"{word!r:.20} is not a color such as #2b0a3d")
        codes.append(found[2] or "".join(2 * digit for digit in found[1]))
    codes.sort(
        key=lambda code: sum(
            a * b for a, b in zip(palettes.colors(code)[0], LUMINANCE, strict=True)
        )
    )
    return palettes.from_hex(" ".join(codes))
