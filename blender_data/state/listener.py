"""What happens when the artist changes a control."""

import bpy

from ..actions import live_preview
from . import editing, grid


def control_changed(scene: bpy.types.Scene, gene: str) -> None:
    settings = scene.evoloom
    if gene == "live_preview" and not settings.use_live_preview:
        live_preview.clear(scene)
    elif settings.lineage is None and gene in ("kind", "family", "turn"):
        pass  # The first grid will be made with the controls as they are then.
    elif gene == "family":
        editing.sync(scene)
        grid.show_starters(scene, keep_picks=True)
    elif gene == "kind":
        editing.show_active(scene)
    elif gene in ("substance", "live_preview", "turn"):
        editing.sync(scene)
        editing.show_active(scene)
    else:
        editing.take_in(scene, gene)
