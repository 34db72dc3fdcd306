"""Pictures, maps and contact sheets of any genome."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..catalog.kinds import VIEWS
from ..jobs import Job, finish, map_at_once
from ..kinds.base import Genome
from ..kinds.registry import get_kind, get_stored_kind
from ..support.arrays import Floats
from ..support.errors import require_choice
from ..support.limits import Size, width_and_height
from ..surface import pbr, views

_SHEET_GAP = 4
_SHEET_GRAY = 0.12


def picture_job(
    genome: Genome,
    size: Size,
    samples: int | None = None,
    threads: int | None = None,
    view: str = "picture",
    turn: float = 0.0,
) -> Job[Floats]:
    require_choice("view", view, tuple(VIEWS))
    wanted = views.View(view, *width_and_height(size), turn)
    return get_stored_kind(genome.kind).show(genome, wanted, samples, threads)


def sheet_of(genome: Genome, size: Size) -> pbr.Sheet:
    return get_kind(genome.kind).sheet(genome, *width_and_height(size))


def render(
    genome: Genome,
    size: Size,
    samples: int | None = None,
    threads: int | None = None,
    view: str = "picture",
    turn: float = 0.0,
) -> Floats:
    """The picture that the grid shows: float32 (H, W, 4), row 0 on top, display values."""
    return finish(picture_job(genome, size, samples, threads, view, turn))


def render_maps(
    genome: Genome, size: Size, samples: int | None = None, threads: int | None = None
) -> dict[str, Floats]:
    """Texture maps by name, as their files hold them."""
    maps = finish(pbr.whole_maps(sheet_of(genome, size), samples, threads))
    return {name: maps[name] for name in get_kind(genome.kind).map_names(genome)}


def thumbnails(genomes: Sequence[Genome], size: Size, threads: int | None = None) -> list[Floats]:
    """Small pictures have too few tiles to share out, so each thread takes whole ones."""
    return map_at_once(lambda genome: render(genome, size, threads=1), genomes, threads)


def to_bytes(values: Floats) -> NDArray[np.uint8]:
    scaled = values * np.float32(255)
    scaled += np.float32(0.5)
    return np.clip(scaled, 0, 255, out=scaled).astype(np.uint8)


def contact_sheet(pictures: Sequence[Floats], columns: int | None = None) -> Floats:
    """Equal-sized pictures in reading order."""
    columns = columns or min(math.ceil(math.sqrt(len(pictures) * 1.5)), len(pictures))
    height, width = (side + _SHEET_GAP for side in pictures[0].shape[:2])
    shape = (math.ceil(len(pictures) / columns) * height + _SHEET_GAP, columns * width + _SHEET_GAP)
    sheet = np.full((*shape, 3), _SHEET_GRAY, np.float32)
    for index, picture in enumerate(pictures):
        row, column = divmod(index, columns)
        cell = sheet[row * height :, column * width :][_SHEET_GAP:height, _SHEET_GAP:width]
        cell += (picture[..., :3] - cell) * picture[..., 3:]
    return sheet
