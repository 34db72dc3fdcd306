"""Conversions to sRGB from the standard color spaces that image files name."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from ..evo_core.arrays import Floats
from ..evo_core.color import decode_srgb, encode_srgb
from ..evo_core.errors import InputError

# From straight RGB in the last axis to sRGB, which may lie outside 0 to 1.
ToSrgb = Callable[[Floats], Floats]
# The x and y of red, green, blue and white.
Chromaticities = Sequence[float]
Matrix = NDArray[np.float64]

_D65, _ACES_WHITE = (0.3127, 0.329), (0.32168, 0.33767)
# Named as in the Color Interop Forum's IDs, such as lin_ap1_scene.
PRIMARIES: dict[str, Chromaticities] = {
    "rec709": (0.64, 0.33, 0.3, 0.6, 0.15, 0.06, *_D65),
    "p3d65": (0.68, 0.32, 0.265, 0.69, 0.15, 0.06, *_D65),
    "adobergb": (0.64, 0.33, 0.21, 0.71, 0.15, 0.06, *_D65),
    "rec2020": (0.708, 0.292, 0.17, 0.797, 0.131, 0.046, *_D65),
    "ap0": (0.7347, 0.2653, 0.0, 1.0, 0.0001, -0.077, *_ACES_WHITE),
    "ap1": (0.713, 0.293, 0.165, 0.83, 0.128, 0.044, *_ACES_WHITE),
}
# Each is a gamma, or None for sRGB's own curve.
CURVES = {"srgb": None, "srgbe": None, "lin": 1.0, "g18": 1.8, "g22": 2.2, "g24": 2.4, "g26": 2.6}
_BRADFORD = np.array(
    [[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]]
)
# Files round their chromaticities, so their Rec.709 is not quite ours.
_ROUNDING = 1e-3
# Far beyond white, yet safe to multiply.
_BRIGHTEST = 1e6


def as_stored(colors: Floats) -> Floats:
    return colors


def unreadable(what: str) -> InputError:
    return InputError(
        f"{what} cannot be read; convert the image to sRGB in a photo editor (Convert to Profile "
        "in Photoshop, or Convert Image Color Space in Krita), and save a copy"
    )


def named(interop_id: str) -> ToSrgb:
    curve, primaries, *_ = *interop_id.removeprefix("ocio:").split("_"), ""
    if curve not in CURVES or primaries not in PRIMARIES:
        raise unreadable(f"its color space, {interop_id[:40]!r},")
    return described(PRIMARIES[primaries], CURVES[curve])


def described(chromaticities: Chromaticities, gamma: float | None) -> ToSrgb:
    try:
        matrix = np.linalg.solve(_to_cones(PRIMARIES["rec709"]), _to_cones(chromaticities))
    except (ValueError, FloatingPointError):
        raise unreadable("its damaged color space") from None
    return through(matrix.T, gamma)


def through(matrix: Matrix, gamma: float | None) -> ToSrgb:
    """The matrix takes rows of linear colors to Rec.709."""
    is_rec709 = np.allclose(matrix, np.eye(3), atol=_ROUNDING)
    if is_rec709 and gamma is None:
        return as_stored

    def convert(colors: Floats) -> Floats:
        linear = colors
        if gamma is None:
            linear = decode_srgb(colors)
        elif gamma != 1:
            linear = np.maximum(colors, 0) ** np.float32(gamma)
        if not is_rec709:
            # A render's NaN or infinity would spread to the other channels.
            finite = np.nan_to_num(linear, posinf=_BRIGHTEST, neginf=0)
            linear = finite @ matrix.astype(np.float32)
        return encode_srgb(linear)

    return convert


def from_xyz() -> Matrix:
    """From columns of CIE XYZ under D65 to linear Rec.709."""
    return np.asarray(np.linalg.inv(to_xyz(PRIMARIES["rec709"])))


@np.errstate(all="raise")
def to_xyz(chromaticities: Chromaticities) -> Matrix:
    x, y = np.reshape(chromaticities, (4, 2)).T
    xyz = np.array([x, y, 1 - x - y])
    return np.asarray(xyz[:, :3] * np.linalg.solve(xyz[:, :3], xyz[:, 3] / y[3]))


@np.errstate(all="raise")
def _to_cones(chromaticities: Chromaticities) -> Matrix:
    """Scaled so that white is 1 in each cone, which is Bradford's chromatic adaptation."""
    cones = _BRADFORD @ to_xyz(chromaticities)
    return np.asarray(cones / cones.sum(axis=1, keepdims=True))
