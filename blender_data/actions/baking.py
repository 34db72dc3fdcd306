"""Bake a pattern onto objects' UVs or color attributes, and wire the result in."""

import hashlib
import tempfile
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...evo_core.catalog.output import Output
from ...evo_core.catalog.projections import Projection
from ...evo_core.field.evaluator import evaluate
from ...evo_core.formats import genome_file
from ...evo_core.jobs import Job, stage
from ...evo_core.kinds.base import Genome
from ...evo_core.kinds.registry import get_kind
from ...evo_core.rendering.baking import Baker, Unwrapped
from ...evo_core.rendering.projection import project, surface_inputs
from ...evo_core.support.errors import InputError, blame
from ...evo_core.support.stamps import signature_of
from ...evo_core.support.transaction import Transaction
from ...pipeline.files import exports
from .. import fingerprints, working_space
from ..materials import shaders, slots
from ..materials.texture_sets import MapFiles, TextureSet
from ..meshes import adjustments, copies, mesh_data, placement, stacks, targets, unwrapping, worn
from ..meshes.placement import Request
from . import bake_names, placing

_ATTRIBUTE = "Evoloom Color"


@dataclass(frozen=True)
class BakeOptions:
    output: Output
    # Pixels around each island. By default, one for every 128 of the size.
    padding: int | None = None
    # Where the files go. None packs them.
    folder: Path | None = None
    overwrite: bool = False
    threads: int | None = None
    # Files that must never be replaced.
    inputs: Collection[Path] = ()
    # Whether the files are linked by paths that start at the .blend file.
    is_relative: bool = False
    # The fields of each object's Adjustment that are to change.
    adjustment: Mapping[str, Any] = field(default_factory=dict)


class Bake:
    """One object's bake. All that it needs from Blender is read at the start."""

    def __init__(
        self,
        genome: Genome,
        obj: bpy.types.Object,
        request: Request,
        options: BakeOptions,
        map_names: Collection[str] = (),
    ) -> None:
        self.genome, self.options = genome, options
        self.name, self.target = obj.name, targets.ObjectRef.of(obj)
        self.owner = bake_names.owner(obj)
        self.map_names = map_names or get_kind(genome.kind).map_names(genome)
        heights_only = list(self.map_names) == ["height"]
        slot = None if heights_only else obj.active_material_index
        with blame(obj.name):
            mesh_data.require_faces(obj)
            (pose,) = copies.poses(genome, [obj])
            self.adjustment = pose.adjustment._replace(**options.adjustment)
            self.uv_map = unwrapping.for_baking(
                obj, request.projection, slot, one_tile=heights_only
            )
            later = targets.after_displacement(obj) if heights_only else []
            with stacks.stand_in(obj, without=later) as copy:
                self.uv_map.add_to(copy.data)
                # Blender finds tangents for triangles and quads alone.
                split = copy.modifiers.new("Split", "TRIANGULATE")
                split.min_vertices, split.ngon_method, split.keep_custom_normals = 5, "CLIP", True
                mesh = stacks.evaluated(copy)
                lay = worn.lay if self.adjustment == pose.adjustment else placement.lay
                where, vectors, *_ = lay(
                    obj, mesh, slot, genome, request, pose._replace(adjustment=self.adjustment)
                )
                self.where = where = where._replace(
                    carrier=worn.carrier(obj, genome, where.projection) if lay is worn.lay else ""
                )
                arrays, uvs = (
                    mesh_data.arrays(obj, mesh, vectors, slot),
                    mesh_data.uvs(mesh, self.uv_map.name),
                )
                mesh.calc_tangents(uvmap=self.uv_map.name)
                tangents = [
                    mesh_data.floats(mesh.loops, "tangent", 3),
                    mesh_data.floats(mesh.loops, "bitangent_sign", 1),
                ]
            surface = Unwrapped(arrays, uvs, np.hstack(tangents))
            self.baker = Baker(genome, where.projection, surface, options.output.size, where.relief)
        shape = hashlib.sha256(
            arrays.vectors.tobytes() + uvs.tobytes() + arrays.triangles.tobytes()
        ).hexdigest()
        self.signature = signature_of(
            "bake",
            genome_file.dumps(genome),
            asdict(options.output),
            options.padding,
            where.projection,
            where.relief,
            shape,
        )

    def files_in(self, folder: Path, name: str) -> MapFiles:
        return MapFiles(self.options.output, self.map_names, folder, name, list(self.baker.tiles))

    def write(self, files: MapFiles, transaction: Transaction) -> Job[None]:
        options = self.options
        padding = (
            max(max(options.output.size) // 128, 4) if options.padding is None else options.padding
        )
        strips = partial(self.baker.strips, padding=padding, threads=options.threads)
        notes = exports.notes(self.genome) | {bake_names.OWNER_KEY: self.owner}
        return files.write(strips, notes, options.threads, transaction)


def run(bakes: Sequence[Bake], options: BakeOptions) -> Job[list[TextureSet]]:
    """Nothing reaches the folder or Blender's data until every bake is complete."""
    if options.folder:
        sets = _files_in(options.folder, bakes, options)
        return (yield from _write_and_load(bakes, sets, options))
    with tempfile.TemporaryDirectory() as scratch:
        sets = [
            bake.files_in(Path(scratch, str(number)), bake_names.plain_name(bake.target.find()))
            for number, bake in enumerate(bakes)
        ]
        return (yield from _write_and_load(bakes, sets, options))


def _files_in(folder: Path, bakes: Sequence[Bake], options: BakeOptions) -> list[MapFiles]:
    objects = [bake.target.find() for bake in bakes]
    sets: list[MapFiles] = []

    def files_of(bake: Bake, obj: bpy.types.Object) -> MapFiles:
        taken = [files.name for files in sets]
        name = bake_names.choose(
            obj, lambda name: bake.files_in(folder, name).paths(), taken, objects
        )
        return bake.files_in(folder, name)

    for bake, obj in zip(bakes, objects, strict=True):
        sets.append(files_of(bake, obj))
        Transaction(bake.signature, options.overwrite, options.inputs).claim(sets[-1].paths())
    return sets


def _write_and_load(
    bakes: Sequence[Bake], sets: Sequence[MapFiles], options: BakeOptions
) -> Job[list[TextureSet]]:
    with Transaction(overwrite=options.overwrite) as transaction:
        for at, (bake, files) in enumerate(zip(bakes, sets, strict=True)):
            transaction.signature = bake.signature if options.folder else ""
            yield from stage(bake.write(files, transaction), at / len(bakes), (at + 1) / len(bakes))
        objects = [bake.target.find() for bake in bakes]
    for bake, obj in zip(bakes, objects, strict=True):
        bake.uv_map.add_to(obj.data)
    return [files.load("EXTEND", not options.folder, options.is_relative) for files in sets]


def to_images(
    genome: Genome,
    requests: Mapping[bpy.types.Object, Request],
    options: BakeOptions,
    relief: shaders.Relief | None = None,
) -> Job[list[str]]:
    """Bake each object's active slot, and give that slot a material that shows the maps."""
    names = shaders.maps_needed(genome, relief)
    bakes = [Bake(genome, obj, request, options, names) for obj, request in requests.items()]
    sets = yield from run(bakes, options)
    users = placing.users_of_data()
    for bake, textures in zip(bakes, sets, strict=True):
        obj = bake.target.find()
        material = shaders.from_images(
            genome, textures, bake.where, relief or shaders.relief_for(obj), bake.uv_map.name
        )
        slots.assign_new([obj], material, f"{bake.name} {shaders.title(genome)}", textures)
        adjustments.keep(obj, bake.adjustment)
        placing.tidy(obj, users)
    unwrapped = [bake.name for bake in bakes if bake.uv_map.new is not None]
    return [f"{', '.join(unwrapped)} got a new UV map"] if unwrapped else []


def to_color_attribute(genome: Genome, requests: Mapping[bpy.types.Object, Request]) -> None:
    """The base color at each face corner. It is only as fine as the mesh."""
    colors, places = {}, {}
    for (obj, request), pose in zip(
        requests.items(), copies.poses(genome, [*requests]), strict=True
    ):
        with blame(obj.name):
            mesh_data.require_faces(obj)
            if not targets.owns_data(obj):
                raise InputError("its mesh is linked; make that local first")
            where, vectors, *_ = worn.lay(
                obj, obj.data, obj.active_material_index, genome, request, pose
            )
            places[obj] = where._replace(carrier=worn.carrier(obj, genome, where.projection))
            mesh = mesh_data.arrays(obj, obj.data, vectors, obj.active_material_index)
        spacing = (float(mesh.areas(mesh.vectors).mean()) * 2) ** 0.5
        channels = project(genome, where.projection, spacing)
        corners = np.unique(mesh.triangles)
        colors[obj] = np.ones((len(mesh.vectors), 4), np.float32)
        inputs = surface_inputs(mesh.vectors[corners], mesh.normals[corners])
        colors[obj][corners, :3] = (
            evaluate(channels.color, inputs).T @ working_space.matrix_from_rec709()
        )
    for obj, values in colors.items():
        data, name = obj.data, f"{_ATTRIBUTE} {obj.active_material_index + 1}"
        old = data.color_attributes.get(name)
        if (
            old
            and old.data_type == "FLOAT_COLOR"
            and data.users == 1
            and data.get(name) == fingerprints.of_array(mesh_data.floats(old.data, "color", 4))
        ):
            data.color_attributes.remove(old)
        attribute = data.color_attributes.new(name, "FLOAT_COLOR", "CORNER")
        attribute.data.foreach_set("color", values.ravel())
        name = attribute.name
        data[name] = fingerprints.of_array(values)
        material = shaders.from_color_attribute(genome, name, places[obj])
        slots.assign_new([obj], material, f"{obj.name} {shaders.title(genome)}")


def requests_for(
    genome: Genome,
    objects: Collection[bpy.types.Object],
    projection: Projection,
    is_baked: bool = True,
    is_live: bool = False,
) -> dict[bpy.types.Object, Request]:
    for obj in objects:
        with blame(obj.name):
            mesh_data.require_faces(obj)
            if not targets.can_take_material(obj):
                raise InputError("it is linked from another file; make it local first")
    return {
        obj: worn.request_for(
            obj, genome, projection, is_baked=is_baked, is_live=is_live, may_bake=not is_live
        )
        for obj in objects
    }
