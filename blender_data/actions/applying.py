"""Apply: choose images, live nodes or a bake for each object, and put the material on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, partial
from typing import NamedTuple

import bpy

from ...evo_core.catalog.output import Output
from ...evo_core.catalog.projections import Projection
from ...evo_core.field.schedule import Schedule
from ...evo_core.jobs import Job, stage
from ...evo_core.kinds.base import Genome
from ...evo_core.support.errors import blame
from ...evo_core.support.limits import width_and_height
from ..materials import shaders, slots, texture_sets
from ..materials.shaders import Relief
from ..meshes import mesh_data, placement, targets
from ..meshes.placement import Placement
from ..meshes.targets import ObjectRef
from ..nodes import compiler, pattern_groups
from . import baking

_Planner = Callable[[Projection], Schedule]


@dataclass(frozen=True)
class ApplyOptions:
    size: int = 2048
    live: bool = False
    projection: Projection = Projection.AUTO
    # None leaves relief to the normal map or bump.
    relief: Relief | None = None


class _Route(Enum):
    """How the pattern reaches an object."""

    LIVE = auto()
    FLAT = auto()
    BAKED = auto()


class _Choice(NamedTuple):
    target: ObjectRef
    where: Placement
    route: _Route
    # Why it is not live, although that was asked for.
    obstacle: str | None = None


def apply(
    genome: Genome, objects: Sequence[bpy.types.Object], options: ApplyOptions
) -> Job[list[str]]:
    """Returns remarks for the artist."""
    size, name = width_and_height(options.size), shaders.title(genome)
    plan = cache(partial(pattern_groups.surface_plan, genome))
    choices = [_choose(genome, obj, options, plan) for obj in objects]
    remarks = [f"it uses images, because {each.obstacle}" for each in choices if each.obstacle]
    baked = [each for each in choices if each.route is _Route.BAKED]
    textures, split = None, 0.0
    try:
        if any(each.route is _Route.FLAT for each in choices):
            split = 0.5 if baked else 1.0
            names = shaders.maps_needed(genome, options.relief)
            textures = yield from stage(
                texture_sets.make(genome, options.size, name, names), 0, split
            )
        if baked:
            places = {each.target.find(): each.where for each in baked}
            packed = baking.BakeOptions(Output(size, preset="blender"))
            remarks += yield from stage(
                baking.to_images(genome, places, packed, options.relief), split, 1
            )
        others = {each.target.find(): each for each in choices if each.route is not _Route.BAKED}
    except BaseException:
        if textures:
            textures.discard()
        raise
    slots.name_and_seal(_assign(genome, others, textures, options.relief, plan), name, textures)
    return remarks


def _choose(
    genome: Genome, obj: bpy.types.Object, options: ApplyOptions, plan: _Planner
) -> _Choice:
    with blame(obj.name):
        where = placement.on(obj, genome, options.projection, prefer_solid=options.live)
    target, deforms, obstacle = ObjectRef.of(obj), mesh_data.deforms(obj), None
    if options.live:
        obstacle = compiler.obstacle(plan(where.projection))
        if not obstacle and deforms and pattern_groups.depends_on_normal(plan(where.projection)):
            obstacle = "this pattern follows the normals, and would slide as the mesh deforms"
        if not obstacle:
            return _Choice(target, where, _Route.LIVE)
    # Flat images need no bake, unless their box projection would slide too.
    slides = where.projection == Projection.BOX and obj.type == "MESH" and deforms
    route = _Route.BAKED if where.projection == Projection.SOLID or slides else _Route.FLAT
    return _Choice(target, where, route, obstacle)


def _assign(
    genome: Genome,
    choices: dict[bpy.types.Object, _Choice],
    textures: texture_sets.TextureSet | None,
    relief: Relief | None,
    plan: _Planner,
) -> list[bpy.types.Material]:
    """Objects that agree in placement and relief share a material."""
    groups: dict[tuple[Placement, Relief, _Route], list[bpy.types.Object]] = {}
    for obj, choice in choices.items():
        key = choice.where.from_generated(obj), relief or shaders.relief_for(obj), choice.route
        groups.setdefault(key, []).append(obj)
        if choice.where.projection != Projection.UV and targets.owns_data(obj):
            obj.data.use_auto_texspace = False  # Editing the mesh would rescale the pattern.
    patterns, made = {}, []
    for (where, shown, route), objects in groups.items():
        if textures and route is _Route.FLAT:
            made.append(shaders.from_images(genome, textures, where, shown))
        else:
            if where.projection not in patterns:
                patterns[where.projection] = pattern_groups.shader_group(
                    shaders.title(genome), genome, plan(where.projection), where.relief
                )
            made.append(shaders.from_group(genome, patterns[where.projection], where, shown))
        slots.assign(objects, made[-1])
    return made
