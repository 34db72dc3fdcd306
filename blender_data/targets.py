"""Quick questions about objects, for polls."""

import bpy

GENOME_PROPERTY = "evoloom_genome"
_SURFACE_TYPES = {"MESH", "CURVE", "SURFACE", "FONT", "META"}


def can_take_material(obj: bpy.types.Object) -> bool:
    if obj.type not in _SURFACE_TYPES or not obj.is_editable:
        return False
    return bool(obj.material_slots) or owns_data(obj)


def owns_data(obj: bpy.types.Object) -> bool:
    return bool(obj.data.is_editable and not obj.data.override_library)


def stored_genome(obj: bpy.types.Object | None) -> str | None:
    """The genome of the object's active material, or else of its first that has one."""
    if obj is None:
        return None
    for material in (obj.active_material, *(slot.material for slot in obj.material_slots)):
        if material and GENOME_PROPERTY in material:
            return str(material[GENOME_PROPERTY])
    return None
