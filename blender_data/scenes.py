"""Find a scene again after undo or renaming, for jobs that outlive their operator."""

import bpy

from ..evo_core.support.errors import InputError


def find(session_uid: int) -> bpy.types.Scene:
    for scene in bpy.data.scenes:
        if scene.session_uid == session_uid:
            return scene
    raise InputError("its scene has been removed")
