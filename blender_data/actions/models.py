"""A flower, shirt or ship as a Blender object with its materials, or as a GLB file."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import bpy

from ...evo_core.catalog.output import Detail, Output
from ...evo_core.formats import genome_file
from ...evo_core.geometry.model import Model, SlotMaterial
from ...evo_core.jobs import Job, stage
from ...evo_core.kinds.base import Genome
from ...evo_core.kinds.model_kind import get_model_kind
from ...evo_core.rendering.baking import FIRST_TILE
from ...evo_core.support.transaction import Transaction
from .. import fingerprints, working_space
from ..materials import shaders, slots
from ..materials.texture_sets import TextureSet, Written
from ..meshes import mesh_data, targets
from ..meshes.placement import Placement
from . import gltf

_UV_MAP = "UVMap"


class Workshop(tempfile.TemporaryDirectory[str]):
    """Holds textures until their objects are made."""

    def prepare(
        self,
        genome: Genome,
        detail: Detail,
        size: int,
        threads: int | None = None,
        for_gltf: bool = False,
    ) -> Job[Callable[[], bpy.types.Object]]:
        """Changes nothing in Blender. What it returns makes the object, in no scene yet."""
        kind, output = get_model_kind(genome.kind), Output((size, size), preset="gltf")
        model = kind.model(genome, detail)
        if not for_gltf:  # That is in Rec.709, and its exporter writes colors as it finds them.
            model = replace(model, materials=tuple(map(_in_working_space, model.materials)))
        yield 0.1
        files = Written(
            output, kind.model_map_names, Path(self.name), shaders.title(genome), [FIRST_TILE]
        )
        maps = files.write(
            lambda _: kind.model_maps(genome, model, output.size, threads), {}, threads
        )
        yield from stage(maps, 0.1, 1)

        def make() -> bpy.types.Object:
            obj = _object(genome, model, files.load("EXTEND", pack=True))
            if not for_gltf:  # Fingerprints would go into the file, and differ between machines.
                for material in obj.data.materials:
                    fingerprints.seal(material)
            return obj

        return make


def make(
    genome: Genome, detail: Detail, size: int, threads: int | None = None, for_gltf: bool = False
) -> Job[bpy.types.Object]:
    with (workshop := Workshop()):
        return (yield from workshop.prepare(genome, detail, size, threads, for_gltf))()


def _in_working_space(finish: SlotMaterial) -> SlotMaterial:
    return finish._replace(color=working_space.from_rec709(finish.color))


def _object(genome: Genome, model: Model, textures: TextureSet) -> bpy.types.Object:
    name = shaders.title(genome)
    textures.rename(name)
    obj = bpy.data.objects.new(name, _mesh(model, name))
    obj[targets.GENOME_PROPERTY] = genome_file.dumps(genome)
    for finish in model.materials:
        material = _material(genome, finish, textures)
        material.name = f"{name} {finish.name}" if len(model.materials) > 1 else name
        material.use_backface_culling = get_model_kind(genome.kind).is_closed
        obj.data.materials.append(material)
    return obj


def _mesh(model: Model, name: str) -> bpy.types.Mesh:
    mesh = bpy.data.meshes.new(name)
    mesh.vertices.add(len(model.points))
    mesh.loops.add(len(model.corners))
    mesh.polygons.add(len(model.sizes))
    mesh.vertices.foreach_set("co", model.points.ravel())
    mesh.loops.foreach_set("vertex_index", model.corners)
    mesh.polygons.foreach_set("loop_start", model.starts)
    mesh.polygons.foreach_set("material_index", model.slots)
    mesh.uv_layers.new(name=_UV_MAP, do_init=False).uv.foreach_set("vector", model.uvs.ravel())
    mesh.update(calc_edges=True)
    mesh.shade_smooth()
    mesh.normals_split_custom_set(model.normals.tolist())
    return mesh


def _material(genome: Genome, finish: SlotMaterial, textures: TextureSet) -> bpy.types.Material:
    if finish.textured:
        return shaders.from_images(genome, textures, Placement(), shaders.Relief(), _UV_MAP)
    return shaders.from_finish(finish)


def add_to_scene(obj: bpy.types.Object) -> None:
    """At its real size in the scene's units."""
    obj.scale = [1 / bpy.context.scene.unit_settings.scale_length] * 3
    mesh_data.put_at_cursor(obj)


@contextmanager
def temporarily(obj: bpy.types.Object) -> Iterator[bpy.types.Object]:
    mesh = obj.data
    used = list(mesh.materials)
    try:
        yield obj
    finally:
        bpy.data.batch_remove([obj, mesh])
        for material in used:
            slots.remove(material)


def export(
    genome: Genome,
    path: Path,
    detail: Detail,
    size: int,
    transaction: Transaction,
    threads: int | None = None,
) -> Job[None]:
    """The open file is left as it was."""
    with temporarily((yield from make(genome, detail, size, threads, for_gltf=True))) as obj:
        gltf.write([obj], path, transaction)
