"""Keep a scene's controls and its grid in step."""

import bpy

from ..evo_core.evolution.starters import starters
from ..evo_core.kinds.base import Genome
from ..evo_core.steering import Steering
from . import controls, lineages, previews, ramp
from .properties import Lineage, Settings, silently


def steering(settings: Settings) -> Steering:
    particular = controls.of(settings).steering(settings)
    return Steering(settings.mutation_rate, settings.variation, **particular)


def current(scene: bpy.types.Scene) -> Lineage:
    """The lineage on show, begun from the starters if need be, with any ramp edit taken in."""
    settings = scene.evoloom
    ramp.own(settings)
    if settings.kind not in settings.lineages:
        first = starters(settings.kind, settings.population_size, steering(settings))
        settings.lineages.add().name = settings.kind
        lineages.push(settings.lineage, [lineages.Entry(genome) for genome in first], generation=0)
        show_active(scene)
    if ramp.was_edited(settings):
        ramp.read(settings)
        _edit(settings, "palette")
    lineage: Lineage = settings.lineage
    return lineage


def active_genome(scene: bpy.types.Scene) -> Genome:
    lineage = current(scene)
    return lineages.genome(lineage, lineage.grid.active_key)


def show_active(scene: bpy.types.Scene) -> None:
    """Call after any change to the grid: the controls and thumbnails follow it."""
    settings = scene.evoloom
    genome = lineages.genome(settings.lineage, settings.lineage.grid.active_key)
    with silently():
        controls.of(settings).show(settings, genome)
    previews.refresh(scene)


def control_changed(scene: bpy.types.Scene, gene: str) -> None:
    settings = scene.evoloom
    if settings.lineage is None:
        return  # The first grid will be made with the controls as they are then.
    if gene == "kind":
        show_active(scene)
    else:
        _edit(settings, gene)
        previews.refresh(scene)


def _edit(settings: Settings, gene: str) -> None:
    lineage, kind_controls = settings.lineage, controls.of(settings)
    assert lineage is not None
    cells = [lineage.grid.cells[lineage.grid.active]]
    if kind_controls.edits_whole_grid:
        # Old parents too, so that their children come out in the grid's colors.
        cells = [cell for grid in (lineage.grid, *lineage.parent_sets) for cell in grid.cells]
    lineages.rewrite(lineage, cells, lambda genome: kind_controls.edit(settings, gene, genome))
