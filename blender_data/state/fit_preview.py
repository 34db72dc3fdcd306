"""The panel's picture of a fit. The panel only asks for it; a timer draws a stored one."""

import time
from typing import TYPE_CHECKING, NamedTuple

import bpy
import bpy.utils.previews

from ...evo_core.support.errors import InputError
from . import thumbnails

if TYPE_CHECKING:
    from ...evo_core.jobs import Job
    from ...evo_core.kinds.shapes.genome import Shapes

SIDE = 512
_SECONDS_PER_TICK = 0.04


class Shown(NamedTuple):
    # A stored fit's key, or LIVE.
    key: str
    caption: str = ""
    problem: str = ""


LIVE = "live"
shown = Shown("")
is_compiling = False
_icons: bpy.utils.previews.ImagePreviewCollection | None = None
_drawing: "Job[None] | None" = None


def icon(settings: bpy.types.PropertyGroup) -> int:
    """The id of the running fit's picture, or else the stored one's; 0 while there is none."""
    if shown.key not in (LIVE, settings.key):
        if settings.key and not bpy.app.timers.is_registered(_tick):
            bpy.app.timers.register(_tick, first_interval=0.01)
        return 0
    return int(_icons["fit"].icon_id) if _icons and not shown.problem else 0


def draw(genome: "Shapes", key: str, caption: str = "") -> "Job[None]":
    from ...evo_core.rendering.pictures import picture_job

    global _icons, shown
    pixels = yield from picture_job(genome, genome.size(SIDE))
    if _icons is None:
        _icons = bpy.utils.previews.new()
        _icons.new("fit")
    thumbnails.fill(_icons["fit"], pixels)
    shown = Shown(key, caption)


def end_live() -> None:
    global shown
    if shown.key == LIVE:
        shown = Shown("")


def _draw_stored(key: str, text: str) -> "Job[None]":
    from . import fits

    global shown
    try:
        yield from fits.compiled()
        genome = fits.parse(text)
        yield 0.0
        yield from draw(genome, key)
    except InputError as error:  # As when a newer Evoloom made it.
        shown = Shown(key, problem=str(error))


def _tick() -> float | None:
    global _drawing
    settings = bpy.context.scene.evoloom.fit
    job, _drawing = _drawing or _draw_stored(settings.key, settings.genome), None
    deadline = time.perf_counter() + _SECONDS_PER_TICK
    while shown.key != LIVE and next(job, None) is not None:
        if time.perf_counter() > deadline:
            _drawing = job
            return 0.001
    thumbnails.redraw()
    return None


def free() -> None:
    global _icons, _drawing, shown
    if bpy.app.timers.is_registered(_tick):
        bpy.app.timers.unregister(_tick)
    if _icons is not None:
        bpy.utils.previews.remove(_icons)
    _icons, _drawing, shown = None, None, Shown("")
