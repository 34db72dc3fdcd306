"""Text for charts, in Blender's own typeface."""

import tempfile
from functools import cache
from pathlib import Path

import bpy  # noqa: F401  (As a module, it is what provides the next two.)

# isort: split
import blf
import imbuf
import numpy as np

from ..evo_core.arrays import Floats
from ..evo_core.evolution.charts import Canvas
from .bundled import open_image_io

_FONT = 0
_LETTERS = "".join(map(chr, range(32, 127)))


def canvas(width: int, height: int, text_size: int) -> Canvas:
    return Canvas(width, height, _cover, text_size)


def _cover(text: str, size: int) -> Floats:
    glyphs = _glyphs(size)
    return np.hstack([glyphs[letter] for letter in text])


@cache
def _glyphs(size: int) -> dict[str, Floats]:
    pitch, height = 2 * size, round(1.4 * size)
    sheet = imbuf.new((pitch * len(_LETTERS), height))
    blf.size(_FONT, size)
    blf.color(_FONT, 1, 1, 1, 1)
    with blf.bind_imbuf(_FONT, sheet):
        for place, letter in enumerate(_LETTERS):
            blf.position(_FONT, place * pitch, round(0.33 * size), 0)
            blf.draw_buffer(_FONT, letter)
    # Blender 4.5 gives no other way to the pixels.
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "letters.png")
        imbuf.write(sheet, filepath=path)
        file = open_image_io().ImageInput.open(path)
        cover = file.read_image("float")[..., 3]
        file.close()
    return {
        letter: cover[:, place * pitch :][:, : round(blf.dimensions(_FONT, letter)[0])]
        for place, letter in enumerate(_LETTERS)
    }
