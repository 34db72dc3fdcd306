"""A picture's colors from dark to light, and what would make it more like another picture."""

from typing import NamedTuple

import numpy as np

from ..support.arrays import Colors

# From display RGB to lightness, red against green, and yellow against blue.
FROM_DISPLAY = np.array([[0.3, 0.59, 0.11], [0.6, -0.6, 0], [0.25, 0.25, -0.5]], np.float32)
_TO_DISPLAY = np.linalg.inv(FROM_DISPLAY.astype(np.float64))
# Where the pixels, ranked by lightness, are cut into tones.
TONE_EDGES = np.array([0, 0.03, 0.1, 0.25, 0.5, 0.75, 0.9, 0.97, 1])
_MAX_GAIN = 1.5


class Tones(NamedTuple):
    # The mean of each tone, in lightness and two hues.
    colors: Colors
    # How far hues differ among pixels of one lightness.
    spread: float


class Grade(NamedTuple):
    """Histogram matching, for the colors that a picture was made from."""

    seen: Tones
    wanted: Tones

    @property
    def hue_gain(self) -> float:
        return min(self.wanted.spread / (self.seen.spread + 1e-4), _MAX_GAIN)

    def apply(self, display: Colors) -> Colors:
        colors, lights = display @ FROM_DISPLAY.T, self.seen.colors[:, 0]
        seen, wanted = (
            np.column_stack([np.interp(colors[:, 0], lights, axis) for axis in tones.colors.T])
            for tones in self
        )
        graded = wanted + (colors - seen) * (1, self.hue_gain, self.hue_gain)
        return np.asarray(np.clip(graded @ _TO_DISPLAY.T, 0, 1))


class Correction(NamedTuple):
    grade: Grade
    # Whether to swap across and down, and how much larger the pattern should be.
    turn: bool = False
    zoom: float = 1.0
