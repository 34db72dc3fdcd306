"""Displace meshes by a pattern: with a modifier, with a shape key, or in the shader."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import bpy
import numpy as np

from ...evo_core.catalog.output import Output
from ...evo_core.catalog.projections import DisplaceMethod, Projection, ReliefMethod
from ...evo_core.field.evaluator import evaluate
from ...evo_core.geometry.mesh import Mesh
from ...evo_core.jobs import Job
from ...evo_core.kinds.base import Genome
from ...evo_core.rendering import displacement
from ...evo_core.rendering.projection import project, surface_inputs
from ...evo_core.support.errors import InputError, blame
from ...evo_core.support.limits import MAX_FACES, width_and_height
from .. import compat, fingerprints
from ..materials import shaders, slots, texture_sets
from ..meshes import carriers, copies, mesh_data, placement, stacks, targets, worn
from ..meshes.layouts import Layout
from ..meshes.placement import Placement, Pose, Request
from ..meshes.targets import DISPLACEMENT
from ..nodes import compiler, pattern_groups
from . import applying, baking, displacement_nodes, placing
from .displacement_nodes import HeightSource

_SUBDIVISION = f"{DISPLACEMENT} Subdivision"
# For a pattern that has no relief of its own, in its widths.
_DEFAULT_RELIEF = 0.02
# In lengths of the object, which a cliff's own relief could turn inside out.
_MAX_DEFAULT_RELIEF = 0.08
# The modifier's input for each of the options that it has.
_INPUTS = {
    "strength": "Strength",
    "mid_level": "Mid-Level",
    "levels": "Subdivision",
    "vertex_group": "Vertex Group",
}
# A property of its group: the inputs that follow the pattern, as long as they keep these values.
_AUTOMATIC = "evoloom_automatic"


@dataclass(frozen=True)
class DisplaceOptions:
    method: DisplaceMethod = DisplaceMethod.MODIFIER
    projection: Projection = Projection.AUTO
    # None means the pattern's own relief; the mean height; and enough for a quarter million faces.
    strength: float | None = None
    mid_level: float | None = None
    levels: int | None = None
    vertex_group: str = ""
    # Of images, where they are needed.
    size: int = 2048
    live: bool = False
    # The fields that were not asked for, and so stay as an earlier displacement has them.
    unset: frozenset[str] = frozenset()

    def after_earlier(self, obj: bpy.types.Object) -> "DisplaceOptions":
        earlier = earlier_choices(obj, self.method)
        return replace(self, **{name: earlier[name] for name in self.unset & earlier.keys()})

    def strength_on(self, obj: bpy.types.Object, where: Placement) -> float:
        if self.strength is not None:
            return self.strength
        size = float(
            (np.ptp(mesh_data.positions(obj.data), axis=0) * mesh_data.scale_of(obj)).max()
        )
        return min(where.relief or _DEFAULT_RELIEF * where.width, _MAX_DEFAULT_RELIEF * size)


def earlier_choices(obj: bpy.types.Object, method: DisplaceMethod) -> dict[str, Any]:
    """The options that the artist has chosen for the object's present displacement."""
    if method == DisplaceMethod.SHAPE_KEY and (key := _own_shape_key(obj)):
        return {"vertex_group": key.vertex_group}
    if method == DisplaceMethod.SHADER and (
        modifier := _own_modifier(obj, _SUBDIVISION, "SUBSURF")
    ):
        return {"levels": modifier.levels}
    modifier = _own_modifier(obj, DISPLACEMENT, "NODES")
    if method != DisplaceMethod.MODIFIER or modifier is None or modifier.node_group is None:
        return {}
    automatic = modifier.node_group.get(_AUTOMATIC, {})
    values = {name: compat.modifier_input(modifier, label) for name, label in _INPUTS.items()}
    return {
        name: value
        for name, value in values.items()
        if value is not None
        and not (name in automatic and math.isclose(value, automatic[name], rel_tol=1e-6))
    }


def _own_modifier(obj: bpy.types.Object, name: str, sort: str) -> bpy.types.Modifier | None:
    modifier = obj.modifiers.get(name)
    return modifier if modifier and modifier.type == sort else None


def _shape_keys(obj: bpy.types.Object) -> list[bpy.types.ShapeKey]:
    keys = obj.data.shape_keys if targets.owns_data(obj) and obj.data.users == 1 else None
    return [each for each in keys.key_blocks if each.name.startswith(DISPLACEMENT)] if keys else []


def _own_shape_key(obj: bpy.types.Object) -> bpy.types.ShapeKey | None:
    """The last that Evoloom made, unless the artist has sculpted it since."""
    for key in _shape_keys(obj):
        if obj.data.get(DISPLACEMENT) == fingerprints.of_array(
            mesh_data.floats(key.points, "co", 3)
        ):
            return key
    return None


def displace(
    genome: Genome, objects: Sequence[bpy.types.Object], options: DisplaceOptions
) -> Job[list[str]]:
    """Returns remarks for the artist."""
    width_and_height(options.size)
    requests = baking.requests_for(genome, objects, options.projection, False, options.live)
    planned = []
    for obj, request in requests.items():
        with blame(obj.name):
            _check(obj, options)
        planned.append(placing.plan_relief(genome, obj, request))
    remarks = []
    for layout in planned:
        (obj,) = layout.objects()
        if options.method == DisplaceMethod.SHAPE_KEY:
            remarks += _shape_key(genome, obj, layout.where, options.after_earlier(obj))
        else:
            work = _modifier if options.method == DisplaceMethod.MODIFIER else _in_shader
            remarks += yield from work(genome, obj, layout, options.after_earlier(obj))
    return remarks


def _arrays(
    genome: Genome, obj: bpy.types.Object, mesh: bpy.types.Mesh, where: Placement, pose: Pose
) -> Mesh:
    laid = worn.lay(obj, mesh, None, genome, Request.repeating(where), pose)
    return mesh_data.arrays(obj, mesh, laid.vectors)


def _check(obj: bpy.types.Object, options: DisplaceOptions) -> None:
    if options.vertex_group and options.vertex_group not in obj.vertex_groups:
        raise InputError(f"it has no vertex group {options.vertex_group}")
    if options.vertex_group and options.method in (DisplaceMethod.SHADER, DisplaceMethod.BUMP):
        raise InputError("a shader cannot read a vertex group; use the modifier or a shape key")
    if options.method == DisplaceMethod.SHAPE_KEY and (
        not targets.owns_data(obj) or obj.data.users > 1
    ):
        raise InputError("its mesh is linked or shared; make it single-user, or use the modifier")
    if (
        options.method in (DisplaceMethod.MODIFIER, DisplaceMethod.SHADER)
        and (faces := targets.subdivided(obj, options.after_earlier(obj).levels)[1]) > MAX_FACES
    ):
        raise InputError(f"that would make {faces:,} faces; the limit is {MAX_FACES:,}")


def _survey(
    genome: Genome, obj: bpy.types.Object, where: Placement, options: DisplaceOptions
) -> tuple[float, float]:
    """The mid-level, and the surface's area in the pattern's widths."""
    later = targets.after_displacement(obj) if options.method == DisplaceMethod.MODIFIER else []
    (pose,) = copies.poses(genome, [obj])
    with blame(obj.name), stacks.stand_in(obj, without=later) as copy:
        mesh = _arrays(genome, obj, stacks.evaluated(copy), where, pose)
    mid_level = options.mid_level
    if mid_level is None:
        mid_level = displacement.mean_height(genome, where.projection, mesh)
    return mid_level, float(mesh.areas(mesh.vectors).sum())


def _modifier(
    genome: Genome, obj: bpy.types.Object, layout: Layout, options: DisplaceOptions
) -> Job[list[str]]:
    where = layout.where
    target, name = targets.ObjectRef.of(obj), f"{shaders.title(genome)} Displacement"
    levels, faces = targets.subdivided(obj, options.levels)
    mid_level, area = _survey(genome, obj, where, options)
    spacing = displacement.vertex_spacing(area, faces)
    plan = pattern_groups.height_plan(genome, where.projection, spacing)
    reason, uv_map = compiler.obstacle(plan), mesh_data.render_uv_map(obj)
    if reason is None:
        source = HeightSource(
            where, uv_map, group=pattern_groups.height_group(f"{name} Height", plan)
        )
    elif where.projection in (Projection.UV, Projection.SURFACE):
        size = min(max(round(2 / spacing), 64), options.size)
        textures = yield from texture_sets.make(genome, size, name, ["height"], [target])
        source = HeightSource(
            where,
            uv_map,
            image=next(iter(textures.images.values()), None),
            extension=textures.extension,
        )
    else:
        size = min(max(round(2 * math.sqrt(faces)), 256), options.size)
        packed = baking.BakeOptions(Output((size, size), preset="blender"))
        bake = baking.Bake(genome, obj, Request.repeating(where), packed, ["height"])
        (textures,) = yield from baking.run([bake], packed)
        source = HeightSource(
            Placement(), bake.uv_map.name, image=next(iter(textures.images.values()), None)
        )

    obj = target.find()
    values = {
        "strength": options.strength_on(obj, where),
        "mid_level": mid_level,
        "levels": levels,
        "vertex_group": options.vertex_group,
    }
    inputs = {_INPUTS[field]: value for field, value in values.items()}
    group = displacement_nodes.build(name, source, inputs)
    automatic = (field for field in ("strength", "mid_level") if getattr(options, field) is None)
    group[_AUTOMATIC] = {field: values[field] for field in automatic}
    placement.record(group, genome, source.where)
    _use_group(obj, group, layout if source.where.carrier else None)
    for label, value in inputs.items():
        compat.set_modifier_input(obj.modifiers[DISPLACEMENT], label, value)
    group.name = name  # The group that it replaced has given the name up.
    fingerprints.seal(group)
    remarks = [f"{obj.name} has about {faces:,} faces"]
    return [*remarks, f"it uses an image, because {reason}"] if reason else remarks


def _use_group(obj: bpy.types.Object, group: bpy.types.NodeTree, layout: Layout | None) -> None:
    """An earlier modifier keeps its place, its switches and its keyframes."""
    modifier = _own_modifier(obj, DISPLACEMENT, "NODES")
    _clear(obj, keep=modifier)
    if layout:
        layout.commit([obj])
    if modifier:
        earlier, modifier.node_group = modifier.node_group, group
        slots.retire(earlier)
        return
    obj.modifiers.new(DISPLACEMENT, "NODES").node_group = group
    # Before whatever deforms the mesh, so that the relief moves with it, but after any placement.
    moving = [at for at, each in enumerate(obj.modifiers) if each.type in stacks.DEFORMING]
    placed = [
        at + 1 for at, each in enumerate(obj.modifiers) if each.name.startswith(targets.PLACEMENT)
    ]
    last = len(obj.modifiers) - 1
    obj.modifiers.move(last, max([min(moving, default=last), *placed]))
    slots.count_relief_once(obj)


def _in_shader(
    genome: Genome, obj: bpy.types.Object, layout: Layout, options: DisplaceOptions
) -> Job[list[str]]:
    where = layout.where
    target, moves_vertices = targets.ObjectRef.of(obj), options.method == DisplaceMethod.SHADER
    levels, faces = targets.subdivided(obj, options.levels)
    relief = shaders.Relief(
        ReliefMethod.BOTH if moves_vertices else ReliefMethod.BUMP,
        options.strength_on(obj, where),
        _survey(genome, obj, where, options)[0],
    )
    is_live = options.live or where.projection.is_solid or where.projection == Projection.SLICE
    projection = Projection.AUTO if where.is_auto else where.projection
    applied = applying.ApplyOptions(
        options.size, is_live, projection, relief, where.projection == Projection.SHUFFLED
    )
    remarks = yield from applying.apply(genome, [obj], applied)
    obj = target.find()
    modifier = _own_modifier(obj, _SUBDIVISION, "SUBSURF") if moves_vertices else None
    _clear(obj, keep=modifier, keep_shader=True)
    if not moves_vertices:
        return remarks
    if modifier is None:
        modifier = obj.modifiers.new(_SUBDIVISION, "SUBSURF")
        modifier.subdivision_type = "SIMPLE"
        modifier.levels = modifier.render_levels = levels
    elif modifier.levels != levels:
        modifier.levels = modifier.render_levels = levels
    return [*remarks, f"{obj.name} has about {faces:,} faces"]


def _shape_key(
    genome: Genome, obj: bpy.types.Object, where: Placement, options: DisplaceOptions
) -> list[str]:
    data, scale = obj.data, mesh_data.scale_of(obj)
    positions, normals = (
        mesh_data.positions(data),
        mesh_data.floats(data.vertex_normals, "vector", 3),
    )
    edges = mesh_data.ints(data.attributes[".edge_verts"].data, "value", 2)
    some = edges[:: len(edges) // 10_000 + 1]
    spacing = float(
        np.linalg.norm((positions[some[:, 0]] - positions[some[:, 1]]) * scale, axis=1).mean()
    )
    height = project(genome, where.projection, spacing / where.width).height
    vertices = mesh_data.corner_vertices(data)
    vectors = worn.lay(
        obj, data, None, genome, Request.repeating(where), *copies.poses(genome, [obj])
    ).vectors
    # A vertex on a seam takes the mean of its sides.
    heights = evaluate([height], surface_inputs(vectors, normals[vertices]))[0]
    heights = displacement.averaged(heights, vertices, len(positions))
    moves = displacement.offsets(heights, positions, normals, edges, scale, options.mid_level)
    moved = positions + moves * np.float32(options.strength_on(obj, where))

    key = _own_shape_key(obj)
    _clear(obj, keep=key)
    if not data.shape_keys:
        obj.shape_key_add(name="Basis", from_mix=False)
    if key is None:
        key = obj.shape_key_add(name=DISPLACEMENT, from_mix=False)
        key.value = 1.0
    key.points.foreach_set("co", moved.ravel())
    key.vertex_group = options.vertex_group
    data[DISPLACEMENT] = fingerprints.of_array(moved)
    data.update()
    return _unlink_relief(obj, ("Normal", "Displacement"))


def _clear(obj: bpy.types.Object, keep: object = None, keep_shader: bool = False) -> None:
    """Take away Evoloom's earlier displacement, but keep whatever the artist edited."""
    for modifier in [each for each in obj.modifiers if each.name in (DISPLACEMENT, _SUBDIVISION)]:
        if modifier != keep:
            group = getattr(modifier, "node_group", None)
            obj.modifiers.remove(modifier)
            slots.retire(group)
    carriers.remove_modifier(obj, targets.RELIEF_PLACEMENT)
    if targets.owns_data(obj) and obj.data.users == 1:
        carriers.remove_stored(obj.data, targets.RELIEF_PLACEMENT)
    own = _own_shape_key(obj)
    for key in _shape_keys(obj):
        if key != own:
            key.mute = True
        elif key != keep:
            obj.shape_key_remove(key)
    if not keep_shader:
        _unlink_relief(obj, ("Displacement",))


def _unlink_relief(obj: bpy.types.Object, sockets: Sequence[str]) -> list[str]:
    """So that relief is not counted twice. An edited material is left alone."""
    material = obj.active_material
    if not shaders.shows_relief(material) or not any(
        link.to_socket.name in sockets for link in material.node_tree.links
    ):
        return []
    if not fingerprints.is_untouched(material):
        return [f"{material.name} still adds its own relief"]
    flat, name = material.copy(), material.name
    for link in [each for each in flat.node_tree.links if each.to_socket.name in sockets]:
        flat.node_tree.links.remove(link)
    slots.assign([obj], flat)
    flat.name = name
    fingerprints.seal(flat)
    return []
