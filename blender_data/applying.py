"""Apply: choose images, live nodes or a bake for each object, and put the material on."""

from collections.abc import Sequence
from dataclasses import dataclass

import bpy

from ..evo_core.errors import blame
from ..evo_core.jobs import Job, stage
from ..evo_core.kinds import get_kind
from ..evo_core.kinds.base import Genome
from ..evo_core.limits import width_and_height
from . import (
    bakes,
    materials,
    meshes,
    node_compiler,
    pattern_groups,
    placement,
    slots,
    targets,
    texture_sets,
)
from .exports import Output
from .materials import Relief
from .placement import Placement


@dataclass(frozen=True)
class Settings:
    size: int = 2048
    live: bool = False
    projection: str = "AUTO"
    # None leaves relief to the normal map or bump.
    relief: Relief | None = None


def apply(genome: Genome, objects: Sequence[bpy.types.Object], settings: Settings) -> Job[str]:
    """Returns remarks for the artist, each after a semicolon."""
    size, name = width_and_height(settings.size), materials.title(genome)
    places, reasons, plans = {}, {}, {}
    for obj in objects:
        with blame(obj.name):
            places[obj] = where = placement.on(
                obj, genome, settings.projection, prefer_solid=settings.live
            )
            if settings.live and where.projection not in plans:
                plans[where.projection] = pattern_groups.surface_plan(genome, where.projection)
        reasons[obj] = node_compiler.obstacle(plans[where.projection]) if settings.live else ""
        if (
            reasons[obj] is None
            and meshes.deforms(obj)
            and pattern_groups.depends_on_normal(plans[where.projection])
        ):
            reasons[obj] = "this pattern follows the normals, and would slide as the mesh deforms"

    # Flat images need no bake, unless their box projection would slide too.
    baked = {
        obj: where
        for obj, where in places.items()
        if reasons[obj] is not None
        and (
            where.projection == "SOLID"
            or (where.projection == "BOX" and obj.type == "MESH" and meshes.deforms(obj))
        )
    }
    # Objects may be deleted, or undone, between steps.
    others = {
        (obj.session_uid, obj.name): (where, reasons[obj] is None)
        for obj, where in places.items()
        if obj not in baked
    }
    remarks = "".join(
        f"; it uses images, because {reason}" for reason in set(reasons.values()) if reason
    )
    needs_flat = not all(is_live for _, is_live in others.values())
    split = 0.5 if baked and needs_flat else float(needs_flat)
    bake_settings = bakes.Settings(Output(size, preset="blender"))
    to_bake = {(obj.session_uid, obj.name): where for obj, where in baked.items()}

    textures = None
    try:
        if needs_flat:
            names = {
                *get_kind(genome.kind).map_names(genome),
                *(["height"] if settings.relief else []),
            }
            textures = yield from stage(
                texture_sets.make(genome, settings.size, name, names), 0, split
            )
        if to_bake:
            baked = {targets.still_there(*key): where for key, where in to_bake.items()}
            baking = bakes.to_images(genome, baked, bake_settings, settings.relief)
            remarks += yield from stage(baking, split, 1)
        groups: dict[tuple[Placement, Relief, bool], list[bpy.types.Object]] = {}
        for key, (where, is_live) in others.items():
            obj = targets.still_there(*key)
            groups.setdefault(
                (where.from_generated(obj), settings.relief or materials.relief_for(obj), is_live),
                [],
            ).append(obj)
    except BaseException:
        if textures:
            textures.discard()
        raise

    patterns, made = {}, []
    for (where, relief, is_live), wearers in groups.items():
        if is_live and where.projection not in patterns:
            patterns[where.projection] = pattern_groups.shader_group(
                name, genome, plans[where.projection], where.relief
            )
        if is_live:
            made.append(materials.from_group(genome, patterns[where.projection], where, relief))
        elif textures:
            made.append(materials.from_images(genome, textures, where, relief))
        for obj in wearers:
            if where.projection != "UV" and targets.owns_data(obj):
                obj.data.use_auto_texspace = False  # Or editing the mesh would rescale the pattern.
        slots.assign(wearers, made[-1])
    slots.name_and_seal(made, name, textures)
    return remarks
