"""Build an ordinary material from a genome's maps, and apply it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import bpy

from ..evo_core import rendering
from ..evo_core.errors import InputError
from ..evo_core.formats import genome_file
from ..evo_core.jobs import Job, stage
from ..evo_core.kinds import KINDS
from ..evo_core.kinds.base import Genome
from . import compat, exports, fingerprints, images, slots, targets
from .image_files import ImageFile


def title(genome: Genome) -> str:
    return f"Evoloom {KINDS[genome.kind].label} {genome_file.digest(genome_file.dumps(genome))[:6]}"


def apply(genome: Genome, objects: Sequence[bpy.types.Object], size: int) -> Job[int]:
    """Returns how many objects got the material."""
    # Objects may be deleted, or undone, between steps.
    wanted = {obj.session_uid for obj in objects}
    name = title(genome)
    maps = yield from stage(rendering.maps_job(genome, size), 0, 0.6)
    files = {
        key: ImageFile(Path(f"{name} {key}.png"), pixels, notes=exports.notes(genome))
        for key, pixels in maps.items()
    }
    textures = yield from stage(images.packed(files), 0.6, 1)

    objects = [obj for obj in bpy.data.objects if obj.session_uid in wanted]
    if not objects:
        for image in textures.values():
            images.discard(image)
        raise InputError("the selected objects are gone")
    made = {}
    for by_uvs in {_has_uvs(obj) for obj in objects}:
        made[by_uvs] = material = _build(textures, by_uvs)
        material[targets.GENOME_PROPERTY] = genome_file.dumps(genome)
        material.diffuse_color = (*maps["basecolor"][::8, ::8].mean(axis=(0, 1)) ** 2.2, 1.0)
        slots.assign([obj for obj in objects if _has_uvs(obj) == by_uvs], material)
    # Named last, when whatever they replace has given up its name.
    for key, image in textures.items():
        image.name = files[key].path.stem
        fingerprints.seal(image)
    for by_uvs, material in made.items():
        material.name = name if by_uvs else f"{name} Box"
        fingerprints.seal(material)
    return len(objects)


def _has_uvs(obj: bpy.types.Object) -> bool:
    return obj.type == "MESH" and bool(obj.data.uv_layers)


def _build(textures: Mapping[str, bpy.types.Image], by_uvs: bool) -> bpy.types.Material:
    material = compat.new_material("Evoloom")
    tree = material.node_tree

    def add(idname: str, x: float, y: float) -> bpy.types.Node:
        node = tree.nodes.new(idname)
        node.location, node.select = (x, y), False
        return node

    coordinates, mapping = add("ShaderNodeTexCoord", -900, 0), add("ShaderNodeMapping", -700, 0)
    texture = add("ShaderNodeTexImage", -450, 0)
    shader, output = (
        add("ShaderNodeBsdfPrincipled", -100, 0),
        add("ShaderNodeOutputMaterial", 220, 0),
    )
    texture.image = textures["basecolor"]
    texture.extension = "MIRROR"  # The picture does not tile; mirrored, it has no seams.
    if not by_uvs:
        texture.projection, texture.projection_blend = "BOX", 0.2
    tree.links.new(coordinates.outputs["UV" if by_uvs else "Generated"], mapping.inputs["Vector"])
    tree.links.new(mapping.outputs["Vector"], texture.inputs["Vector"])
    tree.links.new(texture.outputs["Color"], shader.inputs["Base Color"])
    tree.links.new(shader.outputs["BSDF"], output.inputs["Surface"])
    tree.nodes.active = texture  # Solid view shows the active image.
    return material
