"""Colors between the core's linear Rec.709 and the open file's working space.

That may be ACEScg or Rec.2020 from Blender 5 on, and anything under a studio's OCIO config.
"""

from collections.abc import Sequence

from mathutils import Color

from ..evo_core.support.rgb import Rgb

_PRIMARIES = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
# A config rounds its matrices, so its own Rec.709 is not quite the identity.
_ROUNDING = 1e-3


def is_rec709() -> bool:
    return all(
        abs(found - expected) < _ROUNDING
        for primary in _PRIMARIES
        for found, expected in zip(
            Color(primary).from_rec709_linear_to_scene_linear(), primary, strict=True
        )
    )


def key() -> str:
    """Text that differs between working spaces, and is empty for Rec.709."""
    return "" if is_rec709() else " ".join(f"{each:.3f}" for each in sum(matrix_from_rec709(), ()))


def from_rec709(color: Sequence[float]) -> Rgb:
    given = Color(color[:3])
    red, green, blue = given if is_rec709() else given.from_rec709_linear_to_scene_linear()
    return red, green, blue


def to_rec709(color: Sequence[float]) -> Rgb:
    """A color outside Rec.709 gets a negative channel."""
    given = Color(color[:3])
    red, green, blue = given if is_rec709() else given.from_scene_linear_to_rec709_linear()
    return red, green, blue


def matrix_from_rec709() -> tuple[Rgb, ...]:
    """For rows of colors: `colors @ matrix`."""
    return tuple(map(from_rec709, _PRIMARIES))


def matrix_to_rec709() -> tuple[Rgb, ...]:
    """For rows of colors: `colors @ matrix`."""
    return tuple(map(to_rec709, _PRIMARIES))
