"""Changes too slight or too plain to show an artist, by which a search closes in on its goal."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...color import palettes
from ...color.grading import Correction, Grade
from ...color.srgb import decode_srgb, encode_srgb
from ...support.arrays import Rng
from ...support.chance import pick
from .genome import Material, fitted_scale
from .grammar import FIELD, LAYOUT, PRODUCTIONS, SURFACE, Gene, Node
from .variation import prune, refinished, substances_in

_COUNTS = ("repeats", "rows", "columns")
# How much a node's genes show.
_WEIGHTS = {LAYOUT: 2.5, SURFACE: 1.3, FIELD: 0.7}


def tune(genome: Material, rng: Rng, locks: frozenset[str]) -> Material:
    """One change to one section, of any size from slight to plain."""
    free = [(move, weight) for move, section, weight in _MOVES if section not in locks]
    moves, weights = zip(*free, strict=True)
    move: _Move = pick(rng, moves, weights)
    return move(genome, rng, math.exp(rng.uniform(math.log(0.2), 0)))


def corrected(genome: Material, correction: Correction, locks: frozenset[str]) -> Material:
    if "pattern" not in locks and correction.turn:
        genome = _turned(genome)
    if "pattern" not in locks and correction.zoom != 1:
        genome = _zoomed(genome, correction.zoom)
    return genome if "palette" in locks else _graded(genome, correction.grade)


def _graded(genome: Material, grade: Grade) -> Material:
    """Under the swatch's light, a flat matte surface shows nearly its own color."""
    stops = np.concatenate(genome.palette.ramps)
    display = grade.apply(encode_srgb(stops[:, 1:]).astype(np.float64))
    stops[:, 1:] = decode_srgb(display.astype(np.float32))
    rows = iter(stops.round(4).tolist())
    ramps = tuple(tuple(tuple(next(rows)) for _ in ramp) for ramp in genome.palette.ramps)
    drift = round(min(genome.palette.drift * grade.hue_gain, 0.6), 3)
    return replace(genome, palette=genome.palette._replace(ramps=ramps, drift=drift))


def _regrown(genome: Material, change: Callable[[Node, str, Gene, float], float]) -> Material:
    def rebuilt(node: Node) -> Node:
        values = []
        for (name, gene), old in zip(
            PRODUCTIONS[node.name].genes.items(), node.values, strict=True
        ):
            new = change(node, name, gene, old)
            values.append(old if new == old else gene.fit(new))
        return Node(node.name, tuple(values), tuple(map(rebuilt, node.children)))

    tree = rebuilt(genome.pattern.tree)
    return genome if tree == genome.pattern.tree else genome.with_tree(tree)


def _move_genes(genome: Material, rng: Rng, reach: float) -> Material:
    genes = [
        (node, name, gene, value)
        for _, node in genome.pattern.tree.walk()
        for (name, gene), value in zip(
            PRODUCTIONS[node.name].genes.items(), node.values, strict=True
        )
        if gene.style != "fixed"
    ]
    weights = [_WEIGHTS[node.type] * (0.3 if name == "seed" else 1) for node, name, _, _ in genes]
    # Matched by value, so that equal genes of other nodes change too.
    moved: dict[tuple[str, tuple[float, ...], str], float] = {}
    for _ in range(1 + rng.poisson(1.0)):
        node, name, gene, value = pick(rng, genes, weights)
        jump = rng.normal() * reach
        if gene.style == "amount":
            value += 0.35 * jump * (gene.high - gene.low)
        elif gene.style == "choice":
            value = (value + rng.integers(1, int(gene.high) + 1)) % (gene.high + 1)
        else:
            step = value * math.expm1(0.7 * jump)
            value += math.copysign(max(abs(step), gene.is_whole), step)
        moved[node.name, node.values, name] = float(value)
    return _regrown(
        genome, lambda node, name, _, old: moved.get((node.name, node.values, name), old)
    )


def _zoom(genome: Material, rng: Rng, reach: float) -> Material:
    return _zoomed(genome, math.exp(0.5 * reach * rng.normal()))


def _zoomed(genome: Material, zoom: float) -> Material:
    return _regrown(genome, lambda _, name, __, old: old / zoom if name in _COUNTS else old)


def _turned(genome: Material) -> Material:
    """A quarter turn. What a layout's cells hold turns with them."""
    tree = genome.pattern.tree
    is_laid = any(node.name == "bricks" for _, node in tree.walk())

    def turned(node: Node, name: str, gene: Gene, old: float) -> float:
        if is_laid and node.type != LAYOUT:
            return old
        if name == "direction":
            return int(old) ^ 1
        return 1 / old if name == "stretch" else old

    return _regrown(genome, turned)


def _simplify(genome: Material, rng: Rng, reach: float) -> Material:
    return genome.with_tree(prune(genome.pattern.tree, rng))


def _shade(genome: Material, rng: Rng, reach: float) -> Material:
    """One substance against the others, which no grade can do: dark joints may become light."""
    ramps, substance = list(genome.palette.ramps), pick(rng, substances_in(genome.pattern.tree))
    light, chroma, hue, contrast = (rng.normal(size=4) * (rng.random(4) < 0.6) * reach).tolist()
    ramps[substance] = palettes.shifted(
        ramps[substance], 0.2 * reach * light, math.exp(0.5 * chroma), 25 * hue,
        math.exp(0.8 * contrast),
    )  # fmt: skip
    return replace(genome, palette=genome.palette._replace(ramps=tuple(ramps)))


def _emboss(genome: Material, rng: Rng, reach: float) -> Material:
    meters, relief = genome.scale
    return replace(
        genome, scale=fitted_scale(meters, relief * math.exp(0.6 * reach * rng.normal()))
    )


def _polish(genome: Material, rng: Rng, reach: float) -> Material:
    return refinished(genome, rng, 0.6 * reach)


_Move = Callable[[Material, Rng, float], Material]
_MOVES: tuple[tuple[_Move, str, float], ...] = (
    (_move_genes, "pattern", 10),
    (_zoom, "pattern", 1.5),
    (_simplify, "pattern", 0.6),
    (_shade, "palette", 3.5),
    (_emboss, "scale", 1.2),
    (_polish, "finish", 0.8),
)
