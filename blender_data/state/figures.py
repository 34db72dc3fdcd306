"""Charts for the panels. Jobs draw them, and panels only show them."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from . import icons

if TYPE_CHECKING:
    from ...evo_core.evolution.charts import Canvas
    from ...evo_core.jobs import Job
    from ...evo_core.support.arrays import Floats

# How often a running job draws them anew.
SECONDS_APART = 0.3
_SIDE, _TEXT_SIZE = 400, 19


class Figures(NamedTuple):
    # What they are pictures of, so that a panel can tell whether they still apply.
    subject: Any
    caption: str
    # The name of each one's icon.
    icon_names: dict[str, str]


# By the name of the panel.
shown: dict[str, Figures] = {}


def show(
    panel: str,
    subject: object,
    caption: str,
    painters: Mapping[str, Callable[["Canvas"], "Floats"]],
) -> "Job[None]":
    from .. import lettering

    pictures: dict[str, Floats] = {}
    for name, paint in painters.items():
        yield len(pictures) / len(painters)
        pictures[name] = paint(lettering.canvas(_SIDE, _SIDE, _TEXT_SIZE))
    for name, picture in pictures.items():
        icons.put(f"{panel} {name}", picture, keep=True)
    shown[panel] = Figures(subject, caption, {name: f"{panel} {name}" for name in pictures})
