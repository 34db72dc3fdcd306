"""The rotation, offset and fit that each of an object's material slots keeps."""

import bpy

from ...evo_core.catalog.projections import Adjustment

_PROPERTY = "evoloom_adjustments"


def of(obj: bpy.types.Object, slot: int | None = None) -> Adjustment:
    """By default, the active slot's."""
    stored = obj.get(_PROPERTY, {}).get(_key(obj, slot))
    if stored is None:
        return Adjustment()
    rotation, across, up, fit = stored
    return Adjustment(rotation, (across, up), bool(fit))


def keep(obj: bpy.types.Object, adjustment: Adjustment, slot: int | None = None) -> None:
    if adjustment != of(obj, slot):
        numbers = [adjustment.rotation, *adjustment.offset, adjustment.fit]
        obj[_PROPERTY] = {**obj.get(_PROPERTY, {}), _key(obj, slot): [*map(float, numbers)]}


def _key(obj: bpy.types.Object, slot: int | None) -> str:
    return str(obj.active_material_index if slot is None else slot)
