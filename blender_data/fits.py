"""Run a scene's fit, and keep its result on the scene."""

import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import bpy
import numpy as np

from ..evo_core.errors import InputError
from ..evo_core.fitting import warming
from ..evo_core.fitting.evolution import Fit
from ..evo_core.fitting.genome import Shapes
from ..evo_core.fitting.options import FitOptions
from ..evo_core.fitting.target import Target
from ..evo_core.formats import genome_file
from ..evo_core.jobs import Job, stage
from ..evo_core.kinds.shapes import as_fit, load_fit
from . import first_run, fit_images, fit_preview, photos

_SECONDS_BETWEEN_PREVIEWS = 0.1
# So that saving and autosave catch a long fit. More often would keep restarting viewport renders.
_SECONDS_BETWEEN_STORES = 5.0
_STOPPED_EARLY = "Stopped before the first shape"

_parsed: dict[str, Shapes] = {}


def parse(text: str) -> Shapes:
    return _parsed.get(text) or _remember(text, as_fit(genome_file.loads(text)))


def _remember(text: str, genome: Shapes) -> Shapes:
    _parsed.clear()
    _parsed[text] = genome
    return genome


def stored(scene: bpy.types.Scene) -> Shapes:
    return parse(scene.evoloom.fit.genome)


def store(scene: bpy.types.Scene, genome: Shapes, error: float | None = None) -> None:
    settings, text = scene.evoloom.fit, genome_file.dumps(genome)
    settings.genome, settings.key = text, genome_file.digest(text)
    settings.caption = _caption(_remember(text, genome), error)


def open_file(scene: bpy.types.Scene, path: Path) -> None:
    """The controls follow, so that continuing makes more of the same."""
    genome, settings = load_fit(path), scene.evoloom.fit
    store(scene, genome)
    for name, value in genome.like().items():
        if name == "alpha":
            settings.evolve_opacity = value is None
            settings.opacity = value / 255 if value else settings.opacity
        else:
            setattr(settings, name, value)


def source_files(scene: bpy.types.Scene) -> list[Path]:
    settings = scene.evoloom.fit
    files = (photos.file_of(image) for image in (settings.photo, settings.mask) if image)
    return [path for path in files if path.is_file()]


def _caption(genome: Shapes, error: float | None) -> str:
    count = f"{len(genome.shapes):,} shape{'s' * (len(genome.shapes) != 1)}"
    return count if error is None or error > 255 else f"{count}, error {error:.1f}"


def compiled() -> Job[None]:
    """Wait while another process compiles the kernels, if that has never been done."""
    if bpy.app.background or warming.marker().exists():
        return
    # If it fails, numba compiles on first use instead.
    with suppress(OSError), first_run.start() as process:
        try:
            fit_preview.is_compiling = True
            while process.poll() is None:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.01)
                yield 0.0
        finally:
            fit_preview.is_compiling = False
            process.kill()


def run(
    scene: bpy.types.Scene, seed: int, continues: bool, is_stopped: Callable[[], bool]
) -> Job[str]:
    """Everything is taken from the scene now. The job finds the scene again only to store."""
    settings = scene.evoloom.fit
    options, mask = settings.options(), settings.mask
    if mask and mask.is_dirty and mask.name.startswith(fit_images.MASK_NAME):
        mask.pack()  # Or the painting would be lost with the session.
    sizes: list[tuple[int, int]] = []

    def sizing(width: int, height: int) -> tuple[int, int]:
        """The photo is read first, and decides for both."""
        sizes.append(options.working_size(width, height))
        return sizes[0]

    readers = [photos.read_image(settings.photo, sizing)]
    if mask:
        readers.append(photos.read_image(mask, sizing, is_mask=True))
    start = stored(scene) if continues else None
    return _steps(scene.session_uid, readers, options, seed, start, is_stopped)


def _steps(
    scene_uid: int,
    readers: list[Job[Target]],
    options: FitOptions,
    seed: int,
    start: Shapes | None,
    is_stopped: Callable[[], bool],
) -> Job[str]:
    for _ in compiled():
        if is_stopped():
            return _STOPPED_EARLY
        yield 0.0
    read = []
    for reader in readers:
        read.append((yield from stage(reader, 0, 0)))
    if is_stopped():
        return _STOPPED_EARLY
    mask = read[1].pixels if len(read) > 1 else None
    fit = Fit(read[0], options, np.random.default_rng(seed), mask, start)
    yield 0.0
    try:
        yield from _watched(fit, scene_uid, is_stopped)
        genome = fit.best()
        yield 1.0
        error = yield from stage(fit.error_of(genome), 1, 1)
        yield 1.0
        store(_scene(scene_uid), genome, error)
        yield 1.0
        settings = _scene(scene_uid).evoloom.fit
        key, caption = settings.key, settings.caption
        if not bpy.app.background:
            yield from stage(fit_preview.draw(genome, key), 1, 1)
    except GeneratorExit:  # The add-on is being disabled, or the file closed.
        with suppress(InputError):
            store(_scene(scene_uid), fit.best(), fit.error)
        raise
    finally:
        fit_preview.end_live()
    return f"Fitted {caption}"


def _watched(fit: Fit, scene_uid: int, is_stopped: Callable[[], bool]) -> Job[None]:
    previewed_error = None
    preview_at, store_at = time.perf_counter(), time.perf_counter() + _SECONDS_BETWEEN_STORES
    for done in fit.steps(is_stopped):
        _scene(scene_uid)
        now = time.perf_counter()
        if now > store_at:
            genome = fit.best()
            yield done
            store(_scene(scene_uid), genome, fit.error)
            store_at = now + _SECONDS_BETWEEN_STORES
        elif now > preview_at and fit.error != previewed_error and not bpy.app.background:
            genome, previewed_error = fit.best(), fit.error
            yield done
            drawing = fit_preview.draw(genome, fit_preview.LIVE, _caption(genome, fit.error))
            yield from stage(drawing, done, done)
            # Thousands of shapes are slow to draw, and are shown less often.
            spent = time.perf_counter() - now
            preview_at = now + max(_SECONDS_BETWEEN_PREVIEWS, 6 * spent)
        yield done


def _scene(session_uid: int) -> bpy.types.Scene:
    for scene in bpy.data.scenes:
        if scene.session_uid == session_uid:
            return scene
    raise InputError("the fit's scene is gone")
