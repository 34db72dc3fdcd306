"""Crossover and mutation of materials, section by section."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from ...color import palettes
from ...support.arrays import Rng
from ...support.chance import pick
from . import families
from .families.drawing import Draw
from .genome import Finish, Material, SubstanceColors, fitted_scale
from .grammar import FIELD, LAYOUT, PRODUCTIONS, SURFACE, Node
from .surfaces import BASE, JOINT

# Breeding keeps within this, so that a long run stays as quick as a short one.
NODE_BUDGET = 34
_ATTEMPTS = 6
_HAVE_JOINTS = {"pave", "studs", "vents", "hatch", "lights"}
_FITTINGS = {"inset", "vents", "hatch", "rivets", "lights", "markings"}

# A changed tree, and the part of the donor that it now holds.
_Graft = tuple[Node, Sequence[Node]]


def substances_of(nodes: Iterable[Node]) -> set[int]:
    used = set()
    for node in nodes:
        if "substance" in PRODUCTIONS[node.name].genes:
            used.add(int(node.genes["substance"]))
        if node.name in _HAVE_JOINTS:
            used.add(JOINT)
    return used


def substances_in(tree: Node) -> list[int]:
    return sorted({BASE} | substances_of(node for _, node in tree.walk()))


def has_lights(tree: Node) -> bool:
    return any(node.name == "lights" for _, node in tree.walk())


def cross(first: Material, second: Material, rng: Rng, locks: frozenset[str]) -> Material:
    child, taken = first, set()
    if "pattern" not in locks:
        tree, gift = _graft(first.pattern.tree, second.pattern.tree, rng)
        child, taken = first.with_tree(tree), substances_of(gift)
    # A substance comes along with the nodes that use it. The base may be either's, or between.
    shares = [1.0 if substance in taken else 0.0 for substance in range(4)]
    shares[BASE] = pick(rng, [0.0, rng.uniform(0.25, 0.75), 1.0], [2, 1.2, 2])
    if "pattern" in locks:
        shares = [
            rng.random() ** 0.5 if each in substances_in(second.pattern.tree) else 0
            for each in range(4)
        ]
    return _with_substances(
        child, second.palette, second.finish, shares, has_lights(second.pattern.tree)
    )


def _with_substances(
    genome: Material, colors: SubstanceColors, finish: Finish, shares: Sequence[float], glow: bool
) -> Material:
    ours = genome.finish
    ramps = tuple(
        theirs if share == 1 else palettes.blended(own, theirs, share) if share else own
        for own, theirs, share in zip(genome.palette.ramps, colors.ramps, shares, strict=True)
    )
    roughness = tuple(
        round(a + (b - a) * s, 2) if s else a
        for a, b, s in zip(ours.roughness, finish.roughness, shares, strict=True)
    )
    metallic = tuple(
        b if s > 0.5 else a for a, b, s in zip(ours.metallic, finish.metallic, shares, strict=True)
    )
    palette = genome.palette._replace(
        ramps=ramps, glow=colors.glow if glow else genome.palette.glow
    )
    return replace(
        genome, palette=palette, finish=ours._replace(roughness=roughness, metallic=metallic)
    )


def _of_type(tree: Node, type: str) -> list[tuple[tuple[int, ...], Node]]:
    return [(path, node) for path, node in tree.walk() if node.type == type]


def _nodes(tree: Node) -> list[Node]:
    return [node for _, node in tree.walk()]


def _swap(tree: Node, donor: Node, rng: Rng) -> _Graft:
    """Exchange subtrees of one type."""
    type = pick(rng, [FIELD, LAYOUT, SURFACE], [2, 3, 2])
    ours, theirs = [each for each in _of_type(tree, type) if each[0]], _of_type(donor, type)
    if not ours or not theirs:
        return tree, []
    (path, _), (_, gift) = (
        pick(rng, each, [0.6 ** len(at) for at, _ in each]) for each in (ours, theirs)
    )
    return tree.replaced(path, gift), _nodes(gift)


def _wrap(tree: Node, donor: Node, rng: Rng) -> _Graft:
    """Treat our surface as the donor treats its own: cut it into the donor's scales, or rust it."""
    wrappers = [node for _, node in _of_type(donor, SURFACE) if node.name != "skin"]
    if not wrappers:
        return tree, []
    wrapper = pick(rng, wrappers, [7 if node.name == "pave" else 1 for node in wrappers])
    inner = PRODUCTIONS[wrapper.name].children.index(SURFACE)
    path: tuple[int, ...] = ()
    target = tree
    pavings = [(at, node) for at, node in tree.walk() if node.name == "pave"]
    if pavings and wrapper.name == "pave":
        # The donor's paving replaces this tree's own.
        path, target = pavings[0][0], pavings[0][1].children[1]
    elif pavings and wrapper.name in _FITTINGS:
        path, target = (*pavings[0][0], 1), pavings[0][1].children[1]
    return tree.replaced(path, wrapper.replaced((inner,), target)), [wrapper]


def _mingle(tree: Node, donor: Node, rng: Rng) -> _Graft:
    """Work the donor's grain or veins into ours."""
    (path, skin), (_, theirs) = (
        pick(rng, [each for each in t.walk() if each[1].name == "skin"]) for t in (tree, donor)
    )
    slot = int(rng.integers(2))
    mixed = Node.of(
        "detail", skin.children[slot], theirs.children[slot], amount=rng.uniform(0.4, 1)
    )
    return tree.replaced((*path, slot), mixed), []


def _graft(tree: Node, donor: Node, rng: Rng) -> _Graft:
    budget = max(NODE_BUDGET, len(_nodes(tree)))
    for _ in range(_ATTEMPTS):
        child, gift = pick(rng, [_swap, _wrap, _mingle], [3, 5, 0.7])(tree, donor, rng)
        if child != tree and len(_nodes(child)) <= budget:
            return child, gift
    return prune(tree, rng), []


def prune(tree: Node, rng: Rng) -> Node:
    """Replace a node by a child of its own type."""
    options = [
        (path, child)
        for path, node in tree.walk()
        for child in node.children
        if child.type == node.type and node.name != "pave"
    ]
    return tree.replaced(*pick(rng, options)) if options else tree


def _insert(tree: Node, rng: Rng, strength: float) -> Node:
    """Add a combinator above some node, gently enough that what is below still shows."""
    draw = Draw(rng)
    path, node = pick(rng, list(tree.walk()))
    gentle = 0.1 + 0.6 * strength
    options: dict[str, list[Callable[[], Node]]] = {
        FIELD: [
            lambda: draw("warp", node, repeats=(2, 10), amount=gentle),
            lambda: draw("terrace", node, steps=(3, 9)),
            lambda: draw("bands", node, lines=(1, 1 + 4 * strength)),
            lambda: draw("step", node, softness=(0.1, 0.4)),
            lambda: draw(
                "detail", node, draw("rings", repeats=(2, 6), lines=(3, 10)), amount=gentle
            ),
            lambda: draw(
                "detail", node, draw("cells", repeats=(5, 30), shape=(0, 4)), amount=gentle
            ),
            lambda: draw(draw.pick("lowest", "highest"), node, draw.clouds()),
            lambda: draw("blend", node, draw.clouds((6, 20)), draw.clouds()),
        ],
        LAYOUT: [
            lambda: draw("bend", node, repeats=(3, 8), octaves=2, amount=0.4 * gentle),
            lambda: draw("split", node, chance=gentle),
            lambda: draw("corners", node, radius=(0.1, 0.4), chamfer=(0, 2)),
        ],
        SURFACE: [
            lambda: draw("distort", node, repeats=(2, 6), octaves=2, amount=0.3 * gentle),
            lambda: draw("carve", node, draw.cracks()),
            lambda: draw.pores(node),
            lambda: draw.scratched(node),
        ],
    }
    child = tree.replaced(path, pick(rng, options[node.type])())
    return child if len(_nodes(child)) <= NODE_BUDGET else prune(tree, rng)


def _nudge(tree: Node, rng: Rng, strength: float) -> Node:
    """Move a few genes. Twins move together: a hair's relief and its color must stay in step."""
    nodes = _nodes(tree)
    changed: dict[Node, tuple[float, ...]] = {}
    for _ in range(2 + rng.poisson(1 + 7 * strength)):
        node = pick(
            rng,
            nodes,
            [len(each.values) * (2 if each.type == LAYOUT else 1) + 0.01 for each in nodes],
        )
        if not node.values:
            continue
        values = list(changed.get(node, node.values))
        index = int(rng.integers(len(values)))
        name, gene = list(PRODUCTIONS[node.name].genes.items())[index]
        jump = rng.normal() * (0.1 + 0.45 * strength)
        if gene.style == "amount":
            values[index] += 0.35 * jump * (gene.high - gene.low)
        elif gene.style in ("ratio", "count"):
            values[index] *= math.exp(jump)
        elif gene.style == "choice" and (name == "seed" or rng.random() < strength):
            values[index] = int(rng.integers(int(gene.high) + 1))
        values[index] = gene.fit(values[index])
        changed[node] = tuple(values)

    def rebuilt(node: Node) -> Node:
        return Node(node.name, changed.get(node, node.values), tuple(map(rebuilt, node.children)))

    return rebuilt(tree)


def mutate(
    genome: Material, rng: Rng, strength: float, family: str, locks: frozenset[str]
) -> Material:
    """New parts and colors come from a random relative of the family."""
    free = [section for section in ("pattern", "palette", "finish") if section not in locks]
    weights = {"pattern": 0.85, "palette": 0.3 + 0.6 * strength, "finish": 0.3}
    sections = [each for each in free if rng.random() < weights[each]] or free[:1] or ["scale"]
    if family == "any":
        family = (
            Draw(rng).pick(*families.FAMILIES) if rng.random() < strength - 0.6 else genome.family
        )
    donor, draw = families.sketch(family, rng)

    if "pattern" in sections:
        tree = _nudge(genome.pattern.tree, rng, strength)
        gift: Sequence[Node] = []
        if rng.random() < 1.5 * strength - 0.25:
            change = rng.random()
            if change < 0.65:
                tree, gift = _graft(tree, donor, rng)
            else:
                tree = _insert(tree, rng, strength) if change < 0.87 else prune(tree, rng)
        new = substances_of(gift) - set(substances_in(genome.pattern.tree))
        genome = genome.with_tree(tree)
        if new:
            genome = _with_substances(
                genome,
                families.colors(draw),
                families.finish(draw),
                [float(each in new) for each in range(4)],
                False,
            )
    if "palette" in sections:
        genome = _recolored(genome, draw, strength, alone=sections == ["palette"] == free)
    if "finish" in sections:
        genome = refinished(genome, rng, strength * (2 if free == ["finish"] else 0.6))
    if sections == ["scale"]:
        meters, relief = (each * math.exp(rng.normal() * (0.1 + strength)) for each in genome.scale)
        genome = replace(genome, scale=fitted_scale(meters, relief))
    return genome


def _recolored(genome: Material, draw: Draw, strength: float, alone: bool) -> Material:
    rng, fresh = draw.rng, families.colors(draw)
    ramps = [palettes.jittered(ramp, rng, 0.3 + 2 * strength) for ramp in genome.palette.ramps]
    if rng.random() < strength * (1.6 if alone else 0.8):
        ramps[BASE] = palettes.blended(
            ramps[BASE], fresh.ramps[BASE], min(rng.uniform(0.5, 2) * strength, 1)
        )
    elif rng.random() < strength * (1.2 if alone else 0.4):
        ramps[BASE] = palettes.shifted(ramps[BASE], chroma=1.3, hue=rng.normal() * 80 * strength)
    glow = fresh.glow if rng.random() < strength else genome.palette.glow
    return replace(genome, palette=genome.palette._replace(ramps=tuple(ramps), glow=glow))


def refinished(genome: Material, rng: Rng, strength: float) -> Material:
    def moved(value: float) -> float:
        shifted = abs(value + rng.normal() * (0.03 + 0.3 * strength))
        # Reflected at 1, because clamping would leave most values there.
        return round(max(1 - abs(1 - shifted), 0.03), 2)

    finish = genome.finish
    metallic = tuple(each != (rng.random() < 0.5 * (strength - 0.65)) for each in finish.metallic)
    return replace(
        genome, finish=Finish(tuple(map(moved, finish.roughness)), metallic, moved(finish.mottling))
    )
