"""Build an ordinary Principled material from a genome's maps, and apply it."""

from collections.abc import Sequence

import bpy

from ..evo_core.errors import InputError
from ..evo_core.formats import genome_file
from ..evo_core.jobs import Job
from ..evo_core.kinds import KINDS, get_kind
from ..evo_core.kinds.base import Genome
from ..evo_core.pbr import GLOW_STRENGTH
from . import compat, fingerprints, nodes, placement, slots, targets, texture_sets
from .placement import Placement
from .texture_sets import TextureSet

_SOCKETS = {
    "basecolor": "Base Color",
    "metallic": "Metallic",
    "roughness": "Roughness",
    "emission": "Emission Color",
}
# The name by which Blender's glTF exporter finds ambient occlusion.
_OCCLUSION_GROUP = "glTF Material Output"


def title(genome: Genome) -> str:
    return f"Evoloom {KINDS[genome.kind].label} {genome_file.digest(genome_file.dumps(genome))[:6]}"


def apply(genome: Genome, objects: Sequence[bpy.types.Object], size: int) -> Job[int]:
    """Returns how many objects got the material."""
    # Objects may be deleted, or undone, between steps.
    wanted, name = {obj.session_uid for obj in objects}, title(genome)
    textures = yield from texture_sets.make(genome, size, name)
    groups: dict[Placement, list[bpy.types.Object]] = {}
    for obj in bpy.data.objects:
        if obj.session_uid in wanted:
            groups.setdefault(place(genome, obj), []).append(obj)
    if not groups:
        textures.discard()
        raise InputError("the selected objects are gone")
    made = [build(genome, textures, where) for where in groups]
    for material, group in zip(made, groups.values(), strict=True):
        slots.assign(group, material)
    # Named last, when whatever they replace has given up its name.
    textures.rename(name)
    for material in made:
        material.name = name
        fingerprints.seal(material)
    return sum(map(len, groups.values()))


def place(genome: Genome, obj: bpy.types.Object) -> Placement:
    return placement.on(obj, get_kind(genome.kind).physical_size(genome)[0])


def build(genome: Genome, textures: TextureSet, where: Placement) -> bpy.types.Material:
    material = compat.new_material("Evoloom")
    material[targets.GENOME_PROPERTY] = genome_file.dumps(genome)
    material.diffuse_color = (*textures.means["basecolor"], 1.0)
    (material.roughness,), (material.metallic,) = (
        textures.means["roughness"],
        textures.means["metallic"],
    )
    tree, by_uvs = material.node_tree, where.coordinates == "UV"

    coordinates = nodes.add(tree, "ShaderNodeTexCoord", (-1250, 0)).outputs[where.coordinates]
    mapping = nodes.add(
        tree, "ShaderNodeMapping", (-1050, 0), {"Vector": coordinates, "Scale": where.scale}
    )
    shader = nodes.add(
        tree,
        "ShaderNodeBsdfPrincipled",
        (-100, 0),
        {"Roughness": material.roughness, "Metallic": material.metallic},
    )
    nodes.add(tree, "ShaderNodeOutputMaterial", (220, 0), {"Surface": shader.outputs[0]})
    relief = get_kind(genome.kind).physical_size(genome)[1] * where.width

    order = [name for name in (*_SOCKETS, "normal", "height", "ao") if name in textures.images]
    for row, name in enumerate(order):
        image = nodes.add(
            tree,
            "ShaderNodeTexImage",
            (-750, -300 * row),
            {"Vector": mapping.outputs[0]},
            image=textures.images[name],
            name=name,
            projection="FLAT" if by_uvs else "BOX",
            projection_blend=0.2,
            extension="REPEAT" if textures.repeats else "MIRROR",
        )
        color, beside = image.outputs["Color"], (-400, -300 * row)
        if name in _SOCKETS:
            tree.links.new(color, shader.inputs[_SOCKETS[name]])
        if name == "emission":
            shader.inputs["Emission Strength"].default_value = GLOW_STRENGTH
        elif name == "normal" and by_uvs:
            normal = nodes.add(tree, "ShaderNodeNormalMap", beside, {"Color": color})
            tree.links.new(normal.outputs[0], shader.inputs["Normal"])
        elif name == "height" and by_uvs:
            # Ready, but not linked: the normal map already shows this relief.
            nodes.add(
                tree,
                "ShaderNodeDisplacement",
                beside,
                {"Height": color, "Scale": relief},
                space="WORLD",
            )
        elif name == "height":
            # A box projection has no tangents for a normal map.
            bump = nodes.add(tree, "ShaderNodeBump", beside, {"Height": color, "Distance": relief})
            tree.links.new(bump.outputs[0], shader.inputs["Normal"])
        elif name == "ao":
            nodes.add(
                tree, "ShaderNodeGroup", beside, {"Occlusion": color}, node_tree=_occlusion_group()
            )
    tree.nodes.active = tree.nodes["basecolor"]  # Solid view shows the active image.
    return material


def _occlusion_group() -> bpy.types.NodeTree:
    """Cycles finds occlusion for itself, so the map is wired for export alone."""
    for group in bpy.data.node_groups:
        if group.name.startswith(_OCCLUSION_GROUP) and "Occlusion" in group.interface.items_tree:
            return group
    group = bpy.data.node_groups.new(_OCCLUSION_GROUP, "ShaderNodeTree")
    group.interface.new_socket("Occlusion", socket_type="NodeSocketFloat")
    return group
