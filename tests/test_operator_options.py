"""Each operator's properties reach their effect, and each says why it cannot run."""

import bpy
import numpy as np
import pytest
from fit_helpers import EVERY_FORM, landscape, write_image
from helpers import active_genome, grid_genomes, only_a_plane, ops, pick, read_image, refusal

from evoloom.blender_data import compat
from evoloom.blender_data.state import fits
from evoloom.evo_core import build_model, render, save
from evoloom.evo_core.evolution.starters import starters
from evoloom.evo_core.kinds.cppn import animation
from evoloom.evo_core.rendering import displacement
from evoloom.evo_core.steering import Steering


@pytest.fixture
def settings(scene):
    scene.evoloom.population_size = 3
    return scene.evoloom


def rgb(path):
    return read_image(path)[..., :3]


def heights(obj):
    mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    return np.array([each.co.z for each in mesh.vertices])


def pixels(image):
    return np.reshape(image.pixels[:], (image.size[1], image.size[0], 4))[::-1]


def flat_pattern():
    """A plane, and Art whose height is 0.75 all over."""
    ops.add_formula(formula="1/3")
    return only_a_plane()


def assert_refusals(reasons):
    for name, reason in reasons.items():
        assert reason in refusal(getattr(ops, name)), name


def test_a_new_scene_says_what_each_button_lacks(settings):
    assert_refusals(
        {"mate": "Click one or two", "back": "no earlier", "forward": "no later"}
        | {"resume": "made neither", "stop": "Nothing is running", "lab_save": "Run the"}
        | {"to_neat": "CPPN kind", "animate": "CPPN kind", "scatter": "Flower kind"}
        | {"make_fleet": "Ship kind", "use_skin": "Ship kind", "big_view": "no grid"}
        | dict.fromkeys(("add_to_scene", "export_model"), "not a model")
        | dict.fromkeys(("fit", "paint_importance", "evolve"), "Choose a photo")
        | dict.fromkeys(("continue_fit", "view_fit", "apply_fit", "export_fit"), "Fit a photo")
    )


def test_edit_mode_and_a_missing_mesh_are_named(settings):
    settings.kind = "flower"
    fits.store(bpy.context.scene, EVERY_FORM)
    bpy.ops.object.mode_set(mode="EDIT")
    adding = ("apply", "add_to_scene", "scatter", "export_model", "add_fit_layers")
    assert_refusals(dict.fromkeys(adding, "Object Mode") | {"bake": "Edit", "displace": "Edit"})
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.object.text_add()
    assert_refusals({"scatter": "Click a mesh", "bake": "Select a mesh", "copy_formula": "Art"})


def test_pictures_show_the_previews_view_and_turn(settings, tmp_path):
    settings.kind, settings.view, settings.turn = "shirt", "ball", 92
    expected = render(active_genome(), (24, 16), view="ball", turn=90)
    ops.export_picture(filepath=str(tmp_path / "a"), width=24, height=16, file_format="TIFF")
    ops.view(width=24, height=16)
    for found in (read_image(tmp_path / "a.tif"), pixels(bpy.data.images["Evoloom View"])):
        assert found[..., :3] == pytest.approx(expected[..., :3], abs=0.01)


def test_an_animation_takes_its_options(settings, tmp_path):
    settings.kind = "cppn"
    common = {"directory": str(tmp_path), "name": "a", "frames": 4, "width": 12, "height": 8}
    ops.animate(**common, reach=1.0, seed=3)
    expected = render(animation.walk(active_genome(), 1.0, 3)(0.5)[0], (12, 8))[..., :3]
    assert rgb(tmp_path / "a_0003.png") == pytest.approx(expected, abs=0.02)
    assert "pick two" in refusal(ops.animate, **common, mode="MORPH")
    pick(2, 1)
    assert "a_000" in refusal(ops.animate, **common, mode="MORPH")
    ops.animate(**common, mode="MORPH", overwrite=True)
    for name, index in (("a_0001.png", 2), ("a_0004.png", 1)):
        expected = render(grid_genomes()[index], (12, 8))[..., :3]
        assert np.abs(rgb(tmp_path / name) - expected).mean() < 0.01


def test_exported_maps_take_their_options(settings, tmp_path):
    settings.kind = "material"
    options = {"directory": str(tmp_path), "name": "a/b", "template": "{map}.{name}"}
    ops.export_maps(**options, size=8, preset="unity-hdrp", height_format="exr")
    assert {"mask.a_b.png", "height.a_b.exr"} < {each.name for each in tmp_path.iterdir()}
    assert "a_b" in refusal(ops.export_maps, **options, size=16)
    ops.export_maps(**options, size=16, overwrite=True)
    assert rgb(tmp_path / "basecolor.a_b.png").shape == (16, 16, 3)


def test_a_prints_pixels_are_its_inches_times_its_dpi(settings, tmp_path):
    settings.kind = "shirt"
    ops.export_print(filepath=str(tmp_path / "a"), centimeters=5.08, dpi=20)
    expected = render(active_genome(), 40, view="print")[..., 3]
    assert read_image(tmp_path / "a.png")[..., 3] == pytest.approx(expected, abs=0.01)


def test_a_photo_gives_as_many_colors_as_asked(settings, tmp_path):
    ops.palette_from_photo(filepath=str(write_image(tmp_path / "a.png", landscape())), stops=3)
    assert len(active_genome().style.palette) == 3


@pytest.mark.parametrize(
    ("operator", "panel", "given", "detail"),
    [
        ("add_to_scene", (3000, False), {}, (3000, False)),
        ("add_to_scene", (3000, True), {}, (3000, True)),
        ("add_to_scene", (3000, True), {"triangles": 6000, "low_poly": False}, (6000, False)),
        ("apply", (3000, False), {}, (3000, False)),
    ],
)
def test_a_model_has_the_panels_detail_unless_told(settings, operator, panel, given, detail):
    settings.kind, (settings.triangles, settings.low_poly) = "flower", panel
    getattr(ops, operator)(size=16, **given)
    assert len(bpy.context.object.data.polygons) == len(build_model(active_genome(), *detail).sizes)
    assert {tuple(each.size) for each in bpy.data.images if each.packed_file} == {(16, 16)}


def test_a_ship_arrives_whole_in_the_scenes_units(settings):
    bpy.context.scene.unit_settings.scale_length = 0.01
    settings.kind = "ship"
    settings.ship.meters = 30
    ops.add_to_scene(size=16, low_poly=True)
    bpy.context.view_layer.update()
    obj, model = bpy.context.object, build_model(active_genome(), low_poly=True)
    assert obj.dimensions.y == pytest.approx(3000, rel=1e-3)
    assert [each.material_index for each in obj.data.polygons] == model.slots.tolist()
    assert all(each.use_backface_culling for each in obj.data.materials)
    normals = np.array([each.vector for each in obj.data.corner_normals])
    assert np.abs(normals - model.normals).mean() < 0.005


def test_scattering_plants_the_picked_and_the_pinned_in_the_scenes_units(settings):
    bpy.context.scene.unit_settings.scale_length = 0.5
    settings.kind, settings.population_size = "flower", 4
    ground = only_a_plane(10)
    pick(0, 1)
    ops.pin(index=3)
    ops.scatter(count=300)
    assert len(bpy.data.collections["Evoloom Flower Bed"].objects) == 3

    def planted():
        ground.update_tag()
        every = bpy.context.evaluated_depsgraph_get().object_instances
        return [(e.object.name, e.matrix_world.copy()) for e in every if e.is_instance]

    first = planted()
    sizes = [matrix.to_scale().x for _, matrix in first]
    assert 220 < len(first) < 380 and len({name for name, _ in first}) == 3
    assert 1.39 < min(sizes) < 1.5 and 2.4 < max(sizes) < 2.51
    assert len(heights(ground)) == 4
    compat.set_modifier_input(ground.modifiers[0], "Seed", 1)
    assert planted()[0][1].translation != first[0][1].translation


@pytest.mark.parametrize(("kind", "sort"), [("art", "materials"), ("flower", "objects")])
def test_an_asset_is_tagged_numbered_and_leaves_namesakes_alone(settings, tmp_path, kind, sort):
    settings.kind, settings.low_poly = kind, True
    name = {"materials": "Material", "objects": "Cube"}[sort]
    before = {each.name: each for each in getattr(bpy.data, sort)}
    for _ in range(2):
        ops.save_asset(directory=str(tmp_path), name=f" {name} ", size=16)
    assert {each.name: each for each in getattr(bpy.data, sort)} == before
    path = tmp_path / f"{name} 2.blend"
    with bpy.data.libraries.load(str(path), link=True, assets_only=True) as (there, here):
        assert getattr(there, sort) == [name]
        setattr(here, sort, [name])
    assert set(getattr(here, sort)[0].asset_data.tags.keys()) == {"Evoloom", kind.title()}
    assert {tuple(each.size) for each in bpy.data.images if each.packed_file} == {(16, 16)}


@pytest.mark.parametrize("method", ["MODIFIER", "SHAPE_KEY"])
@pytest.mark.parametrize(
    ("options", "rise"),
    [
        ({"strength": 2, "mid_level": 0.25}, 1.0),
        ({"strength": 2, "mid_level": 0.0}, 1.5),
        ({"strength": -2, "mid_level": 1.0}, 0.5),
        ({"strength": 2, "keep_volume": False}, 0.5),
        ({"strength": 2, "mid_level": 0.25, "keep_volume": True}, 0.0),
    ],
)
def test_a_surface_rises_by_its_height_over_the_mid_level(settings, method, options, rise):
    plane = flat_pattern()
    ops.displace(method=method, subdivision=1, **options)
    assert heights(plane) == pytest.approx(rise, abs=0.005)
    assert len(heights(plane)) == (9 if method == "MODIFIER" else 4)


def test_each_method_of_displacing_replaces_the_last(settings):
    plane = flat_pattern()
    options = {"strength": 0.5, "mid_level": 0.25, "subdivision": 2, "size": 16}
    ops.displace(method="SHAPE_KEY", **options)
    ops.displace(method="MODIFIER", **options)
    assert heights(plane) == pytest.approx(0.25, abs=0.005)
    ops.add_formula(formula="x")
    ops.displace(method="SHADER", **options)
    (modifier,) = plane.modifiers
    assert (modifier.subdivision_type, modifier.levels, modifier.render_levels) == ("SIMPLE", 2, 2)
    (node,) = (n for n in plane.active_material.node_tree.nodes if n.type == "DISPLACEMENT")
    assert [node.inputs[name].default_value for name in ("Scale", "Midlevel")] == [0.5, 0.25]
    method = "DISPLACEMENT" if bpy.app.version < (5, 0) else "BOTH"  # 4.5 would shade it twice.
    assert plane.active_material.displacement_method == method
    ops.displace(method="BUMP", **options)
    assert not plane.modifiers and plane.active_material.displacement_method == "BUMP"


def test_displacing_refuses_what_it_cannot_honor(settings):
    plane = flat_pattern()
    assert "no vertex group Top" in refusal(ops.displace, vertex_group="Top")
    plane.vertex_groups.new(name="Top")
    for method in ("SHADER", "BUMP"):
        assert "cannot read" in refusal(ops.displace, vertex_group="Top", method=method)
    bpy.data.objects.new("Twin", plane.data)
    assert "shared" in refusal(ops.displace, method="SHAPE_KEY")
    assert not plane.modifiers and not plane.data.shape_keys


def test_a_vertexs_height_is_averaged_with_its_neighbors():
    places, up = np.eye(3, dtype=np.float32), np.tile(np.float32([0, 0, 1]), (3, 1))
    edges, scale = np.array([[0, 1], [1, 2]]), np.float32([1, 1, 2])
    heights, solid, free = np.float32([6, 0, 0]), np.zeros(3, np.float32), np.ones(3, bool)
    moves = displacement.offsets(heights, places, up, edges, scale, 1.0, 1.0, solid, free)
    assert moves == pytest.approx(up * [[1], [0.5], [-0.5]])
    assert displacement.vertex_spacing(8.0, 32) == 0.5


@pytest.mark.parametrize(
    ("panel", "given"), [("LIVE", {}), ("IMAGES", {"method": "LIVE"}), ("IMAGES", {})]
)
def test_apply_takes_the_panels_method_unless_told(settings, panel, given):
    settings.apply_as = panel
    ops.apply(size=16, **given)
    used = {node.type for node in bpy.context.object.active_material.node_tree.nodes}
    assert ("TEX_IMAGE" in used) == (given.get("method", panel) == "IMAGES")


def test_a_fit_is_viewed_and_added_at_the_size_asked_for(settings):
    fits.store(bpy.context.scene, EVERY_FORM)
    ops.view_fit(size=30)
    assert tuple(bpy.data.images["Evoloom Fit"].size) == (30, 20)
    ops.add_fit_layers(size=6)
    bpy.context.view_layer.update()
    assert sorted(bpy.context.object.dimensions)[1:] == pytest.approx([4, 6], abs=0.01)
    assert "frames" in refusal(ops.add_fit_layers, animate=True, frames=1)


def test_a_fits_format_gives_its_suffix_and_frames(settings, tmp_path):
    fits.store(bpy.context.scene, EVERY_FORM)
    for name in ("IMAGE", "SVG", "JSON", "FRAMES", "ANIMATED_SVG"):
        ops.export_fit(filepath=str(tmp_path / name), file_format=name, size=30, frames=2)
    written = {"IMAGE.png", "SVG.svg", "JSON.json", "ANIMATED_SVG.svg"}
    assert {each.name for each in tmp_path.iterdir()} == written | {
        "FRAMES_0001.png",
        "FRAMES_0002.png",
    }
    assert (tmp_path / "ANIMATED_SVG.svg").read_text() != (tmp_path / "SVG.svg").read_text()
    assert rgb(tmp_path / "IMAGE.png").shape == (20, 30, 3)


def test_loading_a_genome_switches_to_its_kind(settings, tmp_path):
    flower = starters("flower", 6, Steering())[-1]
    save(flower, tmp_path / "a.json")
    ops.load(filepath=str(tmp_path / "a.json"))
    assert settings.kind == "flower" and active_genome() == flower
    assert settings.flower.count == flower.petals.count


def test_an_asset_has_the_panels_detail(settings, tmp_path):
    settings.kind, settings.low_poly = "flower", True
    ops.save_asset(directory=str(tmp_path), name="Rose", size=8)
    with bpy.data.libraries.load(str(tmp_path / "Rose.blend")) as (_, here):
        here.objects = ["Rose"]
    expected = build_model(active_genome(), low_poly=True)
    assert len(here.objects[0].data.polygons) == len(expected.sizes)
