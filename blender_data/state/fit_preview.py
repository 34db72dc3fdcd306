"""The panel's picture of a fit."""

from typing import TYPE_CHECKING, NamedTuple

from . import icons

if TYPE_CHECKING:
    from ...evo_core.jobs import Job
    from ...evo_core.kinds.shapes.genome import Shapes

SIDE = 512
ICON = "fit"


class FitPreview(NamedTuple):
    # A stored fit's key, or LIVE while a fit runs.
    key: str
    caption: str = ""
    problem: str = ""


LIVE = "live"
NOTHING = FitPreview("")
shown = NOTHING


def draw(genome: "Shapes", key: str, caption: str = "") -> "Job[None]":
    from ...evo_core.rendering.pictures import picture_job

    global shown
    icons.put(ICON, (yield from picture_job(genome, genome.size(SIDE))), keep=True)
    shown = FitPreview(key, caption)


def end_live() -> None:
    global shown
    if shown.key == LIVE:
        shown = NOTHING
