"""Art: a function tree whose values are colored by three sines or by a palette."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, ClassVar

import numpy as np

from .. import color, pbr
from ..arrays import Floats, Rng
from ..field.evaluator import run_on_points
from ..field.graph import Graph, Value
from ..field.sampling import TOLERANCE, Frame, sample_picture
from ..field.seamless import seamless
from ..field.tape import compile_tape
from ..formats import fields
from ..genomes import tree_variation
from ..genomes.tree import Tree, checked, lower
from ..genomes.tree_growth import Grower, call
from ..jobs import Job
from ..steering import MAX_FREQUENCY, MAX_RELIEF, MAX_SLICE, ArtStyle, Steering
from .base import Kind, Look

_RANDOM_NODES = 380


@dataclass(frozen=True)
class Art:
    kind: ClassVar[str] = "art"
    tree: Tree
    style: ArtStyle = ArtStyle()

    def value(self, x: Value, y: Value) -> Value:
        return lower(self.tree, x, y, x.graph.value(x.graph.knob("Slice", self.style.slice)))

    def wave(self, value: Value, quarter_turns: int = 1) -> Value:
        """From 0 to 1. The first is the gray picture, the palette's position, and the relief."""
        frequency = value.graph.knob("Frequency", self.style.frequency)
        sine = (value * (frequency * (quarter_turns * math.pi / 2))).apply("sin")
        return sine.multiply_add(-0.5 if self.style.invert else 0.5, 0.5).clamp()

    def colors(self, value: Value) -> list[Value]:
        """Display red, green and blue."""
        style = self.style
        if style.palette is None:
            return [self.wave(value, 1 if style.black_and_white else k) for k in (1, 2, 3)]
        return [color.to_display(channel) for channel in self.linear_colors(value)]

    def linear_colors(self, value: Value) -> list[Value]:
        if self.style.palette is None:
            return [color.to_linear(channel) for channel in self.colors(value)]
        linear = color.look_up(self.style.palette, self.wave(value))
        return [color.luminance(linear)] * 3 if self.style.black_and_white else linear

    def channels(self, value: Value) -> pbr.Channels:
        zero, half, one = map(value.graph.value, (0.0, 0.5, 1.0))
        return pbr.Channels(self.linear_colors(value), half, zero, self.wave(value), one, zero)

    def framed(self, frame: Frame) -> Value:
        """The tree's value in a new graph. If seamless, it repeats with the frame."""
        x, y = Graph().inputs
        if self.style.seamless:
            return seamless(self.value, x, y, frame.right, frame.top)
        return self.value(x, y)


def _probe_points(side: int = 32) -> Floats:
    """A jittered grid, then the same points moved by one thumbnail pixel in all directions."""
    order = np.arange(side * side)
    jitter = np.array([order * 0.7548777 % 1, order * 0.5698403 % 1])
    points = (np.array([order % side, order // side]) + jitter) * (2 / side) - 1
    nudges = np.array([np.cos(order * 2.39996), np.sin(order * 2.39996)]) * (2 / 256)
    return np.hstack([points, points + nudges]).astype(np.float32)


_PROBE = _probe_points()


class ArtKind(Kind[Art]):
    def random(self, rng: Rng, steering: Steering) -> Art:
        tree = Grower(rng, steering.functions).pattern(_RANDOM_NODES)
        genome = Art(tree, steering.style)
        if not {"add", "mul"} <= steering.functions:
            return genome
        # The colors repeat every 4. A short stretch of that is a scheme; all of it, a rainbow.
        values = run_on_points(compile_tape([genome.value(*Graph().inputs)]), _PROBE)
        low, high = np.sort(values.ravel())[[values.size // 20, -values.size // 20]].tolist()
        gain = math.exp(rng.uniform(math.log(0.9), math.log(5))) / max(high - low, 1e-3)
        offset = (rng.uniform(-0.9, 0.9) - gain * (low + high) / 2) % 4
        return replace(genome, tree=call("add", offset, call("mul", gain, tree)))

    def cross(self, first: Art, second: Art, rng: Rng, steering: Steering) -> Art:
        return replace(first, tree=tree_variation.cross(first.tree, second.tree, rng))

    def mutate(self, genome: Art, rng: Rng, steering: Steering) -> Art:
        grower = Grower(rng, steering.functions)
        tree = genome.tree
        # Counted per child, not per node, or large trees would be scrambled.
        for _ in range(1 + rng.poisson(2.5 * steering.variation**2)):
            subtree = {"subtrees": 1.0, "nodes": 0.0, "both": 0.5}[steering.mutation_type]
            change = (
                tree_variation.mutate_subtree
                if rng.random() < subtree
                else tree_variation.mutate_node
            )
            tree = change(tree, grower, steering.variation)
        return replace(genome, tree=tree)

    def look(self, genome: Art) -> Look:
        tape = compile_tape(genome.colors(genome.framed(Frame.centered(1, 1))))
        here, beside = run_on_points(tape, _PROBE).reshape(3, 2, -1).swapaxes(0, 1).copy()
        step = np.abs(here - beside).max(axis=0)
        contrast = float(np.linalg.norm(here - here.mean(axis=1, keepdims=True)))
        grid = here.reshape(3, 32, 32)
        along_axes = min(float(grid.var(axis=axis).mean()) for axis in (1, 2))
        flaws = (
            0.13 / (contrast / math.sqrt(here.size) + 1e-6),  # Washed out.
            0.02 / (float(np.minimum(step, 0.08).mean()) + 1e-6),  # Only a gradient.
            float((step < 0.001).mean()) / 0.45,  # Mostly one color.
            float((step > 0.3).mean()) / 0.07,  # Pixel noise.
            0.3 * contrast**2 / here.size / (along_axes + 1e-9),  # Stripes along an axis.
        )
        # Points alone overrate a slight shift, so regions' colors and busyness count too.
        busyness = 2.5 * np.minimum(step, 0.2).reshape(1, 32, 32)
        regions = np.concatenate([grid, busyness]).reshape(4, 8, 4, 8, 4).sum(axis=(2, 4)) / 4
        tones = np.sort(here, axis=1)[:, 8::16] * 4
        features = np.concatenate([0.75 * here.ravel(), 0.9 * regions.ravel(), tones.ravel()])
        return Look(features, contrast, max(flaws))

    def picture(
        self, genome: Art, width: int, height: int, samples: int | None, threads: int | None
    ) -> Job[Floats]:
        frame = Frame.centered(width, height)
        value = genome.framed(frame)
        return sample_picture(
            [*genome.colors(value), value.graph.value(1.0)], frame, samples, threads
        )

    def sheet(self, genome: Art, width: int, height: int) -> pbr.Sheet:
        frame = Frame.centered(width, height)
        channels = genome.channels(genome.framed(frame))
        relief = genome.style.relief / 50
        return pbr.Sheet(
            lambda pixel: channels, frame, relief, genome.style.seamless, tolerance=TOLERANCE
        )

    def flat(self, genome: Art, u: Value, v: Value, pixel: float) -> pbr.Channels:
        if genome.style.seamless:
            x, y = (axis.multiply_add(2.0, -1.0) for axis in (u, v))
            return genome.channels(seamless(genome.value, x, y, 1.0, 1.0))
        # Mirrored beyond its square, as its image is.
        x, y = (abs((axis * 0.5).fract() - 0.5).multiply_add(-4.0, 1.0) for axis in (u, v))
        return genome.channels(genome.value(x, y))

    def map_names(self, genome: Art) -> Sequence[str]:
        return ("basecolor", "normal", "height") if genome.style.relief else ("basecolor",)

    def physical_size(self, genome: Art) -> tuple[float | None, float]:
        return None, genome.style.relief / 100

    def to_data(self, genome: Art) -> dict[str, Any]:
        return {"style": asdict(genome.style), "tree": genome.tree}

    def from_data(self, data: dict[str, Any]) -> Art:
        style = fields.field(data, "style", dict)
        return Art(
            checked(fields.field(data, "tree", list)),
            ArtStyle(
                fields.number(style.get("frequency"), "frequency", 0, MAX_FREQUENCY),
                fields.field(style, "black_and_white", bool),
                fields.field(style, "invert", bool),
                None if style.get("palette") is None else fields.palette(style["palette"]),
                fields.number(style.get("slice"), "slice", -MAX_SLICE, MAX_SLICE),
                fields.number(style.get("relief"), "relief", 0, MAX_RELIEF),
                fields.field(style, "seamless", bool),
            ),
        )

    def dress(self, genome: Art, steering: Steering) -> Art:
        return replace(genome, style=steering.style)


KIND = ArtKind()
