"""Every panel draws, for every kind, without an error and without the heavy parts of the core."""

import sys
import traceback

import bpy
from driver import main_area, module, open_tab, ops, run, screenshot, settle, until, window

HEAVY = ("genome_file", "lineages", "rendering", "evaluator", "breeding", "numpy", "json")


def watched(draw, name, drawn, faults):
    def note(frame, event, _):
        if event == "call" and any(each in frame.f_globals["__name__"] for each in HEAVY):
            faults.add(f"{name} calls {frame.f_globals['__name__']}.{frame.f_code.co_name}")

    def wrapper(self, context):
        drawn.add(name)
        sys.setprofile(note)
        try:
            draw(self, context)
        except Exception:
            faults.add(traceback.format_exc())
        sys.setprofile(None)

    return wrapper


def scenario():
    drawn, faults, panels = set(), set(), module("panels")
    names = {name for name in dir(bpy.types) if name.startswith("EVOLOOM_PT_view_3d")}
    classes = {name: getattr(bpy.types, name) for name in names}
    panels.unregister()
    for name, each in classes.items():
        each.bl_options, each.draw = set(), watched(each.draw, name, drawn, faults)
    panels.register()

    yield from open_tab()
    yield from until(lambda: window().scene.evoloom.lineage, "the first grid")
    yield from until(
        lambda: not module("blender_data.state.first_run").is_running(), "compiling", 200
    )
    settings = window().scene.evoloom
    settings.fit.photo = bpy.data.images.new("Photo", 8, 8)
    settings.evolve.objective, settings.evolve.generations = "explore", 1
    for operator in (ops.fit, ops.evolve, ops.lab_step):
        run(operator)
    for settings.kind in module("evo_core.kinds.registry").KINDS:
        run(ops.mutate)
        main_area().tag_redraw()
        yield from settle()
    screenshot("all_open")
    assert drawn == names, names - drawn
    assert not faults, faults
