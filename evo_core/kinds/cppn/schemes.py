"""Color schemes for the pictures that networks draw."""

import math

import numpy as np

from ...color import palettes
from ...support.arrays import Rng
from ...support.chance import pick
from ...support.rgb import Palette

# Dark to light, and then on to a second hue.
_SCHEMES = (
    "05070d 12304d 3f86a8 cfe6ea f2a65a",
    "0b0405 5a1010 d2491a f7b84b fff3d6",
    "07100e 10403a 3f8f78 d6e4b8 c9a24a",
    "0a0820 2c2170 7a3fb0 f2a03d fff0c2",
    "101418 2c4a5a e8e2d2 d9823b 6b2413",
    "0a1a3a 1f4fa0 f4f1e8 e2b04a 3a2a10",
    "14100c 4d3624 a67c4e e8d5ae fbf6ea",
    "03080f 064058 10a5a8 b6f0d8 ffffff",
    "04121c 0f4c5c 9fd8cb fff4d6 e36414",
    "0e120a 39491c 94a33a f0e9b0 b5562b",
    "08081a 23256e 6a6fd0 e6d6f2 f29ab0",
    "121212 4a4f57 d8dade c8372d 38100c",
    "062a33 1c7d84 f1e3c3 e8734a 5c1d2a",
    "f3ede0 c9b79a 5b6f7a 1b2733 c2903a",
)


def random(rng: Rng) -> Palette:
    palette = palettes.from_hex(pick(rng, _SCHEMES))
    return turned(palette, 14 * rng.normal(), math.exp(0.15 * rng.normal()))


def mutate(palette: Palette, rng: Rng, variation: float) -> Palette:
    if rng.random() < 0.25 * variation:
        return palettes.blended(palette, random(rng), rng.uniform(0.4, 1))
    return turned(palette, 30 * variation * rng.normal(), math.exp(0.15 * variation * rng.normal()))


def turned(palette: Palette, hue: float, chroma: float) -> Palette:
    """Unlike a material's shift, this keeps blacks, whites and strong colors."""
    stops = np.array(palette)
    lab = palettes.to_oklab(stops[:, 1:])
    colors = (lab[:, 1] + 1j * lab[:, 2]) * chroma * np.exp(1j * math.radians(hue))
    return palettes.from_stops(stops[:, 0], np.column_stack([lab[:, 0], colors.real, colors.imag]))
