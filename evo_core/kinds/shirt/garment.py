"""A T-shirt, sewn from a front, a back, sleeves and a collar."""

import math
from functools import cache

import numpy as np

from ...catalog.output import Detail
from ...geometry.model import Array, Model, Patch, SlotMaterial, smooth_model

# In meters.
PRINT_WIDTH = 0.3
_LENGTH, _PRINT_HEIGHT = 0.7, 0.425
_UV_PER_METER = 0.78
# The print's square in the UVs.
PRINT_CENTER = (0.25, 0.02 + _PRINT_HEIGHT * _UV_PER_METER)
PRINT_RADIUS = PRINT_WIDTH / 2 * _UV_PER_METER
# As shares of the half width and of the length.
_NECK, _ARMPIT = 0.37, 0.68


def build(detail: Detail) -> Model:
    """Its origin is the middle of the hem."""
    steps = 2 if detail.low_poly else min(max(int(math.sqrt(detail.triangles / 130)), 2), 10)
    return _sewn(steps)


@cache
def _sewn(steps: int) -> Model:
    # Rows and columns crowd together wherever the cloth turns a corner.
    arc = (1 - np.cos(np.linspace(0, math.pi, 2 * steps + 1))) / 2
    shoulder = _NECK + (1 - _NECK) * np.sin(np.linspace(0, math.pi / 2, steps + 2))[1:]
    across = np.concatenate([-shoulder[::-1], _NECK * (2 * arc - 1), shoulder])
    body = np.linspace(0.045, _ARMPIT, 2 * steps, endpoint=False)
    up = np.concatenate([[0, 0.034], body, _ARMPIT + (1 - _ARMPIT) * arc])
    neck = slice(len(shoulder), -len(shoulder))

    patches = []
    for side, facing in enumerate((-1, 1)):
        panel = _panel(across, up[:, np.newaxis], facing)
        parts = [
            (panel, (0.25 + side / 2, 0.02)),
            (_sleeve(panel[-len(arc) :, -1], arc, steps, 1), (0.13 + side / 2, 0.63)),
            (_sleeve(panel[-len(arc) :, 0], arc, steps, -1)[:, ::-1], (0.37 + side / 2, 0.63)),
            (_collar(panel[-1, neck]), (0.25 + side / 2, 0.92)),
        ]
        for points, corner in parts:
            outward = points if facing < 0 else points[:, ::-1]
            patches.append(Patch(outward, _unrolled(outward) + corner))
    return smooth_model(patches, SlotMaterial("Shirt", roughness=0.85))


def _oval(share: Array) -> Array:
    return np.asarray(np.sqrt(np.maximum(1 - share**2, 0).round(12)))


def _panel(u: Array, v: Array, facing: int) -> Array:
    half_width = np.interp(v, [0, 0.35, _ARMPIT, 0.85, 1], [0.24, 0.229, 0.237, 0.222, 0.214])
    neckline = _oval(u / _NECK)
    dip = (
        0.058 * np.maximum(abs(u) - _NECK, 0) / (1 - _NECK)
        + (0.075 if facing < 0 else 0.016) * neckline
    )
    z = _LENGTH * v - dip * v**4 + 0.005 * (1 - v) ** 6 * np.sin(5 * u + 1)
    chest = 0.105 * _oval(u) ** 0.85 * _oval(v**4)
    armhole = 0.056 * _oval((2 * v - 1 - _ARMPIT) / (1 - _ARMPIT)) * u**16
    # Folds hang from the chest and spread toward the hem; short ones gather under the arms.
    hanging = (
        np.sin(11 * u / (1.25 - 0.5 * v) + 2 * np.sin(3 * u + 4 * v + facing)) * (1 - v) ** 1.4
    )
    gathered = np.sin(34 * (v - 0.35 * abs(u))) * u**4 * np.exp(-(((v - 0.6) / 0.16) ** 2))
    hem = 0.0022 * (v < 0.04)
    depth = (
        chest
        + armhole
        + 0.062 * neckline * v**10
        + _oval(u) * _oval(v) * (0.012 * hanging + 0.006 * gathered + hem)
    )
    return np.stack(np.broadcast_arrays(u * half_width, facing * depth, z), axis=-1)


def _sleeve(armhole: Array, arc: Array, steps: int, side: int) -> Array:
    """Half a tube, from the armhole to the cuff."""
    share = arc[:, np.newaxis]
    cuff = (1 - share) * (0.29 * side, 0, 0.405) + share * (0.395 * side, 0, 0.49)
    cuff[:, 1] = armhole[:, 1] * 0.92
    out = np.concatenate([np.linspace(0, 0.86, steps + 1), [0.885, 1]])[:, np.newaxis]
    points = armhole[:, np.newaxis] * (1 - out) + cuff[:, np.newaxis] * out
    swell = (out * (1 - out)).T * share
    points[..., 0] += 0.045 * side * swell
    points[..., 2] += 0.07 * swell
    points[..., 1] *= 1 + 0.07 * np.sin(9 * out.T + 7 * share) * out.T + 0.04 * (out.T > 0.87)
    return np.asarray(points)


def _collar(neckline: Array) -> Array:
    inward = (np.array([0, 0, _LENGTH + 0.025]) - neckline) * (1, 0.55, 1)
    inward /= np.linalg.norm(inward, axis=1, keepdims=True)
    proud = neckline * (0, 0.05, 0) + (0, 0, 0.003)
    return np.stack(
        [
            neckline + inward * width + proud * rise
            for width, rise in ((0, 0), (0.002, 1), (0.016, 1), (0.019, 0))
        ]
    )


def _unrolled(points: Array) -> Array:
    """By distance along each row from its middle, and along each column from its start."""
    along, up = (
        np.linalg.norm(np.diff(points, axis=axis), axis=-1).cumsum(axis) for axis in (1, 0)
    )
    along, up = np.pad(along, ((0, 0), (1, 0))), np.pad(up, ((1, 0), (0, 0)))
    return np.asarray(np.stack([along - along[:, -1:] / 2, up], axis=-1) * _UV_PER_METER)
