"""Quick questions about objects, for polls and dialogs."""

from typing import NamedTuple

import bpy

from ...evo_core.support.errors import InputError

DISPLACEMENT = "Evoloom Displacement"
GENOME_PROPERTY = "evoloom_genome"
PROJECTION_PROPERTY = "evoloom_projection"
_ENOUGH_FACES = 250_000
_SURFACE_TYPES = {"MESH", "CURVE", "SURFACE", "FONT", "META"}


def selected(context: bpy.types.Context) -> list[bpy.types.Object]:
    """Right after a script removes an object, the view layer still lists it, as None."""
    return [obj for obj in context.view_layer.objects.selected if obj]


def can_take_material(obj: bpy.types.Object) -> bool:
    if obj.type not in _SURFACE_TYPES or not obj.is_editable:
        return False
    return bool(obj.material_slots) or owns_data(obj)


def owns_data(obj: bpy.types.Object) -> bool:
    return bool(obj.data.is_editable and not obj.data.override_library)


def still_there(session_uid: int, name: str) -> bpy.types.Object:
    """An object may be deleted, or undone, between a job's steps."""
    named = bpy.data.objects.get(name)
    for obj in [named] if named and named.session_uid == session_uid else bpy.data.objects:
        if obj.session_uid == session_uid:
            return obj
    raise InputError(f"{name} is gone")


class ObjectRef(NamedTuple):
    """Finds an object again in a later step of a job, provided that its mesh is unchanged."""

    session_uid: int
    name: str
    corners: int

    @classmethod
    def of(cls, obj: bpy.types.Object) -> "ObjectRef":
        return cls(obj.session_uid, obj.name, len(getattr(obj.data, "loops", ())))

    def find(self) -> bpy.types.Object:
        obj = still_there(self.session_uid, self.name)
        if ObjectRef.of(obj).corners != self.corners:
            raise InputError(f"{obj.name} was edited meanwhile; try again")
        return obj


def after_displacement(obj: bpy.types.Object) -> list[bpy.types.Modifier]:
    """The modifiers that come after Evoloom's, and so have no bearing on it."""
    place = obj.modifiers.find(DISPLACEMENT)
    return list(obj.modifiers[place + 1 :]) if place >= 0 else []


def subdivided(obj: bpy.types.Object, levels: int | None) -> tuple[int, int]:
    """The levels, chosen if None, and about how many faces they make of a mesh."""
    # The first level makes a quad of each corner.
    quads = len(obj.data.loops) / 4
    later = after_displacement(obj)
    for modifier in obj.modifiers:
        if (
            modifier not in later
            and modifier.show_viewport
            and not modifier.name.startswith("Evoloom")
        ):
            if modifier.type in ("SUBSURF", "MULTIRES"):
                quads *= 4**modifier.levels
            elif modifier.type == "MIRROR":
                quads *= 2 ** sum(modifier.use_axis)
            elif modifier.type in ("ARRAY", "SOLIDIFY"):
                quads *= getattr(modifier, "count", 2)
    if levels is None:
        levels = next((each for each in range(11) if quads * 4**each > _ENOUGH_FACES / 2), 11)
    return levels, round(quads * 4**levels)


def stored_genome(obj: bpy.types.Object | None) -> str | None:
    """The genome of the object's active material, or else of its first that has one, or its own."""
    if obj is None:
        return None
    for material in (obj.active_material, *(slot.material for slot in obj.material_slots)):
        if material and GENOME_PROPERTY in material:
            return str(material[GENOME_PROPERTY])
    return str(obj[GENOME_PROPERTY]) if GENOME_PROPERTY in obj else None
