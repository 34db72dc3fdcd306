import bpy
import numpy as np
import pytest
from helpers import active_genome, grid, grid_genomes, ops, pick, refusal, reopen

from evoloom.blender_data.state import first_run, icons, lineages, ramp, thumbnails, updates
from evoloom.evo_core import parse_formula, render
from evoloom.evo_core.evolution.starters import starters
from evoloom.evo_core.rendering.pictures import to_bytes
from evoloom.evo_core.steering import Steering


def test_a_new_scene_shows_fifteen_starters(scene):
    assert grid_genomes() == starters("art", 15, Steering())
    assert len(set(grid_genomes())) == 15
    assert "Click one or two" in refusal(ops.mate)


def test_parents_pass_on_unaltered_among_new_children(scene):
    before = grid_genomes()
    pick(7, 3)
    ops.mate(seed=1)
    after = grid_genomes()
    assert after[:2] == [before[7], before[3]]
    assert len(set(after[2:]) - set(before)) == 13
    assert not grid().picks and grid().generation == 1


def test_one_pick_mutates_and_the_seed_repeats(scene):
    pick(4)
    ops.mate(seed=5)
    first = grid_genomes()
    ops.back()
    ops.mutate(seed=5)
    assert grid_genomes() == first
    ops.back()
    ops.mutate()
    assert grid_genomes()[0] == first[0] and grid_genomes()[1:] != first[1:]


def test_picks_toggle_and_a_third_replaces_the_oldest(scene):
    pick(1, 2, 3)
    keys = grid().cells.keys()
    assert grid().picks.keys() == keys[2:4] and grid().active == 3
    pick(3)
    assert grid().picks.keys() == [keys[2]] and grid().active == 2
    assert "from 0 to 14" in refusal(ops.select, index=15)


def test_pins_keep_their_place(scene):
    pinned = grid_genomes()[9]
    ops.pin(index=9)
    ops.randomize(seed=1)
    pick(0, 9)
    ops.mate(seed=1)
    ops.starters()
    assert grid_genomes().index(pinned) == 9 and len(set(grid_genomes())) == 15
    ops.pin(index=9)
    ops.randomize(seed=2)
    assert pinned not in grid_genomes()


def test_a_grid_full_of_pins_says_so(scene):
    scene.evoloom.population_size = 3
    for index in range(3):
        ops.pin(index=index)
    assert "unpin" in refusal(ops.randomize)
    scene.evoloom.population_size = 24
    ops.randomize()
    assert len(grid().cells) == 24


def test_breeding_after_back_loses_no_grid(scene):
    first = grid_genomes()
    ops.randomize(seed=1)
    second = grid_genomes()
    ops.back()
    ops.randomize(seed=2)
    ops.forward()
    assert grid_genomes() == second and "no later" in refusal(ops.forward)
    ops.back()
    ops.back()
    assert grid_genomes() == first and "no earlier" in refusal(ops.back)


def test_history_is_bounded_and_old_parents_can_be_mated(scene):
    scene.evoloom.population_size = 4
    parents = []
    for seed in range(60):
        pick(2, 3)
        parents.append(grid_genomes()[3])
        ops.mate(seed=seed)
    lineage = scene.evoloom.lineage
    assert (len(lineage.grids), len(lineage.parent_sets)) == (lineages.MAX_GRIDS, 20)
    assert len(lineage.genomes) <= 2 * lineages.MAX_GRIDS + 2
    present = grid_genomes()[2]
    ops.select(index=1, parent_set=19)
    pick(2)
    ops.mate(seed=0)
    assert grid_genomes()[:2] == [parents[-20], present]


def test_coloring_applies_to_the_whole_grid_and_lasts(scene):
    pick(0, 1)
    art = scene.evoloom.art
    art.frequency, art.invert, art.black_and_white = 1.1, True, True
    for act in (ops.mate, ops.randomize, ops.starters):
        act()
        styles = {
            (g.style.frequency, g.style.invert, g.style.black_and_white) for g in grid_genomes()
        }
        assert styles == {(1.1, True, True)}


def test_invert_and_black_and_white_look_as_named(scene):
    colored = render(active_genome(), 16, 1)[..., :3]
    scene.evoloom.art.invert = True
    np.testing.assert_allclose(render(active_genome(), 16, 1)[..., :3], 1 - colored, atol=1e-6)
    scene.evoloom.art.black_and_white = True
    assert np.ptp(render(active_genome(), 16, 1)[..., :3], axis=-1).max() == 0


@pytest.mark.parametrize("interpolation", ["LINEAR", "EASE", "CONSTANT"])
def test_the_picture_follows_the_ramp(scene, interpolation):
    ops.add_formula(formula="0.2")
    scene.evoloom.art.coloring = "PALETTE"
    colors = ramp.node(scene.evoloom).color_ramp
    colors.interpolation = interpolation
    colors.elements[2].color = (1, 0, 0.5, 1)
    linear = np.array(colors.evaluate((np.sin(0.2 * np.pi / 2) + 1) / 2)[:3])
    expected = np.where(linear > 0.0031308, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear)
    np.testing.assert_allclose(render(active_genome(), 1)[0, 0, :3], expected, atol=0.01)
    assert len({genome.style.palette for genome in grid_genomes()}) == 1


def test_switched_off_functions_do_not_appear(scene):
    art = scene.evoloom.art
    art.use_rich_functions = True
    art.functions.div = art.functions.fract = False
    ops.randomize(seed=1)
    used = {token for genome in grid_genomes() for token in genome.tree}
    assert "tanh" in used and not {"div", "fract"} & used


def test_a_formula_joins_the_grid_and_a_typo_changes_nothing(scene):
    before = grid_genomes()
    assert "unknown name 'sni'" in refusal(ops.add_formula, formula="sni(x)")
    assert grid_genomes() == before
    ops.add_formula(formula="sin(9*x*y)")
    assert grid_genomes() == [*before, parse_formula("sin(9*x*y)")] and grid().active == 15
    assert ops.copy_formula() == {"FINISHED"}


def test_undo_and_redo_restore_the_grid(scene):
    pick(0, 1)
    before = grid_genomes()
    bpy.ops.ed.undo_push()
    ops.mate(seed=1)
    bpy.ops.ed.undo_push()
    after = grid_genomes()
    bpy.ops.ed.undo()
    assert grid_genomes() == before and len(grid().picks) == 2
    bpy.ops.ed.redo()
    assert grid_genomes() == after


def test_each_scene_keeps_its_own_grid_through_saving(scene, tmp_path):
    scene.evoloom.art.coloring = "PALETTE"
    ops.randomize(seed=1)
    first = grid_genomes()
    bpy.ops.scene.new(type="LINK_COPY")
    ops.randomize(seed=2)
    ramp.node(bpy.context.scene.evoloom).color_ramp.elements[0].color = (1, 1, 0, 1)
    second = grid_genomes()
    assert second[0].style != first[0].style
    reopen(tmp_path)
    bpy.context.window.scene = bpy.data.scenes["Scene.001"]
    assert grid_genomes() == second
    bpy.context.window.scene = bpy.data.scenes["Scene"]
    assert grid_genomes() == first


def test_previews_hold_the_picture_and_stay_bounded(scene):
    for seed in range(15):
        ops.randomize(seed=seed)
        thumbnails.render(scene, map(thumbnails.Thumbnail, grid().cells.keys()))
    assert sum(name.startswith("Thumbnail") for name in icons._previews) == 200
    stored = np.array(
        icons._previews[str(thumbnails.Thumbnail(grid().active_key))].image_pixels[:], np.int32
    )
    expected = to_bytes(render(active_genome(), 256))[::-1]
    np.testing.assert_array_equal(stored.view(np.uint8), expected.ravel())


def test_a_grid_from_a_newer_release_is_reported_and_kept(scene):
    grid_genomes()
    stored = scene.evoloom.lineage.genomes[grid().active_key]
    stored.text = newer = stored.text.replace('"format":1', '"format":9')
    assert "needs a newer Evoloom" in refusal(ops.mutate)
    assert stored.text == newer


def test_whatever_changes_the_file_is_a_step_of_undo(addon):
    leave_no_change = {"animate", "big_view", "copy_formula", "is_button_down", "lab_save", "stop"}
    # These push their own step when they end.
    run_on_a_timer = {"evolve", "fit", "continue_fit", "lab_run", "lab_step", "lab_restart"}
    files = {name for name in dir(ops) if name.startswith(("export_", "save_"))}
    without = {name for name in dir(ops) if "UNDO" not in getattr(ops, name).bl_options}
    assert without == leave_no_change | run_on_a_timer | files


def test_undo_takes_back_one_generation(scene):
    bpy.ops.ed.undo_push()
    ops.randomize("EXEC_DEFAULT", True, seed=1)
    first = grid_genomes()
    ops.mutate("EXEC_DEFAULT", True, seed=2)
    bpy.ops.ed.undo()
    assert grid_genomes() == first


def test_drawing_asks_and_changes_nothing(addon):
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    settings = bpy.context.scene.evoloom
    updates.request_sync(settings)
    assert not settings.lineages and not first_run.is_running()
    assert updates.tick() is None and len(settings.lineage.grid.cells) == 15
    wanted = thumbnails.for_grid(settings, settings.lineage.grid.active_key)._replace(size=9)
    updates.request_thumbnail(wanted)
    assert not icons.has(str(wanted))
    updates.tick()
    assert icons.has(str(wanted))


def test_a_click_in_the_latest_parent_set_picks_that_parent(scene):
    scene.evoloom.population_size = 3
    parent = grid_genomes()[2]
    pick(2)
    ops.mate(seed=0)
    ops.starters()
    assert grid_genomes()[0] != parent
    ops.select(index=0, parent_set=0)
    assert lineages.genomes(scene.evoloom.lineage, grid().picks) == [parent]
