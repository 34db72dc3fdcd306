"""Charts for the panels. Jobs draw them, and panels only show them."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import bpy
import bpy.utils.previews

from . import thumbnails

if TYPE_CHECKING:
    from ...evo_core.evolution.charts import Canvas
    from ...evo_core.jobs import Job
    from ...evo_core.support.arrays import Floats

# How often a running job draws them anew.
SECONDS_APART = 0.3
_SIDE, _TEXT_SIZE = 400, 19


class Shown(NamedTuple):
    # What they are pictures of, so that a panel can tell whether they still apply.
    subject: Any
    caption: str
    icons: dict[str, int]


_icons: bpy.utils.previews.ImagePreviewCollection | None = None
# By the name of the panel.
shown: dict[str, Shown] = {}


def show(
    panel: str,
    subject: object,
    caption: str,
    painters: Mapping[str, Callable[["Canvas"], "Floats"]],
) -> "Job[None]":
    from .. import lettering

    global _icons
    if _icons is None:
        _icons = bpy.utils.previews.new()
    pictures: dict[str, Floats] = {}
    for name, paint in painters.items():
        yield len(pictures) / len(painters)
        pictures[name] = paint(lettering.canvas(_SIDE, _SIDE, _TEXT_SIZE))
    icons = {}
    for name, picture in pictures.items():
        key = f"{panel} {name}"
        preview = _icons.get(key) or _icons.new(key)
        thumbnails.fill(preview, picture)
        icons[name] = preview.icon_id
    shown[panel] = Shown(subject, caption, icons)


def clear() -> None:
    global _icons
    if _icons is not None:
        bpy.utils.previews.remove(_icons)
    _icons = None
    shown.clear()
