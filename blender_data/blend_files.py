"""Open and save .blend files for the command line."""

import sys
from pathlib import Path

import bpy

from ..evo_core.support.errors import InputError, blame
from ..evo_core.support.files import check_name, prepare_folder


def open_file(path: Path | None) -> Path:
    """Without a path, check that Blender itself opened the file on its command line."""
    if path is None:
        # Blender logs a file that it cannot open, and then goes on with its default scene.
        before = sys.argv[: sys.argv.index("--command")] if "--command" in sys.argv else sys.argv
        if not bpy.data.filepath:
            asked = [each for each in before if each.lower().endswith(".blend")]
            raise InputError(
                f"{asked[-1]}: Blender could not open it"
                if asked
                else "--blend: name the file that holds the object"
            )
        return Path(bpy.data.filepath)
    with blame(path):
        path.open("rb").close()
        try:
            bpy.ops.wm.open_mainfile(
                filepath=str(path.absolute()), load_ui=False, use_scripts=False
            )
        except RuntimeError:
            raise InputError("this is not a .blend file that this Blender can read") from None
    return path


def find_object(name: str) -> bpy.types.Object:
    obj = bpy.data.objects.get(name)
    if obj is None:
        known = ", ".join([each.name for each in bpy.data.objects if each.type == "MESH"][:8])
        raise InputError(f"--object: there is no {name!r}; the meshes are {known or 'none'}")
    if obj.mode == "EDIT":
        with bpy.context.temp_override(active_object=obj, object=obj):
            bpy.ops.object.mode_set(mode="OBJECT")
    return obj


def check_destination(path: Path, source: Path, overwrite: bool) -> None:
    with blame(path):
        check_name(path)
        if path.suffix.lower() != ".blend":
            raise InputError("the name must end in .blend")
        if path.exists() and path.samefile(source):
            raise InputError("this is the input, and is never overwritten")
        if path.exists() and not overwrite:
            raise InputError("the file exists; choose another name, or overwrite")
    prepare_folder(path.parent)


def save_copy(path: Path) -> None:
    try:
        bpy.ops.wm.save_as_mainfile(filepath=str(path.absolute()), copy=True, relative_remap=True)
    except RuntimeError as error:
        raise InputError(f"{path}: {' '.join(str(error).split())}") from None
