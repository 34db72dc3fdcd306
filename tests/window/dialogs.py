"""The dialogs of Bake and Displace show what they will use, and Cycles bakes inside the window."""

import bpy
from driver import main_area, module, open_tab, ops, press, run, screenshot, settle, until, window


def confirm(operator, name, **properties):
    area = main_area()
    x, y = area.x + area.width // 3, area.y + area.height * 2 // 3
    window().event_simulate("MOUSEMOVE", "NOTHING", x=x, y=y)
    yield from settle()
    with bpy.context.temp_override(window=window(), area=area, region=area.regions[-1]):
        operator("INVOKE_DEFAULT", **properties)
    yield from settle(12)
    screenshot(name)
    yield from press("RET", x, window().height - 1 - y)
    yield from until(lambda: not module("operators.base").modal_job, name, 120)


def scenario():
    yield from open_tab()
    yield from until(lambda: window().scene.evoloom.lineage, "the first grid")
    yield from until(
        lambda: not module("blender_data.state.first_run").is_running(), "compiling", 200
    )
    targets, cube = module("blender_data.meshes.targets"), bpy.data.objects["Cube"]
    run(ops.select, index=1)
    run(ops.apply, size=256)
    worn = cube.active_material[targets.GENOME_PROPERTY]
    run(ops.randomize, seed=1)
    yield from confirm(ops.displace, "dialog_displace", subdivision=4)
    assert cube.modifiers[targets.DISPLACEMENT].node_group[targets.GENOME_PROPERTY] == worn

    edited = cube.active_material
    tree = edited.node_tree
    tree.links.new(
        tree.nodes.new("ShaderNodeTexChecker").outputs[0],
        tree.nodes["Principled BSDF"].inputs["Base Color"],
    )
    yield from confirm(ops.bake, "dialog_bake", size=128)
    assert cube.active_material[targets.ORIGINAL_PROPERTY] == edited
    assert len(bpy.data.scenes) == 1
    yield from settle(12)
    screenshot("baked_by_cycles")
