"""Keep a scene's controls and its grid in step."""

import bpy

from ...evo_core.evolution.starters import starters
from ...evo_core.kinds.base import Genome
from ...evo_core.kinds.registry import KINDS
from ...evo_core.steering import Steering
from ...evo_core.support.errors import InputError
from ...evo_core.support.rgb import Palette
from .. import working_space
from ..actions import live_preview
from . import controls, lineages, ramp, thumbnails
from .properties import Settings
from .properties.control import silently
from .properties.history import Lineage


def steering(settings: Settings) -> Steering:
    particular = controls.of(settings).steering(settings)
    return Steering(settings.mutation_rate, settings.variation, **particular)


def current(scene: bpy.types.Scene) -> Lineage:
    """The lineage on show, begun from the starters if need be, with any ramp edit taken in."""
    settings = scene.evoloom
    ramp.own(settings)
    if settings.kind not in settings.lineages:
        _begin(scene)
        show_active(scene)
    if ramp.was_edited(settings):
        ramp.read(settings)
        if controls.of(settings).has_palette:
            _edit(settings, "palette")
        _refresh(scene)
    if settings.seen_space != working_space.key():
        ramp.show(settings, ramp.read(settings))
        settings.seen_space = working_space.key()
        show_active(scene)
    lineage: Lineage = settings.lineage
    return lineage


def active_genome(scene: bpy.types.Scene) -> Genome:
    lineage = current(scene)
    return lineages.genome(lineage, lineage.grid.active_key)


def active_of_kind(scene: bpy.types.Scene, kind: str) -> Genome:
    """The first starter, if that kind has no grid yet."""
    lineage = scene.evoloom.lineages.get(kind)
    if lineage is None:
        return starters(kind, 1, Steering())[0]
    return lineages.genome(lineage, lineage.grid.active_key)


def replace_active(scene: bpy.types.Scene, genome: Genome) -> None:
    lineage = current(scene)
    lineages.rewrite(lineage, [lineage.grid.cells[lineage.grid.active]], lambda _: genome)
    show_active(scene)


def show_active(scene: bpy.types.Scene) -> None:
    """Call after any change to the grid: the controls and thumbnails follow it."""
    settings = scene.evoloom
    genome = lineages.genome(settings.lineage, settings.lineage.grid.active_key)
    with silently():
        controls.of(settings).show(settings, genome)
    _refresh(scene)


def control_changed(scene: bpy.types.Scene, gene: str) -> None:
    settings = scene.evoloom
    if gene == "live_preview" and not settings.use_live_preview:
        live_preview.clear(scene)
    elif settings.lineage is None and gene in ("kind", "family", "turn"):
        pass  # The first grid will be made with the controls as they are then.
    elif gene == "family":
        from . import grid

        grid.show_starters(scene, keep_picks=True)
    elif gene == "kind":
        show_active(scene)
    elif gene in ("substance", "live_preview", "turn"):
        current(scene)
        show_active(scene)
    else:
        if is_first := settings.lineage is None:
            _begin(scene)
        _edit(settings, gene)
        (show_active if is_first else _refresh)(scene)


def set_palette(scene: bpy.types.Scene, palette: Palette) -> None:
    if not controls.of(scene.evoloom).has_palette:
        raise InputError(f"the kind {scene.evoloom.kind} has no palette")
    current(scene)
    with silently():
        controls.of(scene.evoloom).use_palette(scene.evoloom)
    ramp.show(scene.evoloom, palette)
    control_changed(scene, "palette")


def use_only(scene: bpy.types.Scene, palette: Palette) -> None:
    """As `set_palette`, but it also recolors whatever the ramp does not reach."""
    set_palette(scene, palette)
    replace_active(scene, controls.of(scene.evoloom).recolored(active_genome(scene), palette))


def _begin(scene: bpy.types.Scene) -> None:
    settings = scene.evoloom
    first = starters(settings.kind, settings.population_size, steering(settings))
    settings.lineages.add().name = settings.kind
    lineages.push(settings.lineage, [lineages.Entry(genome) for genome in first], generation=0)


def _refresh(scene: bpy.types.Scene) -> None:
    lineage = scene.evoloom.lineage
    thumbnails.refresh(scene)
    is_pattern = not KINDS[scene.evoloom.kind].has_model
    if scene.evoloom.use_live_preview and is_pattern and scene == bpy.context.scene:
        live_preview.show(scene, lineages.genome(lineage, lineage.grid.active_key))


def _edit(settings: Settings, gene: str) -> None:
    lineage, kind_controls = settings.lineage, controls.of(settings)
    assert lineage is not None
    cells = [lineage.grid.cells[lineage.grid.active]]
    if kind_controls.edits_whole_grid:
        # Old parents too, so that their children come out in the grid's colors.
        cells = [cell for grid in (lineage.grid, *lineage.parent_sets) for cell in grid.cells]
    lineages.rewrite(lineage, cells, lambda genome: kind_controls.edit(settings, gene, genome))
