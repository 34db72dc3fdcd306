"""Displace on models as artists build them: thin, split, rigged, bound and scattered."""

import bpy
import numpy as np
import pytest
from helpers import ops, pick, refusal
from placement_helpers import add, linked_copy, select

from evoloom.blender_data import compat
from evoloom.blender_data.meshes import mesh_data, stacks, targets

CLIFF = 9


def moved(obj):
    return mesh_data.positions(stacks.evaluated(obj))


@pytest.mark.parametrize("method", ["MODIFIER", "SHAPE_KEY"])
def test_a_thin_wall_stays_right_side_out(material_scene, method):
    pick(CLIFF)
    panel = add("grid", x_subdivisions=30, y_subdivisions=30)
    panel.modifiers.new("Thick", "SOLIDIFY").thickness = 0.005
    bpy.ops.object.modifier_apply(modifier="Thick")
    x, y, z = moved(panel).T
    inner = np.maximum(np.abs(x), np.abs(y)) < 0.9
    ops.displace(method=method, subdivision=0, strength=0.1, size=128)
    top, bottom = (moved(panel)[inner & side, 2] for side in (z > -0.001, z < -0.001))
    assert top.min() > bottom.max() and top.std() > 0.002


def test_the_shader_gets_a_welded_mesh(material_scene):
    cube = bpy.context.object
    cube.modifiers.new("Split", "EDGE_SPLIT")
    bpy.ops.object.modifier_apply(modifier="Split")
    ops.displace(method="SHADER", subdivision=1, size=16)
    assert len(cube.data.vertices) == 24 and len(moved(cube)) == 26
    ops.displace(method="BUMP", size=16)
    assert not cube.modifiers


def test_hard_edges_stay_hard_and_round_things_smooth(material_scene):
    cube = bpy.context.object
    ball = add("uv_sphere", location=(5, 0, 0))
    bpy.ops.object.shade_smooth()
    select(cube, ball)
    ops.displace(subdivision=0, strength=1e-6, size=16)
    for obj, (least, most) in ((cube, (0, 0.01)), (ball, (0.05, 0.3))):
        mesh = stacks.evaluated(obj)
        flat = np.repeat(
            mesh_data.floats(mesh.polygons, "normal", 3), mesh_data.face_sizes(mesh), 0
        )
        bend = np.linalg.norm(mesh_data.floats(mesh.corner_normals, "vector", 3) - flat, axis=1)
        assert least <= bend.max() < most


def test_the_budget_is_for_the_whole_selection_as_evaluated(scene):
    ops.add_formula(formula="x")
    cube = bpy.context.object
    cube.modifiers.new("Bevel", "BEVEL").segments = 3
    cubes = [cube, *(linked_copy(cube, location=(3 * at, 0, 0)) for at in range(1, 6))]
    select(*cubes)
    assert "the limit is" in refusal(ops.displace, subdivision=9)
    assert not any(targets.DISPLACEMENT in each.modifiers for each in cubes)
    ops.displace()
    assert 100_000 < sum(len(stacks.evaluated(each).polygons) for each in cubes) <= 600_000


def test_scattered_flowers_are_left_alone(scene):
    def sizes():
        instances = bpy.context.evaluated_depsgraph_get().object_instances
        return [len(each.object.data.polygons) for each in instances if each.is_instance]

    ground = add("plane", size=4)
    scene.evoloom.kind = "flower"
    pick(0)
    ops.scatter(count=2)
    scene.evoloom.kind, before = "art", sizes()
    select(ground)
    ops.displace(subdivision=2, size=16)
    assert before and sizes() == before and len(stacks.evaluated(ground).polygons) == 16


def test_a_rig_with_subdivision_stays_round(scene):
    cube = bpy.context.object
    cube.modifiers.new("Rig", "ARMATURE")
    cube.modifiers.new("Round", "SUBSURF").levels = 2
    ops.displace(subdivision=1, strength=0.01)
    assert np.linalg.norm(moved(cube), axis=1).max() < 0.9


def test_a_garment_stays_bound_and_so_does_its_body(scene):
    body, garment = add("ico_sphere"), add("uv_sphere", radius=1.1)
    garment.modifiers.new("Follow", "SURFACE_DEFORM").target = body
    bpy.ops.object.surfacedeform_bind(modifier="Follow")
    moved(garment)
    body.shape_key_add()
    jump = body.shape_key_add()
    jump.value = 1
    for point in jump.data:
        point.co.z += 2
    ops.displace(subdivision=1)
    assert moved(garment)[:, 2].mean() == pytest.approx(2, abs=0.1)
    select(body)
    assert "binding" in refusal(ops.displace, subdivision=1)


@pytest.mark.parametrize("stack", [["SOFT_BODY"], ["ARMATURE", "MULTIRES"]])
def test_it_goes_after_modifiers_that_must_come_first(scene, stack):
    ball = add("ico_sphere")
    for sort in stack:
        ball.modifiers.new(sort, sort)
    ops.displace(subdivision=1, strength=0.1)
    assert ball.modifiers[-1].name == targets.DISPLACEMENT
    assert len(stacks.evaluated(ball).polygons) == 240


@pytest.mark.parametrize("method", ["MODIFIER", "SHAPE_KEY"])
def test_other_slots_faces_stay_flat(scene, method):
    wall = add("grid", x_subdivisions=20, y_subdivisions=20)
    for _ in range(2):
        wall.data.materials.append(None)
    for face in wall.data.polygons:
        face.material_index = face.center.x > 0
    ops.add_formula(formula="sin(9 * y)")
    ops.displace(method=method, subdivision=1, strength=0.1)
    x, _, z = moved(wall).T
    assert not z[x > -0.01].any() and z[x < -0.01].std() > 0.01
    wall.active_material_index = 1
    ops.apply(size=8)
    assert np.array_equal(moved(wall)[:, 2], z)


def test_the_artists_changes_to_the_modifier_outlast_the_next_material(scene):
    cube = bpy.context.object
    cube.data.materials.append(None)
    ops.displace(subdivision=1)
    modifier = cube.modifiers[targets.DISPLACEMENT]
    compat.set_modifier_input(modifier, "Slot", 0)
    for index in (2, 3):
        pick(index)
        ops.apply(size=8)
        assert compat.modifier_input(modifier, "Slot") == 0
    assert modifier.node_group[targets.GENOME_PROPERTY] == targets.stored_genome(cube)
    group = modifier.node_group
    group.nodes.new("GeometryNodeTriangulate")
    pick(4)
    ops.apply(size=8)
    assert modifier.node_group == group


def test_a_shape_key_on_a_coarse_mesh_leaves_the_shading_of_the_relief(material_scene):
    cube = bpy.context.object
    ops.apply(size=16)
    ops.displace(method="SHAPE_KEY")
    assert cube.active_material.node_tree.nodes["Principled BSDF"].inputs["Normal"].is_linked
