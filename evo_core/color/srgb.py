"""Palettes, and the sRGB curve between linear and display values."""

from collections.abc import Sequence

import numpy as np

from ..field.graph import Value
from ..support.arrays import Floats
from ..support.rgb import Palette

LUMINANCE = (0.2126, 0.7152, 0.0722)


def look_up(palette: Palette, position: Value) -> list[Value]:
    """Linear RGB, as a Color Ramp gives it."""
    if position.graph.overrides:
        palette = position.graph.overrides.get(palette, palette)
    table = position.graph.table([len(palette), *(number for stop in palette for number in stop)])
    return position.graph.results("ramp", position, table)


def luminance(color: Sequence[Value]) -> Value:
    red, green, blue = color
    return red * LUMINANCE[0] + (green * LUMINANCE[1] + blue * LUMINANCE[2])


def decode_srgb(display: Floats) -> Floats:
    curve = ((np.maximum(display, 0.04045) + 0.055) / 1.055) ** 2.4
    return np.where(display < 0.04045, display / 12.92, curve).astype(np.float32)


def encode_srgb(linear: Floats) -> Floats:
    curve = 1.055 * np.maximum(linear, 0.0031308) ** (1 / 2.4) - 0.055
    return np.asarray(np.minimum(curve, linear * 12.92), np.float32)


def to_linear(display: Value) -> Value:
    curve = (display.max(0.04045) * (1 / 1.055) + 0.055 / 1.055).apply("pow", 2.4)
    return display.below(0.04045).mix(curve, display * (1 / 12.92))


def to_display(linear: Value) -> Value:
    linear = linear.clamp()
    curve = linear.max(0.0031308).apply("pow", 1 / 2.4) * 1.055 - 0.055
    return curve.min(linear * 12.92).clamp()
