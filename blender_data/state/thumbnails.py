"""A bounded cache of thumbnails, keyed by genome.

Panels only ask for icons. What is missing is rendered by a timer, after the panel is drawn.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import bpy
import bpy.utils.previews

from ...evo_core.support.errors import InputError
from .. import activity
from . import first_run

if TYPE_CHECKING:
    from ...evo_core.support.arrays import Floats

THUMBNAIL = 256
LARGE = 640
_MAX_PIXELS = 200 * THUMBNAIL**2
_PER_TICK = 16


class Wish(NamedTuple):
    key: str
    view: str = "picture"
    size: int = THUMBNAIL
    turn: int = 0


def thumbnail(settings: bpy.types.PropertyGroup, key: str) -> Wish:
    return Wish(key, "ball" if settings.use_balls else "picture", turn=settings.shown_turn)


_icons: bpy.utils.previews.ImagePreviewCollection
# Least recently used first.
_cached: dict[Wish, None] = {}
_wishes: dict[Wish, None] = {}
_problems: dict[str, str] = {}


def icon(wish: Wish) -> int | None:
    """The icon's id, or None if it is still to come."""
    if wish not in _cached:
        if wish.key not in _problems:
            _wishes[wish] = None
            wake()
        return None
    _cached[wish] = _cached.pop(wish)
    return int(_icons[str(wish)].icon_id)


def problem(key: str) -> str | None:
    """Why a stored genome cannot be shown, as when a newer Evoloom made it."""
    return _problems.get(key)


def wake() -> None:
    if not bpy.app.timers.is_registered(_tick):
        bpy.app.timers.register(_tick, first_interval=0.01)


def refresh(scene: bpy.types.Scene) -> None:
    """Render the grid now, so that it never shows empty cells in between."""
    if not bpy.app.background and first_run.is_done():
        keys = scene.evoloom.lineage.grid.cells.keys()
        render(scene, [thumbnail(scene.evoloom, key) for key in keys])
        redraw()


def render(scene: bpy.types.Scene, wishes: Iterable[Wish]) -> None:
    from ...evo_core.jobs import map_at_once
    from ...evo_core.rendering.pictures import render
    from . import lineages

    lineage = scene.evoloom.lineage
    genomes = {}
    for wish in wishes:
        if wish not in _cached and wish.key in lineage.genomes:
            try:
                genomes[wish] = lineages.genome(lineage, wish.key)
            except InputError as error:
                _problems[wish.key] = str(error)

    def picture(wish: Wish) -> "Floats":
        threads = 1 if wish.size == THUMBNAIL and len(genomes) > 1 else None
        return render(genomes[wish], wish.size, None, threads, wish.view, wish.turn)

    for wish, pixels in zip(genomes, map_at_once(picture, list(genomes), None), strict=True):
        fill(_icons.new(str(wish)), pixels)
        _cached[wish] = None
    while sum(wish.size**2 for wish in _cached) > _MAX_PIXELS:
        oldest = next(iter(_cached))
        del _cached[oldest], _icons[str(oldest)]


def fill(preview: bpy.types.ImagePreview, picture: "Floats") -> None:
    from ...evo_core.rendering.pictures import to_bytes

    if picture[..., 3].min() < 1:  # Blender draws previews as premultiplied.
        picture = picture.copy()
        picture[..., :3] *= picture[..., 3:]
    preview.image_size = picture.shape[1::-1]
    preview.image_pixels.foreach_set(to_bytes(picture[::-1]).view("int32").ravel())


def redraw() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            for region in area.regions:
                if region.type == "UI":
                    region.tag_redraw()


def _tick() -> float | None:
    # A ramp that is being dragged is followed, so this waits for tools alone.
    if not first_run.is_done() or activity.running_tool():
        return activity.SECONDS_BETWEEN_CHECKS
    from . import editing

    wishes = list(_wishes)[:_PER_TICK]
    _wishes.clear()  # The next draw asks again for what it still lacks.
    for scene in {window.scene for window in bpy.context.window_manager.windows}:
        if scene.is_editable:
            editing.current(scene)
        if scene.evoloom.lineage:
            render(scene, wishes)
    redraw()
    return None


def register() -> None:
    global _icons
    _icons = bpy.utils.previews.new()


def unregister() -> None:
    if bpy.app.timers.is_registered(_tick):
        bpy.app.timers.unregister(_tick)
    bpy.utils.previews.remove(_icons)
    for remembered in (_cached, _wishes, _problems):
        remembered.clear()
