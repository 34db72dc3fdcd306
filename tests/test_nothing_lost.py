"""Whatever an artist does, in any order and at any moment, nothing breaks or piles up."""

import gc
from collections import Counter
from itertools import count

import bpy
import numpy as np
import psutil
import pytest
from helpers import active_genome, ops, reopen

import evoloom
from evoloom.blender_data.actions import applying, baking, displacing, models
from evoloom.blender_data.actions.displacement_plans import DisplaceOptions
from evoloom.blender_data.materials.sources import Source
from evoloom.blender_data.state import editing, icons, lineages, thumbnails, updates
from evoloom.evo_core import InputError, render
from evoloom.evo_core.catalog.output import Detail, Output
from evoloom.evo_core.catalog.projections import Projection
from evoloom.evo_core.formats import genome_file
from evoloom.evo_core.jobs import finish
from evoloom.evo_core.kinds.registry import KINDS
from evoloom.evo_core.rendering.pictures import to_bytes

COLLECTIONS = ("objects", "materials", "images", "node_groups", "meshes")


def ours(*names):
    found = (each for name in names or COLLECTIONS for each in getattr(bpy.data, name))
    return [each for each in found if "Evoloom" in each.name]


class Artist:
    """Each method whose name starts with `do_` is one thing to do."""

    def __init__(self, folder):
        self.rng, self.folder, self.files = np.random.default_rng(0), folder, count()

    def any(self, choices):
        choices = list(choices)
        return choices[self.rng.integers(len(choices))] if choices else None

    def do_breed(self):
        self.any([ops.mate, ops.mate, ops.mutate, ops.randomize, ops.make_fleet])(
            seed=self.any(range(99))
        )

    def do_pick(self):
        self.any([ops.select, ops.select, ops.select, ops.pin])(index=self.any(range(4)))

    def do_travel(self):
        self.any([ops.back, ops.forward, ops.starters, ops.resume, ops.to_neat, ops.use_skin])()

    def do_apply(self):
        method, projection = (
            self.any(["IMAGES"] * 5 + ["LIVE"]),
            self.any(["AUTO", "AUTO", "UV", "SOLID"]),
        )
        ops.apply(size=8, method=method, projection=projection)

    def do_model(self):
        if self.rng.random() < 0.5:
            ops.bake(size=8)
        else:
            ops.displace(method=self.any(["SHAPE_KEY", "BUMP", "MODIFIER"]), subdivision=0, size=8)

    def do_files(self):
        path = str(self.folder / f"{next(self.files)}.json")
        self.any([ops.save_genome, ops.save_population])(filepath=path)
        ops.load(filepath=str(self.any(sorted(self.folder.glob("*.json")))))
        ops.view(width=4, height=4)

    def do_automatic(self):
        panel = bpy.context.scene.evoloom
        if self.rng.random() < 0.05 and panel.kind in ("art", "flower"):
            panel.evolve.objective, panel.evolve.generations = "explore", 1
            ops.evolve(seed=0)
        panel.fit.photo = bpy.data.images.get("Photo") or bpy.data.images.new("Photo", 8, 8)
        panel.fit.shapes, panel.fit.effort = 2, "draft"
        self.any(
            [ops.fit, ops.fit, ops.continue_fit, ops.add_fit_layers, ops.lab_step, ops.view_fit]
        )()

    def do_set_a_control(self):
        panel = bpy.context.scene.evoloom
        group = self.any([panel, getattr(panel, panel.kind), getattr(panel, panel.kind)])
        usable = ("BOOLEAN", "ENUM", "FLOAT")
        rna = self.any(each for each in group.bl_rna.properties if each.type in usable)
        if rna.type == "ENUM":
            value = self.any(rna.enum_items.keys())
        elif rna.type == "BOOLEAN":
            value = self.rng.random() < 0.3
        else:
            value = self.rng.uniform(rna.soft_min, rna.soft_max)
        setattr(
            group,
            rna.identifier,
            [value] * rna.array_length if getattr(rna, "is_array", 0) else value,
        )

    def do_change_kind(self):
        bpy.context.scene.evoloom.kind = self.any(KINDS)

    def do_undo_or_redo(self):
        step = self.any([bpy.ops.ed.undo, bpy.ops.ed.undo, bpy.ops.ed.redo])
        for _ in range(self.any([1, 1, 3])):
            step()

    def do_switch_scenes(self):
        scenes = bpy.data.scenes
        if len(scenes) < 3:
            bpy.ops.scene.new(type=self.any(["EMPTY", "LINK_COPY", "NEW"]))
        elif self.rng.random() < 0.2:
            scenes.remove(self.any(each for each in scenes if each != bpy.context.scene))
        else:
            bpy.context.window.scene = self.any(scenes)

    def do_delete_or_rename(self):
        if made := self.any(ours()):
            if self.rng.random() < 0.7:
                bpy.data.batch_remove([made])
            else:
                made.name = f"Mine/{next(self.files)}"

    def do_choose_an_object(self):
        for obj in [each for each in bpy.data.objects if each.type == "MESH"][4:]:
            bpy.data.objects.remove(obj)
        bpy.context.view_layer.update()
        bpy.ops.object.select_all(action="DESELECT")
        if obj := self.any(
            each for each in bpy.context.scene.objects if each.name.startswith("Cube")
        ):
            obj.select_set(True)
            bpy.context.view_layer.objects.active = obj
        else:
            bpy.ops.mesh.primitive_cube_add()

    def do_reopen(self):
        if self.rng.random() < 0.15:
            reopen(self.folder)


def check_grid(scene):
    editing.sync(scene)
    lineage = scene.evoloom.lineage
    assert len(lineage.grids) <= lineages.MAX_GRIDS
    key = lineage.grid.active_key
    genome = lineages.genome(lineage, key)
    assert (
        genome.kind == scene.evoloom.kind and genome_file.digest(genome_file.dumps(genome)) == key
    )
    wish = thumbnails.for_grid(scene.evoloom, key)._replace(size=8)
    thumbnails.render(scene, [wish])
    picture = render(genome, 8, view=wish.view, turn=wish.turn)
    picture[..., :3] *= picture[..., 3:]
    expected = to_bytes(picture)[::-1]
    assert list(icons._previews[str(wish)].image_pixels) == expected.view("int32").ravel().tolist()


def test_a_thousand_operators_among_undo_reopening_and_deleting(scene, tmp_path):
    artist, went_through, memory = Artist(tmp_path), Counter(), []
    bpy.context.preferences.edit.undo_steps = 6
    names = [name for name in dir(artist) if name.startswith("do_")]
    operating = [
        "do_breed",
        "do_pick",
        "do_travel",
        "do_apply",
        "do_model",
        "do_files",
        "do_automatic",
    ]
    calls = 0
    while calls < 1000:
        panel = bpy.context.scene.evoloom
        panel.population_size, panel.triangles = 4, 2000
        name = artist.any(names + ["do_pick", "do_travel"] * 2)
        try:
            getattr(artist, name)()
        except RuntimeError as error:  # A refusal is fine.
            assert "Traceback" not in str(error), error
        else:
            went_through[name] += 1
        if name != "do_undo_or_redo":
            bpy.ops.ed.undo_push(message=name)
        calls += name in operating
        if artist.rng.random() < 0.2:
            check_grid(bpy.context.scene)
        if calls >= 400 + 600 * len(memory):
            gc.collect()
            memory.append(psutil.Process().memory_info().rss)
    assert min(went_through[name] for name in names) > 20, went_through
    assert memory[1] - memory[0] < 100e6


@pytest.mark.parametrize("method", ["IMAGES", "LIVE"])
def test_replacing_again_and_again_leaves_no_orphans(material_scene, method):
    material_scene.evoloom.use_live_preview, sizes = True, []
    for index in (0, 1, 2, 0, 1, 2):
        ops.select(index=index)
        ops.bake(size=8)
        ops.displace(subdivision=0, size=8)
        ops.apply(size=8, method=method)
        ops.view(width=4, height=4)
        sizes.append([len(getattr(bpy.data, name)) for name in COLLECTIONS])
    assert sizes[2] == sizes[5]
    assert [each.name for each in ours() if not each.users] in ([], ["Evoloom View"])


def jobs():
    cube, genome = bpy.data.objects["Cube"], active_genome()
    settings = baking.BakeOptions(Output((16, 16), preset="blender"))
    return {
        "apply": lambda: applying.apply(genome, [cube], applying.ApplyOptions(16)),
        "apply solid": lambda: applying.apply(
            genome, [cube], applying.ApplyOptions(16, projection=Projection.SOLID)
        ),
        "bake": lambda: baking.to_images(
            [cube], lambda obj: baking.order_for(obj, Source(genome), Projection.AUTO), settings
        ),
        "displace": lambda: displacing.displace(
            [cube], lambda _: Source(genome), DisplaceOptions("MODIFIER", "UV", levels=1, size=16)
        ),
        "shader": lambda: displacing.displace(
            [cube], lambda _: Source(genome), DisplaceOptions("SHADER", "UV", size=16)
        ),
        "model": lambda: models.make(
            editing.active_of_kind(bpy.context.scene, "flower"), Detail(), 16
        ),
    }


UPSETS = {
    "undo": bpy.ops.ed.undo,
    "load": lambda: bpy.ops.wm.read_homefile(use_factory_startup=True),
    "delete": lambda: bpy.data.objects.remove(bpy.data.objects["Cube"]),
    "edit": lambda: bpy.data.meshes["Cube"].clear_geometry(),
    "disable": lambda: (evoloom.unregister(), evoloom.register()),
}


@pytest.mark.parametrize("upset", UPSETS)
@pytest.mark.parametrize("name", ["apply", "apply solid", "bake", "displace", "shader", "model"])
def test_a_job_that_is_upset_at_any_step_ends_whole_or_leaves_nothing(addon, name, upset):
    for steps in count(1):
        bpy.ops.wm.read_homefile(use_factory_startup=True)
        bpy.ops.ed.undo_push()
        job = jobs()[name]()
        bpy.ops.ed.undo_push()
        if None in [next(job, None) for _ in range(steps)]:
            break
        UPSETS[upset]()
        try:
            finish(job)
        except InputError:
            assert not ours("materials", "images", "objects")
    assert steps > 1


def test_enabling_and_disabling_twenty_times_leaves_nothing_behind(scene):
    def traces():
        handlers = [
            len(getattr(bpy.app.handlers, name)) for name in ("load_pre", "load_post", "undo_post")
        ]
        return handlers, [name for name in dir(bpy.types) if name.startswith("EVOLOOM")]

    ops.mutate(seed=1)
    genome, enabled = active_genome(), traces()
    for _ in range(20):
        updates.request_sync(bpy.context.scene.evoloom)
        evoloom.unregister()
        try:
            assert not traces()[1] and not bpy.app.timers.is_registered(updates.tick)
        finally:
            evoloom.register()
    assert traces() == enabled and active_genome() == genome
