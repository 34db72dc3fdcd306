"""What a picture of a surface is like, wherever its bricks or stones happen to lie.

Its colors from dark to light; its edges and lines by size and direction, with how sharp, how long
and how light they are; and its spectrum. The choice follows Portilla and Simoncelli's statistics.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..color.grading import FROM_DISPLAY, TONE_EDGES, Tones
from ..support.arrays import Floats
from ..support.jit import kernel

SIDE = 128

_LEVEL_WEIGHTS = np.array([0.8, 1.0, 1.0, 0.6])[:, np.newaxis]
_TONE_WEIGHTS = np.sqrt(np.diff(TONE_EDGES))[:, np.newaxis] * (9.0, 12.0, 12.0)
_SHADES = 128
# Less contrast than this is not seen, so its pattern should not count.
_FAINT = 0.006
# The spectrum is of the picture at half size.
_HALF, _RINGS, _SECTORS = SIDE // 2, 8, 4


class TextureStatistics(NamedTuple):
    tones: Tones
    # Both are scaled so that a distance of 1 is plain to see.
    color: Floats
    pattern: Floats


def measure(picture: Floats, backdrop: Floats) -> TextureStatistics:
    """`picture` is display RGBA, SIDE pixels square. `backdrop` shows where it is transparent."""
    planes = np.empty((3, SIDE, SIDE), np.float32)
    shades = np.zeros((_SHADES + 1, 5))
    _split(np.ascontiguousarray(picture), backdrop, FROM_DISPLAY, planes, shades)
    tones, light = _tones(shades), planes[0]
    contrast = float(light.std()) + _FAINT
    sums = np.zeros((len(_LEVEL_WEIGHTS), 4, 8))
    levels = [light]
    for level in sums:
        _respond(levels[-1], level)
        levels.append(_halved(levels[-1]))
    blotches = _halved(_halved(planes[1])).std(), _halved(_halved(planes[2])).std()
    color = [(tones.colors * _TONE_WEIGHTS).ravel(), 12 * np.array([tones.spread, *blotches])]
    pattern = [*_strokes(sums, contrast), *_spectrum(levels[1], contrast)]
    pattern.append(np.array([0.35 * math.log(contrast + 0.01)]))
    return TextureStatistics(
        tones,
        np.concatenate(color, dtype=np.float32),
        np.concatenate([each.ravel() for each in pattern], dtype=np.float32),
    )


def _tones(shades: NDArray[np.float64]) -> Tones:
    counts, totals = shades[:, 0], np.cumsum(shades, axis=0)
    ranks = totals[:, 0] / SIDE**2
    below = np.column_stack([np.interp(TONE_EDGES, ranks, totals[:, k]) for k in (1, 2, 3)])
    explained = (shades[:, 2:4] ** 2).sum(axis=1) / np.maximum(counts, 1)
    spread = math.sqrt(max(totals[-1, 4] - explained.sum(), 0)) / SIDE
    return Tones(np.diff(below, axis=0) / (np.diff(TONE_EDGES)[:, np.newaxis] * SIDE**2), spread)


def _strokes(sums: NDArray[np.float64], contrast: float) -> list[NDArray[np.float64]]:
    edge, edge_power, edge_run, line, light_power, dark_power, line_run, even = sums.transpose(
        2, 0, 1
    )
    faint = 0.3 * _FAINT + 0.02 * contrast
    line_power = light_power + dark_power + faint**2
    edge_power = edge_power + faint**2
    strength = np.log(edge + faint)
    across = strength.mean(axis=1, keepdims=True)
    features = (
        0.44 * (across - math.log(contrast)),
        0.55 * (strength - across),  # Direction.
        0.15 * np.log((line + faint) / contrast),
        # Whether edges are everywhere, or a few on a calm ground.
        0.9 * (edge + faint) / np.sqrt(edge_power),
        0.9 * (line + faint) / np.sqrt(line_power),
        # Whether lines are lighter than their ground, like mortar, or darker, like cracks.
        0.45 * (light_power - dark_power) / line_power,
        0.5 * edge_run / edge_power,  # Whether edges are long and straight, or broken.
        0.5 * line_run / line_power,
        0.4 * even / edge_power,
    )
    return [each * _LEVEL_WEIGHTS for each in features]


@cache
def _spectrum_bins() -> tuple[Floats, NDArray[np.intp], NDArray[np.intp]]:
    """A window; each frequency's half-octave ring and sector; and how many each bin holds."""
    down, across = np.meshgrid(
        np.fft.fftfreq(_HALF, 1 / _HALF), np.arange(_HALF // 2 + 1), indexing="ij"
    )
    rings = np.floor(2 * np.log2(np.maximum(np.hypot(down, across), 0.1) / 2.2)).astype(np.intp)
    sectors = np.rint(np.arctan2(down, across) * (_SECTORS / np.pi)).astype(np.intp) % _SECTORS
    unused = _RINGS * _SECTORS
    bins = np.where((rings >= 0) & (rings < _RINGS), rings * _SECTORS + sectors, unused).ravel()
    # A photo does not tile, and its borders would count as edges.
    fade = np.sin(np.pi * (np.arange(_HALF) + 0.5) / _HALF)
    return np.outer(fade, fade).astype(np.float32), bins, np.bincount(bins)[:unused]


def _spectrum(light: Floats, contrast: float) -> list[NDArray[np.float64]]:
    window, bins, counts = _spectrum_bins()
    amplitudes = np.abs(np.fft.rfft2((light - light.mean()) * window)).ravel() / _HALF**2
    sums, powers = (
        np.bincount(bins, each)[:-1].reshape(_RINGS, -1) for each in (amplitudes, amplitudes**2)
    )
    ring_power = powers.sum(axis=1) + (0.1 * _FAINT) ** 2
    ring_counts = counts.reshape(_RINGS, -1).sum(axis=1)
    trust = np.minimum(np.sqrt(ring_counts / 60), 1)
    return [
        4 * trust * np.sqrt(ring_power) / contrast,
        2.5 * trust[:, np.newaxis] * np.sqrt(powers) / contrast,
        # How regular the pattern is.
        0.6 * trust * sums.sum(axis=1) / np.sqrt(ring_power * ring_counts),
    ]


@kernel
def _split(
    picture: Floats, backdrop: Floats, axes: Floats, planes: Floats, shades: NDArray[np.float64]
) -> None:
    """Fill in lightness and two hues, and their sums for each shade of lightness."""
    for row in range(SIDE):
        for column in range(SIDE):
            alpha = picture[row, column, 3]
            red = backdrop[0] + alpha * (picture[row, column, 0] - backdrop[0])
            green = backdrop[1] + alpha * (picture[row, column, 1] - backdrop[1])
            blue = backdrop[2] + alpha * (picture[row, column, 2] - backdrop[2])
            light = axes[0, 0] * red + axes[0, 1] * green + axes[0, 2] * blue
            rosy = axes[1, 0] * red + axes[1, 1] * green + axes[1, 2] * blue
            sunny = axes[2, 0] * red + axes[2, 1] * green + axes[2, 2] * blue
            planes[0, row, column], planes[1, row, column] = light, rosy
            planes[2, row, column] = sunny
            shade = np.uint64(1 + min(max(int(light * _SHADES), 0), _SHADES - 1))
            shades[shade, 0] += 1
            shades[shade, 1] += light
            shades[shade, 2] += rosy
            shades[shade, 3] += sunny
            shades[shade, 4] += rosy * rosy + sunny * sunny


@kernel
def _halved(plane: Floats) -> Floats:
    side = len(plane) // 2
    half, blurred = np.empty((side, side), np.float32), np.empty(2 * side + 2, np.float32)
    for row in range(side):
        above, upper = plane[max(2 * row - 1, 0)], plane[2 * row]
        lower, beneath = plane[2 * row + 1], plane[min(2 * row + 2, 2 * side - 1)]
        for at in range(2 * side):
            blurred[at + 1] = above[at] + beneath[at] + np.float32(3) * (upper[at] + lower[at])
        blurred[0], blurred[-1] = blurred[1], blurred[-2]
        for at in range(side):
            middle = np.float32(3) * (blurred[2 * at + 1] + blurred[2 * at + 2])
            half[row, at] = (blurred[2 * at] + blurred[2 * at + 3] + middle) * np.float32(1 / 64)
    return half


@kernel
def _respond(plane: Floats, means: NDArray[np.float64]) -> None:
    """For four directions, the means of what `_strokes` names."""
    side, zero = len(plane), np.float32(0)
    flat, width = plane.reshape(side * side), side - 4
    for direction, (down, right) in enumerate(((0, 1), (1, 1), (1, 0), (1, -1))):
        across, along = down * side + right, right * side - down
        # A sum for each column, so that the loop is vectorized.
        sums = np.zeros((8, width), np.float32)
        for row in range(2, side - 2):
            here, behind = row * side + 2 + along, row * side + 2 - along
            before, middle, after = flat[here - across :], flat[here:], flat[here + across :]
            early, center, late = flat[behind - across :], flat[behind:], flat[behind + across :]
            for at in range(width):
                edge, other = after[at] - before[at], late[at] - early[at]
                sums[0, at] += abs(edge)
                sums[1, at] += edge * edge
                sums[2, at] += edge * other
                sums[7, at] += abs(edge * other)
            for at in range(width):
                line = middle[at] - np.float32(0.5) * (before[at] + after[at])
                other = center[at] - np.float32(0.5) * (early[at] + late[at])
                sums[3, at] += abs(line)
                sums[4, at] += line * max(line, zero)
                sums[5, at] += line * min(line, zero)
                sums[6, at] += line * other
        for statistic in range(8):
            for at in range(width):
                means[direction, statistic] += sums[statistic, at] / (width * width)
