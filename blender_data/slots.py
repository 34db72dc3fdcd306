"""Put a material on objects, and tidy up what it replaces."""

from collections.abc import Iterable

import bpy

from . import fingerprints, images, targets


def assign(objects: Iterable[bpy.types.Object], material: bpy.types.Material) -> None:
    """Fill each object's active slot. No other object changes, even if it shares the mesh."""
    objects = list(objects)
    for obj in objects:
        if not obj.material_slots:
            obj.data.materials.append(None)
        slot = obj.material_slots[obj.active_material_index]
        sharers = sum(other.data == obj.data for other in objects) if obj.data.users > 1 else 1
        if sharers < obj.data.users - obj.data.use_fake_user or not targets.owns_data(obj):
            slot.link = "OBJECT"
        old, slot.material = slot.material, material
        retire(old)


def retire(material: bpy.types.Material | None) -> None:
    """Once nothing uses a material, remove it if it is Evoloom's own, and protect it if not."""
    if material is None or material.users:
        return
    if not fingerprints.is_untouched(material):
        if material.is_editable:
            material.use_fake_user = True  # Or Blender would drop the artist's work on saving.
        return
    own_images = {getattr(node, "image", None) for node in material.node_tree.nodes}
    bpy.data.materials.remove(material)
    for image in own_images:
        images.discard(image)
