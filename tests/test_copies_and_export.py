"""What objects share, and what of a placement reaches an exported file."""

import math

import bpy
import numpy as np
import pytest
from helpers import ops
from placement_helpers import (
    TILE,
    add,
    begin,
    brick_size,
    bricks,
    front,
    linked_copy,
    select,
    shown,
    stone,
    true_share,
    wood,
)

from evoloom.blender_data import compat
from evoloom.blender_data.meshes import mesh_data, targets
from evoloom.blender_data.state import grid

BRICK = pytest.approx((0.2, 0.1), rel=0.05)


def packed_images():
    return [each for each in bpy.data.images if each.packed_file]


@pytest.mark.parametrize("are_linked", [False, True])
def test_copies_share_a_material_and_have_marks_of_their_own(scene, tmp_path, are_linked):
    begin(stone())
    first = add(size=1)
    copies = [
        first,
        *(
            linked_copy(first, location=(4 * TILE * k, 0, 0), scale=(1 + k // 2 / 9,) * 3)
            for k in range(1, 12)
        ),
    ]
    for each in () if are_linked else copies:
        each.data = each.data.copy()
    select(*copies)
    ops.apply(size=64)
    assert len({each.active_material for each in copies}) == 1
    assert len({each.data for each in copies}) == (1 if are_linked else 12)
    assert not any(each.modifiers for each in copies) and min(map(true_share, copies)) == 1
    one, other = (front(tmp_path, each.location) for each in copies[:2])
    assert np.corrcoef(one.ravel(), other.ravel())[0, 1] < 0.5


@pytest.mark.parametrize("method", ["IMAGES", "LIVE"])
def test_a_stretched_or_tilted_copy_has_true_bricks(scene, tmp_path, method):
    begin(bricks())
    first = add(size=1)
    stretched = linked_copy(
        first, location=(4, 0, 0), scale=(2.2, 1, 1.5), rotation_euler=(0, 0, math.pi / 2)
    )
    stretched.scale.y = 1.7
    tilted = linked_copy(first, location=(8, 0, 0), rotation_euler=(0, math.pi / 2, 0))
    select(first, stretched, tilted)
    ops.apply(size=128, method=method)
    for each in (first, stretched, tilted):
        assert brick_size(front(tmp_path, each.location)) == BRICK


def test_a_wider_copy_of_a_tower_still_closes(scene):
    begin(bricks())
    first = add("cylinder", end_fill_type="NOTHING")
    wider = linked_copy(first, location=(9, 0, 0), scale=(1.3, 1.3, 1))
    select(first, wider)
    ops.apply(size=8)
    assert np.ptp(shown(wider)[1][..., 0]) == pytest.approx(10, abs=1e-3)


def test_a_copy_in_another_material_leaves_the_first_as_it_was(scene):
    begin(bricks())
    first = add(scale=(1, 1, 3))
    ops.apply(size=8)
    before = shown(first)[1]
    other = select(linked_copy(first, location=(5, 0, 0)))
    grid.add(scene, wood())
    ops.apply(size=8)
    np.testing.assert_array_equal(shown(first)[1], before)
    assert true_share(other) < 0.5  # Its grain stands upright.


def test_one_candidate_is_packed_once_unless_it_was_painted_on(scene):
    begin(stone())
    cubes = []
    for place in range(3):
        cubes.append(add(location=(3 * place, 0, 0)))
        ops.apply(size=16)
        cubes[0].active_material.use_backface_culling = True
    count = len(packed_images())
    assert len({each.active_material.node_tree.nodes["basecolor"].image for each in cubes}) == 1
    assert cubes[0].active_material != cubes[1].active_material == cubes[2].active_material
    cubes[0].active_material.node_tree.nodes["basecolor"].image.pixels[0] = 0.123
    ops.apply(size=16)
    assert len(packed_images()) == 2 * count


def test_one_button_replaces_a_material_on_everything(scene):
    begin(bricks())
    old, other = bpy.data.materials.new("Old"), bpy.data.materials.new("Other")
    wall, house, bystander = (add(location=(4 * place, 0, 0)) for place in range(3))
    for obj, materials in ((wall, [old]), (house, [other, old, old]), (bystander, [other])):
        for material in materials:
            obj.data.materials.append(material)
    house.data.polygons[0].material_index = 1
    select(wall)
    ops.replace(size=8)
    new = wall.active_material
    assert [slot.material for slot in house.material_slots] == [other, new, new]
    assert house.active_material_index == 0 and bystander.active_material == other
    assert old.use_fake_user
    house.active_material_index = 1
    assert true_share(wall) == true_share(house) == 1


def painted_material():
    material = compat.new_material("Mine")
    material.node_tree.nodes.new("ShaderNodeTexImage")
    return material


def test_the_placement_comes_first_and_the_artists_maps_stay_theirs(scene):
    begin(bricks())
    obj = add()
    obj.data.uv_layers.active = obj.data.uv_layers.new(name="Light")
    compat.uv_pins(obj.data.uv_layers["UVMap"])[3].value = True
    obj.data.materials.append(painted_material())
    obj.data.materials.append(None)
    obj.data.polygons[0].material_index = obj.active_material_index = 1
    before = mesh_data.uvs(obj.data, "UVMap")
    ops.apply(size=8)
    layers = obj.data.uv_layers
    assert layers.keys() == [targets.PLACEMENT, "UVMap", "Light"]
    assert (
        layers.active.name == "Light"
        and layers["UVMap"].active_render
        and compat.uv_pins(layers["UVMap"])[3].value
    )
    np.testing.assert_array_equal(mesh_data.uvs(obj.data, "UVMap"), before)
    np.testing.assert_array_equal(mesh_data.uvs(obj.data, targets.PLACEMENT)[4:], before[4:])


def test_the_first_map_stays_where_another_object_needs_it(scene, capfd):
    begin(bricks())
    obj = add()
    obj.data.materials.append(painted_material())
    linked_copy(obj, location=(5, 0, 0))
    select(obj)
    ops.apply(size=8)
    assert obj.data.uv_layers[0].name == "UVMap" and "first UV map" in capfd.readouterr().out


@pytest.mark.parametrize("has_uvs", [False, True])
@pytest.mark.parametrize("suffix", ["glb", "fbx"])
def test_a_default_apply_comes_through_the_exporters(scene, tmp_path, capfd, suffix, has_uvs):
    begin(bricks(variety=1))
    add(calc_uvs=has_uvs, scale=(2, 1, 1))
    ops.apply(size=128)
    assert "bake first" not in capfd.readouterr().out
    before, path = front(tmp_path), str(tmp_path / f"wall.{suffix}")
    if suffix == "glb":
        bpy.ops.export_scene.gltf(filepath=path)
    else:
        bpy.ops.export_scene.fbx(
            filepath=path, object_types={"MESH"}, path_mode="COPY", embed_textures=True
        )
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    (bpy.ops.import_scene.gltf if suffix == "glb" else bpy.ops.import_scene.fbx)(filepath=path)
    assert np.corrcoef(front(tmp_path).ravel(), before.ravel())[0, 1] > 0.95


@pytest.mark.parametrize("case", ["live nodes", "linked copy", "modifier", "Hide Repeats"])
def test_the_status_says_what_needs_a_bake_first(scene, capfd, case):
    begin(bricks())
    obj = add()
    if case == "linked copy":
        select(obj, linked_copy(obj, location=(5, 0, 0)))
    elif case == "modifier":
        obj.modifiers.new("Array", "ARRAY")
    ops.apply(
        size=8,
        method="LIVE" if case == "live nodes" else "IMAGES",
        hide_repeats=case == "Hide Repeats",
    )
    assert case in capfd.readouterr().out.partition("bake first")[2]
