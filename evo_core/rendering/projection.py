"""How a pattern meets a model. It is part of the graph, so nodes, displacement and bakes agree."""

from collections.abc import Sequence

from ..catalog.projections import Projection
from ..field.graph import Graph, Value
from ..kinds.base import Genome
from ..kinds.registry import KINDS, get_kind
from ..support.arrays import Floats
from ..support.errors import InputError
from ..surface.pbr import Channels

BOX_BLEND = 0.25
# A projected graph's inputs: a point's place, in widths of the pattern; and its normal.
VECTOR, NORMAL = ("x", "y", "z"), ("normal_x", "normal_y", "normal_z")


def surface_inputs(vectors: Floats, normals: Floats) -> dict[str, Floats]:
    """Both have a row for each point."""
    return dict(zip((*VECTOR, *NORMAL), (*vectors.T, *normals.T), strict=True))


def project(
    genome: Genome, projection: Projection, pixel: float = 0.0, with_knobs: bool = False
) -> Channels:
    kind, graph = get_kind(genome.kind), Graph((*VECTOR, *NORMAL), with_knobs)
    (x, y, z), normal = map(graph.input, VECTOR), [graph.input(name) for name in NORMAL]
    if projection == Projection.UV:
        return kind.flat(genome, x, y, pixel)
    if projection == Projection.SOLID:
        if not KINDS[genome.kind].has_solid:
            raise InputError(f"{KINDS[genome.kind].label} patterns are flat; use UV or Triplanar")
        return kind.solid(genome, (x, y, z), normal, pixel)
    # Each side is turned and flipped as by the Box projection of Blender's Image Texture node.
    flips = normal[0].below(0.0), (-normal[1]).below(0.0), (-normal[2]).below(0.0)
    sides = [
        kind.flat(genome, flip.choose(u, 1.0 - u), v, pixel)
        for flip, (u, v) in zip(flips, ((y, z), (x, z), (y, x)), strict=True)
    ]
    weights = _box_weights(normal)

    def blended(a: Value, b: Value, c: Value) -> Value:
        if a.index == b.index:
            return a
        return a * weights[0] + (b * weights[1] + c * weights[2])

    color = [blended(*each) for each in zip(*(side.color for side in sides), strict=True)]
    return Channels(
        color, *(blended(*each) for each in zip(*(side[1:] for side in sides), strict=True))
    )


def _box_weights(normal: Sequence[Value]) -> list[Value]:
    """One side, two near an edge, or three near a corner, by Blender's rule."""
    total = abs(normal[0]) + abs(normal[1]) + abs(normal[2])
    shares = [abs(axis) / total for axis in normal]
    limit = (1 + BOX_BLEND) / 2
    in_corner = [(share * (2 - limit) + (limit - 1)) * (1 / (2 * limit - 1)) for share in shares]
    least = shares[0].min(shares[1]).min(shares[2])
    middle = shares[0].min(shares[1]).max(shares[0].max(shares[1]).min(shares[2]))
    on_edge = [
        (share / (1.0 - least)).between(1 - limit, limit) * (1.0 - share.below(middle))
        for share in shares
    ]
    is_edge = in_corner[0].min(in_corner[1]).min(in_corner[2]).below(0.0)
    weights = [
        is_edge.choose(corner, edge) for corner, edge in zip(in_corner, on_edge, strict=True)
    ]
    return [weight / (weights[0] + weights[1] + weights[2]) for weight in weights]
