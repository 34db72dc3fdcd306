"""Apply: choose images, live nodes or a bake for each object, and put the material on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

import bpy

from ...evo_core.catalog.output import Output
from ...evo_core.field.schedule import Schedule
from ...evo_core.jobs import Job, stage
from ...evo_core.kinds.base import Genome
from ...evo_core.kinds.registry import get_kind
from ...evo_core.support.errors import blame
from ...evo_core.support.limits import width_and_height
from ..materials import shaders, slots, texture_sets
from ..materials.shaders import Relief
from ..meshes import mesh_data, placement, targets
from ..meshes.placement import Placement
from ..meshes.targets import Target
from ..nodes import compiler, pattern_groups
from . import baking

# Takes a projection.
_Planner = Callable[[str], Schedule]


@dataclass(frozen=True)
class Settings:
    size: int = 2048
    live: bool = False
    projection: str = "AUTO"
    # None leaves relief to the normal map or bump.
    relief: Relief | None = None


class _Route(NamedTuple):
    """How the pattern reaches one object."""

    target: Target
    where: Placement
    # LIVE, FLAT or BAKED.
    way: str
    # Why it is not live, although that was asked for.
    obstacle: str | None


def apply(genome: Genome, objects: Sequence[bpy.types.Object], settings: Settings) -> Job[str]:
    """Returns remarks for the artist, each after a semicolon."""
    size, name = width_and_height(settings.size), shaders.title(genome)
    plan = cache(partial(pattern_groups.surface_plan, genome))
    routes = [_route(genome, obj, settings, plan) for obj in objects]
    obstacles = sorted({route.obstacle for route in routes if route.obstacle})
    remarks = "".join(f"; it uses images, because {each}" for each in obstacles)
    ways = {route.way for route in routes}
    split = 0.5 if {"FLAT", "BAKED"} <= ways else float("FLAT" in ways)

    textures = None
    try:
        if "FLAT" in ways:
            names = {*get_kind(genome.kind).map_names(genome), *["height"] * bool(settings.relief)}
            textures = yield from stage(
                texture_sets.make(genome, settings.size, name, names), 0, split
            )
        if baked := {each.target.find(): each.where for each in routes if each.way == "BAKED"}:
            options = baking.Settings(Output(size, preset="blender"))
            remarks += yield from stage(
                baking.to_images(genome, baked, options, settings.relief), split, 1
            )
        others = {route.target.find(): route for route in routes if route.way != "BAKED"}
    except BaseException:
        if textures:
            textures.discard()
        raise
    slots.name_and_seal(_dress(genome, others, textures, settings.relief, plan), name, textures)
    return remarks


def _route(genome: Genome, obj: bpy.types.Object, settings: Settings, plan: _Planner) -> _Route:
    with blame(obj.name):
        where = placement.on(obj, genome, settings.projection, prefer_solid=settings.live)
    target, deforms, obstacle = Target.of(obj), mesh_data.deforms(obj), None
    if settings.live:
        obstacle = compiler.obstacle(plan(where.projection))
        if not obstacle and deforms and pattern_groups.depends_on_normal(plan(where.projection)):
            obstacle = "this pattern follows the normals, and would slide as the mesh deforms"
        if not obstacle:
            return _Route(target, where, "LIVE", None)
    # Flat images need no bake, unless their box projection would slide too.
    slides = where.projection == "BOX" and obj.type == "MESH" and deforms
    return _Route(
        target, where, "BAKED" if where.projection == "SOLID" or slides else "FLAT", obstacle
    )


def _dress(
    genome: Genome,
    routes: dict[bpy.types.Object, _Route],
    textures: texture_sets.TextureSet | None,
    relief: Relief | None,
    plan: _Planner,
) -> list[bpy.types.Material]:
    """Objects that agree in placement and relief share a material."""
    groups: dict[tuple[Placement, Relief, str], list[bpy.types.Object]] = {}
    for obj, route in routes.items():
        key = route.where.from_generated(obj), relief or shaders.relief_for(obj), route.way
        groups.setdefault(key, []).append(obj)
        if route.where.projection != "UV" and targets.owns_data(obj):
            obj.data.use_auto_texspace = False  # Or editing the mesh would rescale the pattern.
    patterns, made = {}, []
    for (where, shown, way), wearers in groups.items():
        if textures and way == "FLAT":
            made.append(shaders.from_images(genome, textures, where, shown))
        else:
            if where.projection not in patterns:
                patterns[where.projection] = pattern_groups.shader_group(
                    shaders.title(genome), genome, plan(where.projection), where.relief
                )
            made.append(shaders.from_group(genome, patterns[where.projection], where, shown))
        slots.assign(wearers, made[-1])
    return made
