"""Put a material on objects, and tidy up what it replaces."""

from collections import Counter
from collections.abc import Sequence

import bpy

from .. import compat, fingerprints
from ..meshes import stacks, targets
from . import images, shaders
from .texture_sets import TextureSet

KEEP_SHADING = "Keep Shading"


def assign_new(
    objects: Sequence[bpy.types.Object],
    material: bpy.types.Material,
    name: str,
    textures: TextureSet | None = None,
) -> None:
    assign(objects, material)
    name_and_seal([material], name, textures)


def assign(objects: Sequence[bpy.types.Object], material: bpy.types.Material) -> None:
    """Fill each object's active slot. No other object changes, even if it shares the mesh."""
    sharers = Counter(obj.data for obj in objects)
    for obj in objects:
        if not obj.material_slots:
            obj.data.materials.append(None)
        slot = obj.material_slots[obj.active_material_index]
        has_outsiders = sharers[obj.data] < obj.data.users - obj.data.use_fake_user
        # What Geometry Nodes make from nothing ignores the mesh's materials.
        has_nodes = bool(obj.modifiers) and any(
            each.type == "NODES" for each in stacks.shaping(obj)
        )
        if has_outsiders or has_nodes or not targets.owns_data(obj):
            slot.link = "OBJECT"
        if slot.material == material:
            continue
        old, slot.material = slot.material, material
        retire(old)
        count_relief_once(obj)


def name_and_seal(
    made: Sequence[bpy.types.Material], name: str, textures: TextureSet | None
) -> None:
    """Call it last, when whatever they replace has given up its name."""
    if textures:
        textures.rename(name)
    for material in made:
        material.name = name
        if pattern := material.node_tree.nodes.get(fingerprints.PATTERN_NODE):
            pattern.node_tree.name = name
            fingerprints.seal(pattern.node_tree)
        fingerprints.seal(material)


def count_relief_once(obj: bpy.types.Object) -> None:
    """Where the material shades the relief, the displacement leaves the normals alone."""
    modifier = obj.modifiers.get(targets.DISPLACEMENT)
    if modifier and modifier.type == "NODES" and modifier.node_group:
        compat.set_modifier_input(modifier, KEEP_SHADING, shaders.shows_relief(obj.active_material))


def retire(block: bpy.types.Material | bpy.types.NodeTree | None) -> None:
    """Once nothing uses it, remove it if it is Evoloom's own, and protect it if not."""
    if block is None or block.users:
        return
    if fingerprints.is_untouched(block):
        remove(block)
    elif block.is_editable:
        block.use_fake_user = True  # Blender drops unused data on saving.


def remove(block: bpy.types.Material | bpy.types.NodeTree) -> None:
    is_material = isinstance(block, bpy.types.Material)
    tree = block.node_tree if is_material else block
    groups = {node.node_tree for node in tree.nodes if node.type == "GROUP" and node.node_tree}
    own_images = {getattr(node, "image", None) for node in tree.nodes}
    own_images |= {
        node.inputs["Image"].default_value for node in tree.nodes if node.type == "IMAGE_TEXTURE"
    }
    (bpy.data.materials if is_material else bpy.data.node_groups).remove(block)
    for image in own_images:
        images.discard(image)
    for group in groups:
        if not group.users:
            remove(group)
