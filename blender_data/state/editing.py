"""Keep a scene's controls and its grid in step."""

import bpy

from ...evo_core.catalog.kinds import Product
from ...evo_core.evolution.starters import starters
from ...evo_core.kinds.base import Genome
from ...evo_core.kinds.registry import KINDS, steering_for
from ...evo_core.steering import Steering
from ...evo_core.support.errors import InputError
from ...evo_core.support.rgb import Palette
from .. import working_space
from ..actions import live_preview
from . import controls, lineages, ramp, thumbnails
from .properties import SceneSettings
from .properties.control import silently


def steering(settings: SceneSettings) -> Steering:
    particular = controls.of(settings).steering(settings)
    return steering_for(
        settings.kind,
        mutation_rate=settings.mutation_rate,
        variation=settings.variation,
        **particular,
    )


def sync(scene: bpy.types.Scene) -> None:
    """Begin the lineage from the starters if need be, and take in any edit of the ramp."""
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


def active_genome(scene: bpy.types.Scene) -> Genome:
    lineage = scene.evoloom.lineage
    return lineages.genome(lineage, lineage.grid.active_key)


def active_of_kind(scene: bpy.types.Scene, kind: str) -> Genome:
    """The first starter, if that kind has no grid yet."""
    lineage = scene.evoloom.lineages.get(kind)
    if lineage is None:
        return starters(kind, 1, Steering())[0]
    return lineages.genome(lineage, lineage.grid.active_key)


def replace_active(scene: bpy.types.Scene, genome: Genome) -> None:
    lineage = scene.evoloom.lineage
    lineages.rewrite(lineage, [lineage.grid.cells[lineage.grid.active]], lambda _: genome)
    scene.evoloom.is_fresh = True
    show_active(scene)


def show_active(scene: bpy.types.Scene) -> None:
    """Call after any change to the grid: the controls and thumbnails follow it."""
    settings = scene.evoloom
    genome = lineages.genome(settings.lineage, settings.lineage.grid.active_key)
    with silently():
        controls.of(settings).show(settings, genome)
    _refresh(scene)


def take_in(scene: bpy.types.Scene, gene: str) -> None:
    """Edit the genomes to match one control."""
    if scene.evoloom.lineage is None:
        _begin(scene)
        _edit(scene.evoloom, gene)
        show_active(scene)
    else:
        _edit(scene.evoloom, gene)
        _refresh(scene)


def set_palette(scene: bpy.types.Scene, palette: Palette) -> None:
    if not controls.of(scene.evoloom).has_palette:
        raise InputError(f"the kind {scene.evoloom.kind} has no palette")
    with silently():
        controls.of(scene.evoloom).use_palette(scene.evoloom)
    ramp.show(scene.evoloom, palette)
    take_in(scene, "palette")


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
    is_pattern = KINDS[scene.evoloom.kind].product is Product.MATERIAL
    if scene.evoloom.use_live_preview and is_pattern and scene == bpy.context.scene:
        live_preview.show(scene, lineages.genome(lineage, lineage.grid.active_key))


def _edit(settings: SceneSettings, gene: str) -> None:
    lineage, kind_controls = settings.lineage, controls.of(settings)
    assert lineage is not None
    cells = [lineage.grid.cells[lineage.grid.active]]
    if kind_controls.edits_whole_grid:
        # Old parents too, so that their children come out in the grid's colors.
        cells = [cell for grid in (lineage.grid, *lineage.parent_sets) for cell in grid.cells]
    settings.is_fresh = True
    lineages.rewrite(lineage, cells, lambda genome: kind_controls.edit(settings, gene, genome))
