"""A flower, shirt or ship as a Blender object with its materials, or as a GLB file."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import bpy

from ..evo_core.formats import genome_file
from ..evo_core.geometry.baking import FIRST_TILE
from ..evo_core.geometry.model import Detail, Finish, Model
from ..evo_core.jobs import Job, stage
from ..evo_core.kinds.base import Genome
from ..evo_core.kinds.models import get_model_kind
from . import fingerprints, gltf, materials, meshes, slots, targets
from .exports import Output
from .placement import Placement
from .texture_sets import TextureSet, Written

_UV_MAP = "UVMap"


class Workshop(tempfile.TemporaryDirectory[str]):
    """Holds textures until their objects are made."""

    def prepare(
        self, genome: Genome, detail: Detail, size: int, threads: int | None = None
    ) -> Job[Callable[[], bpy.types.Object]]:
        """Changes nothing in Blender. What it returns makes the object, in no scene yet."""
        kind, output = get_model_kind(genome.kind), Output((size, size), preset="gltf")
        model = kind.model(genome, detail)
        yield 0.1
        files = Written(
            output, kind.model_map_names, Path(self.name), materials.title(genome), [FIRST_TILE]
        )
        maps = files.write(
            lambda _: kind.model_maps(genome, model, output.size, threads), {}, threads
        )
        yield from stage(maps, 0.1, 1)
        return lambda: _object(genome, model, files.load("EXTEND", pack=True))


def make(
    genome: Genome, detail: Detail, size: int, threads: int | None = None
) -> Job[bpy.types.Object]:
    with (workshop := Workshop()):
        return (yield from workshop.prepare(genome, detail, size, threads))()


def _object(genome: Genome, model: Model, textures: TextureSet) -> bpy.types.Object:
    name = materials.title(genome)
    textures.rename(name)
    obj = bpy.data.objects.new(name, _mesh(model, name))
    obj[targets.GENOME_PROPERTY] = genome_file.dumps(genome)
    for finish in model.finishes:
        material = _material(genome, finish, textures)
        material.name = f"{name} {finish.name}" if len(model.finishes) > 1 else name
        material.use_backface_culling = get_model_kind(genome.kind).is_closed
        fingerprints.seal(material, is_fresh=True)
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


def _material(genome: Genome, finish: Finish, textures: TextureSet) -> bpy.types.Material:
    if finish.textured:
        return materials.from_images(genome, textures, Placement(), materials.Relief(), _UV_MAP)
    return materials.from_finish(finish)


def add_to_scene(obj: bpy.types.Object) -> None:
    """At its real size in the scene's units."""
    obj.scale = [1 / bpy.context.scene.unit_settings.scale_length] * 3
    meshes.put_at_cursor(obj)


@contextmanager
def temporarily(obj: bpy.types.Object) -> Iterator[bpy.types.Object]:
    mesh = obj.data
    used = list(mesh.materials)
    try:
        yield obj
    finally:
        bpy.data.batch_remove([obj, mesh])
        for material in used:
            slots.retire(material)


def export(
    genome: Genome, path: Path, detail: Detail, size: int, job: str = "", threads: int | None = None
) -> Job[None]:
    """The open file is left as it was."""
    with temporarily((yield from make(genome, detail, size, threads))) as obj:
        gltf.write([obj], path, job)
