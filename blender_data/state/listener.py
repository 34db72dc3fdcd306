"""What happens when the artist changes a control."""

from contextlib import suppress

import bpy

from ...evo_core.support.errors import InputError
from ..actions import live_preview, refreshing
from ..meshes import targets
from . import editing, grid


def control_changed(owner: bpy.types.ID, name: str) -> None:
    if isinstance(owner, bpy.types.Object):
        # A property cannot report, and Refresh will say what is wrong.
        with suppress(InputError), targets.outside_edit_mode():
            refreshing.follow_adjustment(owner)
    else:
        _gene_changed(owner, name)


def _gene_changed(scene: bpy.types.Scene, gene: str) -> None:
    settings = scene.evoloom
    if gene == "live_preview" and not settings.use_live_preview:
        live_preview.clear(scene)
    elif settings.lineage is None and gene in ("kind", "family", "turn"):
        pass  # The first grid will be made with the controls as they are then.
    elif gene == "family":
        editing.sync(scene)
        grid.show_starters(scene, keep_picks=True)
    elif gene == "kind":
        settings.is_fresh = True
        editing.show_active(scene)
    elif gene in ("substance", "live_preview", "turn"):
        editing.sync(scene)
        editing.show_active(scene)
    else:
        editing.take_in(scene, gene)
