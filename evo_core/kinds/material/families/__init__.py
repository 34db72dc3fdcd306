"""Families: priors on the one grammar. Each lists styles, and a style draws a random tree."""

from ....color import palettes
from ....support.arrays import Rng
from ..genome import Finish, Material, SubstanceColors, fitted_scale, leveled
from ..grammar import Node
from . import brick, fabric, ground, marble, metal, organic, scifi, stone, wood
from .drawing import Draw, Styles

FAMILIES: dict[str, Styles] = {
    "stone": stone.STYLES,
    "brick": brick.STYLES,
    "wood": wood.STYLES,
    "marble": marble.STYLES,
    "ground": ground.STYLES,
    "organic": organic.STYLES,
    "fabric": fabric.STYLES,
    "metal": metal.STYLES,
    "scifi": scifi.STYLES,
}


def sketch(family: str, rng: Rng) -> tuple[Node, Draw]:
    """A tree, and what it is to be made of."""
    draw = Draw(rng)
    return draw.pick(*FAMILIES[family])(draw), draw


def colors(draw: Draw) -> SubstanceColors:
    substances = (draw.base, draw.joint, draw.coat, draw.accent)
    ramps = (palettes.from_hex(draw.pick(*each.ramps.split(","))) for each in substances)
    _, red, green, blue = palettes.from_hex(draw.glow)[0]
    return SubstanceColors(
        tuple(palettes.jittered(ramp, draw.rng) for ramp in ramps), (red, green, blue), draw.drift
    )


def finish(draw: Draw) -> Finish:
    substances = (draw.base, draw.joint, draw.coat, draw.accent)
    roughness = tuple(round(draw.number(each.roughness), 2) for each in substances)
    return Finish(roughness, tuple(each.metallic for each in substances), round(draw.mottling, 2))


def random_material(family: str, rng: Rng) -> Material:
    if family == "any":
        family = Draw(rng).pick(*FAMILIES)
    tree, draw = sketch(family, rng)
    pattern = leveled(tree)
    scale = fitted_scale(draw.meters, 1000 * draw.meters * pattern.span)
    return Material(family, pattern, colors(draw), finish(draw), scale)
