"""The README's picture: a new install, with a model textured in one click."""

import bpy
from driver import (
    FOLDER,
    finish_job,
    main_area,
    module,
    open_tab,
    ops,
    run,
    screenshot,
    settle,
    until,
    window,
)


def scenario():
    yield from open_tab()
    yield from until(lambda: window().scene.evoloom.lineage, "the first grid")
    bpy.data.batch_remove(list(bpy.data.objects))
    for x, add, index in (
        (-2.5, bpy.ops.mesh.primitive_uv_sphere_add, 0),
        (2.5, bpy.ops.mesh.primitive_uv_sphere_add, 6),
        (0, bpy.ops.mesh.primitive_monkey_add, 5),
    ):
        run(add, location=(x, 0, 0))
        run(bpy.ops.object.subdivision_set, level=2)
        run(bpy.ops.object.shade_smooth)
        run(ops.select, index=index)
        yield from finish_job(ops.apply, size=1024)
    space = main_area().spaces.active
    assert space.shading.type == "MATERIAL"
    space.overlay.show_outline_selected = space.overlay.show_cursor = False
    space.region_3d.view_rotation = (0.77, 0.63, 0.06, 0.08)
    space.region_3d.view_location, space.region_3d.view_distance = (0.9, 0, 0), 6.8
    yield from settle(10)
    # Until the shaders have compiled, the viewport shows plain gray.
    yield from until(lambda: not bpy.app.is_job_running("SHADER_COMPILATION"), "shaders", 400)
    yield from settle(20)
    area = main_area()
    top = window().height - area.y - area.height
    picture = screenshot()[top : top + area.height, area.x : area.x + area.width] / 255
    job = module("pipeline.files.image_files").write_picture(FOLDER / "panel.jpg", picture, {})
    module("evo_core.jobs").finish(job)
