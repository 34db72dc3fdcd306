"""Name a bake's files, so that no slot, object or .blend file takes another's."""

import json
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

import bpy

from ...evo_core.catalog.presets import safe_name
from ...evo_core.formats import genome_file
from ...evo_core.support import png_text
from ...evo_core.support.errors import InputError
from ..fingerprints import linked_files

OWNER_KEY = "evoloom_owner"


def plain_name(obj: bpy.types.Object) -> str:
    slot = obj.active_material_index
    return safe_name(obj.name) + (f"_slot{slot + 1}" if slot else "")


def owner(obj: bpy.types.Object, blend_file: str | None = None) -> str:
    """Stands for the object's active slot in a .blend file, by default the open one."""
    name = Path(bpy.data.filepath if blend_file is None else blend_file).name
    return genome_file.digest(json.dumps([name, obj.name, obj.active_material_index]))


def choose(
    obj: bpy.types.Object,
    paths_for: Callable[[str], Collection[Path]],
    taken: Collection[str],
    baked_too: Collection[bpy.types.Object],
) -> str:
    """The first name that is not `taken`, in any letter case, and whose files are no other's."""
    shown_here = _files_of({obj.active_material})
    shown_elsewhere = _files_of(
        {
            slot.material
            for other in bpy.data.objects
            for index, slot in enumerate(other.material_slots)
            if other not in baked_too or index != other.active_material_index
        }
    )

    def is_anothers(path: Path) -> bool:
        # It may have been baked before the file was first saved.
        mine = {None, owner(obj), owner(obj, "") if path in shown_here else None}
        return path.exists() and (path in shown_elsewhere or _owner_of(path) not in mine)

    lowered = {name.lower() for name in taken}
    return next(
        name
        for name in _candidates(plain_name(obj))
        if name.lower() not in lowered
        and not any(is_anothers(path.resolve()) for path in paths_for(name))
    )


def _candidates(name: str) -> Iterator[str]:
    yield name
    if bpy.data.filepath:
        name = safe_name(f"{Path(bpy.data.filepath).stem}_{name}")
        yield name
    yield from (f"{name}_{number}" for number in count(2))


def _owner_of(path: Path) -> str | None:
    with suppress(OSError, InputError):
        if text := png_text.read_text(path, OWNER_KEY):
            return text.decode("latin-1")
    return None


def _files_of(materials: Collection[bpy.types.Material | None]) -> set[Path]:
    trees = (material.node_tree for material in materials if material and material.node_tree)
    used = {node.image for tree in trees for node in tree.nodes if node.type == "TEX_IMAGE"}
    return {path.resolve() for image in used if image for path in linked_files(image)}
