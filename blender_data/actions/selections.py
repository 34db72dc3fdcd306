"""Work on each object of a selection, and skip by name those that cannot be done."""

from collections.abc import Callable, Iterable
from typing import TypeVar

import bpy

from ...evo_core.support.errors import InputError, blame
from ..meshes import mesh_data, targets

Result = TypeVar("Result")


def each_usable(
    objects: Iterable[bpy.types.Object], prepare: Callable[[bpy.types.Object], Result]
) -> tuple[list[Result], list[str]]:
    """Gives what could be prepared, and remarks on the rest. If none could, that is an error."""
    prepared, problems = [], []
    for obj in objects:
        try:
            with blame(obj.name):
                mesh_data.require_faces(obj)
                if not targets.can_take_material(obj):
                    raise InputError("it is linked from another file; make it local first")
                prepared.append(prepare(obj))
        except InputError as error:
            problems.append(str(error))
    if not prepared:
        raise InputError(problems[0] if problems else "no mesh is selected")
    return prepared, [f"skipped {each}" for each in problems]
