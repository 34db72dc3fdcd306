"""Pictures of a lineage's genomes."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import bpy

from ...evo_core.support.errors import InputError
from . import first_run, icons

if TYPE_CHECKING:
    from ...evo_core.support.arrays import Floats

SMALL = 256
LARGE = 640

# By key: why a stored genome cannot be shown, as when a newer Evoloom made it.
problems: dict[str, str] = {}


class Thumbnail(NamedTuple):
    key: str
    view: str = "picture"
    size: int = SMALL
    turn: int = 0


def for_grid(settings: bpy.types.PropertyGroup, key: str) -> Thumbnail:
    return Thumbnail(key, "ball" if settings.use_balls else "picture", turn=settings.shown_turn)


def refresh(scene: bpy.types.Scene) -> None:
    """Render the grid now, so that it never shows empty cells in between."""
    if not bpy.app.background and first_run.is_ready():
        keys = scene.evoloom.lineage.grid.cells.keys()
        render(scene, [for_grid(scene.evoloom, key) for key in keys])
        icons.redraw()


def render(scene: bpy.types.Scene, wanted: Iterable[Thumbnail]) -> None:
    from ...evo_core.jobs import map_at_once
    from ...evo_core.rendering.pictures import render
    from . import lineages

    lineage = scene.evoloom.lineage
    genomes = {}
    for each in wanted:
        if not icons.has(str(each)) and each.key in lineage.genomes:
            try:
                genomes[each] = lineages.genome(lineage, each.key)
            except InputError as error:
                problems[each.key] = str(error)

    def picture(each: Thumbnail) -> "Floats":
        threads = 1 if each.size == SMALL and len(genomes) > 1 else None
        return render(genomes[each], each.size, None, threads, each.view, each.turn)

    for each, pixels in zip(genomes, map_at_once(picture, list(genomes), None), strict=True):
        icons.put(str(each), pixels)
