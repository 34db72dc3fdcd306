"""Material: a tileable PBR surface, from a typed tree, a palette, a finish and a scale."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...catalog.projections import Traits
from ...color import palettes
from ...color.grading import Correction
from ...color.srgb import encode_srgb
from ...field.cpu.tape import compile_tape
from ...field.evaluator import run_on_points
from ...field.graph import Graph, Value
from ...field.sampling import Frame
from ...jobs import Job
from ...steering import Steering
from ...support import fields
from ...support.arrays import Floats, Rng
from ...support.chance import r2_points
from ...support.errors import InputError
from ...support.limits import MAX_METERS, MAX_RELIEF_MM, MIN_METERS
from ...surface import pbr, views
from ..base import Kind, Look
from . import families, grammar, tuning, variation
from .genome import Finish, Material, Pattern, Scale, SubstanceColors
from .place import Place
from .surfaces import SUBSTANCES
from .traits import traits_of

# Each probe point has partners at these distances, across and then down.
_LAGS = np.array([1 / 256, 1 / 80, 1 / 24, 1 / 7], np.float32)
_POINTS = 384
_STEPS = np.concatenate([[[0, 0]], np.outer(_LAGS, [1, 0]), np.outer(_LAGS, [0, 1])])
_PROBE = (
    (r2_points(range(1, _POINTS + 1)).astype(np.float32)[:, None] + _STEPS.T[..., None])
    .reshape(2, -1)
    .astype(np.float32)
)


def _prominence(production: grammar.Production) -> float:
    """How much its presence changes a material's look."""
    if production.type == grammar.LAYOUT and not production.children:
        return 0.25
    return 0.04 if production.type == grammar.FIELD else 0.1


_PROMINENCE = np.array([_prominence(each) for each in grammar.PRODUCTIONS.values()])


class MaterialKind(Kind[Material]):
    is_swatch = True

    def random(self, rng: Rng, steering: Steering) -> Material:
        return families.random_material(steering.family, rng)

    def cross(self, first: Material, second: Material, rng: Rng, steering: Steering) -> Material:
        return variation.cross(first, second, rng, steering.locks)

    def mutate(self, genome: Material, rng: Rng, steering: Steering) -> Material:
        return variation.mutate(genome, rng, steering.variation, steering.family, steering.locks)

    def tune(self, genome: Material, rng: Rng, steering: Steering) -> Material:
        return tuning.tune(genome, rng, steering.locks)

    def corrected(self, genome: Material, correction: Correction, steering: Steering) -> Material:
        return tuning.corrected(genome, correction, steering.locks)

    def look(self, genome: Material) -> Look:
        """Statistics rather than pixels: the same bricks in another order look the same."""
        u, v = Graph().inputs
        color, *others = genome.channels(Place(u, v, pixel=1 / 256))
        planes = run_on_points(compile_tape([*color, *others]), _PROBE)
        values = np.moveaxis(planes.reshape(-1, len(_STEPS), _POINTS), 0, -1)
        lab = palettes.to_oklab(values[..., :3])
        roughness, metallic, _, occlusion, glow = values[0, :, 3:].mean(axis=0).tolist()
        shade = lab[..., 0] * (0.6 + 0.4 * values[..., 6])
        contrasts = np.abs(shade[1:] - shade[0]).mean(axis=1)
        rises = np.abs(values[1:, :, 5] - values[0, :, 5]) * (
            _relief(genome) / np.tile(_LAGS, 2)[:, None]
        )
        slopes = rises.mean(axis=1)
        # This tells flat faces with sharp joints from a surface that is rough all over.
        evenness = (slopes + 0.02) / (np.sqrt((rises * rises).mean(axis=1)) + 0.02)
        hollows = np.abs(values[1:, :, 6] - values[0, :, 6]).mean(axis=1)
        tones = np.sort(lab[0], axis=0)[_POINTS // 10 :: _POINTS // 5] * (1.5, 4.5, 4.5)
        used = {node.name for _, node in genome.pattern.tree.walk()}
        features = [
            tones.ravel(),
            # Statistics alone would not tell bricks from scales, so the productions count too.
            _PROMINENCE * [name in used for name in grammar.PRODUCTIONS],
            np.log(contrasts + 0.012) * 0.2,
            np.log(slopes + 0.04) * 0.17,
            evenness * 0.8,
            np.sqrt(hollows) * 0.9,
            (shade[0] - shade[0].mean()) * (0.16 / math.sqrt(_POINTS) / (shade[0].std() + 0.02)),
            [roughness * 0.9, metallic * 0.5, glow * 3],
        ]
        fine, broad = float(slopes[[0, 4]].mean()), float(contrasts[[2, 3, 6, 7]].max())
        flaws = (
            0.012 / (broad + 0.1 * fine + 1e-6),  # Blank.
            fine / 0.95,  # All spikes and grain.
            (1 - occlusion) / 0.55,  # Mostly hollows.
            0.11 * broad / (float(contrasts[[0, 4]].max()) + 0.05 * fine + 1e-6),  # Out of focus.
            glow / 0.2,
        )
        return Look(np.concatenate(features).astype(np.float32), math.sqrt(0.5), max(flaws))

    def sheet(self, genome: Material, width: int, height: int) -> pbr.Sheet:
        u, v = Graph().inputs
        # Whole tiles in both directions, as nearly square as the picture allows.
        across, down = (max(round(a / b), 1) for a, b in ((width, height), (height, width)))
        return pbr.Sheet(
            lambda pixel: self.flat(genome, u, v, pixel),
            Frame(width, height, 0, across, 0, down),
            _relief(genome),
            True,
            self.glow_color(genome),
        )

    def picture(
        self, genome: Material, width: int, height: int, samples: int | None, threads: int | None
    ) -> Job[Floats]:
        return views.lit(lambda w, h: self.sheet(genome, w, h), width, height, samples, threads)

    def flat(self, genome: Material, u: Value, v: Value, pixel: float) -> pbr.Channels:
        return genome.channels(Place(u, v, pixel=pixel))

    def solid(
        self, genome: Material, position: Sequence[Value], normal: Sequence[Value], pixel: float
    ) -> pbr.Channels:
        return genome.solid_channels(position, normal, pixel)

    def sliced(
        self, genome: Material, u: Value, v: Value, lap: Value, pixel: float
    ) -> pbr.Channels:
        return genome.channels(Place(u, v, u.graph.value(0.37), pixel=pixel, lap=lap))

    def traits(self, genome: Material) -> Traits:
        return traits_of(genome)

    def glow_color(self, genome: Material) -> Floats:
        return encode_srgb(np.array(genome.palette.glow, np.float32))

    def map_names(self, genome: Material) -> Sequence[str]:
        return pbr.MAP_NAMES

    def physical_size(self, genome: Material) -> tuple[float | None, float]:
        return genome.scale.meters, _relief(genome)

    def to_data(self, genome: Material) -> dict[str, Any]:
        pattern, palette, finish = genome.pattern, genome.palette, genome.finish
        return {
            "family": genome.family,
            "scale": genome.scale._asdict(),
            "finish": finish._asdict()
            | {"roughness": _named(finish.roughness), "metallic": _named(finish.metallic)},
            "palette": palette._asdict() | {"ramps": _named(palette.ramps)},
            "pattern": pattern._asdict() | {"tree": grammar.flatten(pattern.tree)},
        }

    def from_data(self, data: dict[str, Any]) -> Material:
        family = fields.choice(data, "family", families.FAMILIES)
        pattern, palette, finish, scale = (
            fields.field(data, name, dict) for name in ("pattern", "palette", "finish", "scale")
        )
        red, green, blue = fields.numbers(palette, "glow", 3, 0, 1)
        return Material(
            family,
            Pattern(
                grammar.unflatten(fields.field(pattern, "tree", list)),
                _levels(pattern, "heights"),
                _levels(pattern, "tones"),
            ),
            SubstanceColors(
                tuple(map(fields.palette, _listed(palette, "ramps"))),
                (red, green, blue),
                fields.number(palette.get("drift"), "drift", 0, 1),
            ),
            Finish(
                tuple(
                    fields.number(each, "roughness", 0, 1) for each in _listed(finish, "roughness")
                ),
                tuple(fields.typed(each, "metallic", bool) for each in _listed(finish, "metallic")),
                fields.number(finish.get("mottling"), "mottling", 0, 1),
            ),
            Scale(
                fields.number(scale.get("meters"), "meters", MIN_METERS, MAX_METERS),
                fields.number(scale.get("relief_mm"), "relief_mm", 0, MAX_RELIEF_MM),
            ),
        )


def _relief(genome: Material) -> float:
    """In tiles."""
    return genome.scale.relief_mm / 1000 / genome.scale.meters


def _named(values: Sequence[object]) -> dict[str, object]:
    return dict(zip(SUBSTANCES, values, strict=True))


def _listed(data: dict[str, Any], name: str) -> list[object]:
    return [fields.field(data, name, dict).get(substance) for substance in SUBSTANCES]


def _levels(data: dict[str, Any], name: str) -> tuple[float, float]:
    low, high = fields.numbers(data, name, 2, -1e9, 1e9)
    if high - low < 1e-6:
        raise InputError(f"'{name}' must rise from its first number to its second")
    return low, high


KIND = MaterialKind()
