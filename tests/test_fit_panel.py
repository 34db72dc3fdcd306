"""The operators. Timers do not fire without a window, so these call `tick` themselves."""

from dataclasses import replace
from threading import Event

import bpy
import numpy as np
import pytest
from fit_helpers import EVERY_FORM, landscape, picture, rmse, write_image
from helpers import cycles_picture, only_a_plane, ops, read_image, refusal, reopen, top_view

import evoloom
from evoloom.blender_data.materials import image_photos
from evoloom.blender_data.meshes import mesh_data, stacks
from evoloom.blender_data.state import fit_preview, fits, icons, updates
from evoloom.evo_core import fit, load, save
from evoloom.evo_core.color.srgb import decode_srgb
from evoloom.evo_core.jobs import finish
from evoloom.operators import background

PHOTO = landscape()


@pytest.fixture
def settings(scene, tmp_path):
    settings = scene.evoloom.fit
    settings.photo = bpy.data.images.load(str(write_image(tmp_path / "photo.png", PHOTO)))
    settings.shapes, settings.effort = 30, "quick"
    return settings


def stored():
    return fits.stored(bpy.context.scene)


def read(image):
    return finish(image_photos.read_image(image, lambda width, height: (width, height))).pixels


def opaque(pixels):
    return np.dstack([pixels, np.ones(pixels.shape[:2])]).astype(np.float32)


def start_a_long_fit():
    scene, stop = bpy.context.scene, Event()
    scene.evoloom.fit.shapes, scene.evoloom.fit.effort = 5000, "best"
    background.start(background.Running("Fit", fits.run(scene, 0, False, stop.is_set), stop))
    while background.running.done == 0:
        background.tick()


def stop_and_wait():
    ops.stop()
    while background.tick():
        pass


def test_the_panel_gives_what_python_gives(settings, tmp_path):
    settings.forms, settings.evolve_opacity, settings.detail = {"circle", "polygon"}, True, 0.5
    ops.fit(seed=3)
    options = {"forms": ["polygon", "circle"], "alpha": None, "detail": 0.5, "effort": "quick"}
    assert stored() == fit(read_image(tmp_path / "photo.png"), shapes=30, seed=3, **options)
    assert settings.caption.startswith("30 shapes, error ")


def test_buttons_say_why_they_are_disabled(scene, tmp_path):
    assert "Choose a photo" in refusal(ops.fit)
    for operator in (ops.continue_fit, ops.apply_fit, ops.add_fit_layers, ops.export_fit):
        assert "Fit a photo" in refusal(operator)
    (tmp_path / "notes.png").write_text("a shopping list")
    scene.evoloom.fit.photo = bpy.data.images.load(str(tmp_path / "notes.png"))
    assert "notes.png: this is not an image" in refusal(ops.fit)
    scene.evoloom.fit.forms = set()
    assert "at least one" in refusal(ops.fit)


def test_any_blender_image_can_be_the_photo(settings, tmp_path):
    settings.photo.pack()
    (tmp_path / "photo.png").unlink()
    assert rmse(read(settings.photo), PHOTO) < 0.5
    settings.photo.pixels.foreach_set(opaque(PHOTO).ravel())  # Painted upside down.
    assert rmse(read(settings.photo), PHOTO[::-1]) < 0.5
    generated = bpy.data.images.new("Float", 96, 64, float_buffer=True)
    generated.pixels.foreach_set(opaque(decode_srgb(PHOTO[::-1])).ravel())
    assert rmse(read(generated), PHOTO) < 0.1
    top_view(16, span=4)
    rendered = cycles_picture(tmp_path)
    assert rmse(read(bpy.data.images["Render Result"]), rendered) < 1


def test_a_fit_continues_after_reopening_and_from_its_file(settings, tmp_path):
    settings.forms, settings.opacity = {"ellipse"}, 0.8
    ops.fit(seed=0)
    first = stored()
    ops.export_fit(filepath=str(tmp_path / "a"), file_format="JSON")
    reopen(tmp_path).evoloom.fit.shapes = 50
    assert stored() == first == load(tmp_path / "a.json")
    ops.continue_fit(seed=0)
    assert len(stored().shapes) == 50 and rmse(picture(stored()), PHOTO) < rmse(
        picture(first), PHOTO
    )

    bpy.ops.wm.read_homefile(use_factory_startup=True)
    ops.open_fit(filepath=str(tmp_path / "a.json"))
    settings = bpy.context.scene.evoloom.fit
    assert (settings.shapes, settings.forms, settings.options().alpha) == (30, {"ellipse"}, 204)
    assert "Choose a photo" in refusal(ops.continue_fit)
    settings.photo = bpy.data.images.new("Square", 8, 8)
    assert "other proportions" in refusal(ops.continue_fit) and stored() == first


def test_a_painted_mask_counts_and_is_saved(settings, tmp_path):
    ops.fit(seed=0)
    plain = picture(stored())
    ops.paint_importance()
    pixels = np.reshape(settings.mask.pixels[:], (512, 768, 4)).astype(np.float32)
    assert pixels[..., 0].max() == 0 and pixels[..., 1].std() > 0.05
    pixels[:225, 384:] = 1  # The bottom right.
    settings.mask.pixels.foreach_set(pixels.ravel())
    ops.fit(seed=0)
    corner = np.s_[38:, 48:]
    assert rmse(picture(stored())[corner], PHOTO[corner]) < 0.85 * rmse(
        plain[corner], PHOTO[corner]
    )
    assert read(reopen(tmp_path).evoloom.fit.mask)[-1, -1, 0] == 1


def test_stop_keeps_the_result_so_far_as_one_undo_step(settings):
    bpy.ops.ed.undo_push()
    start_a_long_fit()
    assert "Wait for Fit" in refusal(ops.fit)
    stop_and_wait()
    assert 0 < len(stored().shapes) < 5000
    bpy.ops.ed.undo()
    assert not bpy.context.scene.evoloom.fit.key


def test_stopping_before_the_first_shape_keeps_the_earlier_fit(settings):
    fits.store(bpy.context.scene, EVERY_FORM)
    assert "Stopped" in finish(fits.run(bpy.context.scene, 0, False, lambda: True))
    assert stored() == EVERY_FORM


def test_a_running_fit_survives_undo_and_the_loss_of_its_images_and_objects(settings):
    ops.paint_importance()
    for _ in range(2):
        bpy.ops.ed.undo_push()
    start_a_long_fit()
    bpy.ops.ed.undo()
    background.tick()
    bpy.data.batch_remove([*bpy.data.images, *bpy.data.objects])
    background.tick()
    stop_and_wait()
    blank = replace(stored(), shapes=())
    assert rmse(picture(stored()), PHOTO) < rmse(picture(blank), PHOTO)


def test_a_running_fit_ends_cleanly_with_its_scene(settings, capsys):
    start_a_long_fit()
    bpy.data.scenes.new("Other")
    bpy.data.scenes.remove(bpy.context.scene)
    assert background.tick() is None and background.running is None
    assert (
        "scene has been removed" in capsys.readouterr().out
        and not bpy.context.scene.evoloom.fit.key
    )


def test_a_file_saved_during_a_fit_has_it_and_loading_one_ends_it(settings, tmp_path, monkeypatch):
    monkeypatch.setattr(fits, "_SECONDS_BETWEEN_STORES", 0)
    start_a_long_fit()
    while not settings.key or not stored().shapes:
        assert background.tick()
    reopen(tmp_path)
    assert background.running is None and background.tick() is None and stored().shapes


def test_disabling_the_add_on_ends_the_fit_and_keeps_it(settings):
    start_a_long_fit()
    finish(fit_preview.draw(EVERY_FORM, fit_preview.LIVE))
    evoloom.unregister()
    try:
        assert background.running is None and not bpy.app.timers.is_registered(background.tick)
        assert fit_preview.shown == fit_preview.NOTHING and not icons.has(fit_preview.ICON)
    finally:
        evoloom.register()
    assert stored().shapes


def test_the_preview_shows_the_stored_fit_or_why_not(settings):
    fits.store(bpy.context.scene, EVERY_FORM)
    updates.request_fit(settings)
    assert bpy.app.timers.is_registered(updates.tick)
    while updates.tick():
        pass
    shown = np.reshape(icons._previews["fit"].image_pixels_float[:], (341, 512, 4))[::-1]
    assert rmse(shown, picture(EVERY_FORM, 512)) < 0.5
    settings.genome, settings.key = '{"format": 9, "kind": "shapes"}', "newer"
    updates.request_fit(settings)
    updates.tick()
    assert "newer Evoloom" in fit_preview.shown.problem


def test_a_translucent_preview_is_premultiplied_once(settings):
    veil = replace(EVERY_FORM, background=(255, 255, 255, 128), shapes=())
    finish(fit_preview.draw(veil, fit_preview.LIVE))
    shown = np.array(icons._previews["fit"].image_pixels_float[:])
    assert np.allclose(shown, 128 / 255, atol=1 / 255)


@pytest.mark.parametrize("has_uvs", [True, False])
def test_the_material_shows_the_picture(scene, tmp_path, has_uvs):
    fits.store(scene, EVERY_FORM)
    plane = only_a_plane()
    plane.scale.y = 2 / 3
    if not has_uvs:
        plane.data.uv_layers.remove(plane.data.uv_layers[0])
    bpy.context.view_layer.update()
    own = plane.active_material = bpy.data.materials.new("Own")
    ops.apply_fit(size=64)
    ops.apply_fit(size=240)
    assert own.use_fake_user and [
        image.packed_file is not None for image in bpy.data.images if "Shapes" in image.name
    ] == [True]
    plane.active_material.node_tree.nodes["Principled BSDF"].inputs[
        "Specular IOR Level"
    ].default_value = 0
    top_view(60)
    assert rmse(cycles_picture(tmp_path)[10:50], picture(EVERY_FORM)) < 6


def face_the_camera():
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    bpy.context.object.rotation_euler.x = 0
    top_view(192)


def test_layers_render_as_the_picture_and_never_share_a_height(scene, tmp_path):
    genome = fit(PHOTO, shapes=80, forms=["triangle", "rotated-ellipse"], effort="quick", seed=0)
    fits.store(scene, genome)
    ops.add_fit_layers()
    mesh = bpy.context.object.data
    assert len(mesh.polygons) == 81 and not mesh.validate()
    assert np.diff(mesh_data.floats(mesh.polygons, "center", 3)[:, 2]).min() > 1e-4
    assert mesh_data.floats(mesh.polygon_normals, "vector", 3)[:, 2].min() > 0.99
    assert (np.abs(mesh_data.positions(mesh)[:, :2]).max(axis=0) <= (1.0001, 0.6667)).all()
    face_the_camera()
    assert rmse(cycles_picture(tmp_path)[32:160], picture(genome, 192)) < 4


def test_the_build_up_runs_from_the_background_to_every_shape(scene):
    fits.store(scene, EVERY_FORM)
    scene.frame_start = 11
    ops.add_fit_layers(animate=True, frames=8)
    counts = []
    for frame in range(11, 20):
        scene.frame_set(frame)
        counts.append(len(stacks.evaluated(bpy.context.object).polygons))
    assert counts == [1, 2, 3, 4, 5, 6, 7, 8, 8]


@pytest.mark.parametrize("alpha", [0, 255])
def test_a_fit_of_no_shapes_has_every_output(scene, tmp_path, alpha):
    fits.store(scene, replace(EVERY_FORM, background=(9, 9, 9, alpha), shapes=()))
    ops.apply_fit(size=8)
    links = bpy.context.object.active_material.node_tree.links
    assert any(link.to_socket.name == "Alpha" for link in links) == (alpha == 0)
    ops.view_fit(size=8)
    ops.add_fit_layers(animate=True)
    assert len(bpy.context.object.data.polygons) == bool(alpha)
    for name in ("a.png", "a.svg", "a.glb"):
        ops.export_fit(filepath=str(tmp_path / name), size=8)
        assert (tmp_path / name).stat().st_size


def test_export_replaces_nothing_unasked_and_never_the_photo(settings, tmp_path):
    save(EVERY_FORM, tmp_path / "fit.json")
    ops.open_fit(filepath=str(tmp_path / "fit.json"))
    ops.export_fit(filepath=str(tmp_path / "a"), size=90)
    assert rmse(read_image(tmp_path / "a.png"), picture(EVERY_FORM, 90)) < 0.5
    assert "exists" in refusal(ops.export_fit, filepath=str(tmp_path / "a.png"))
    photo = str(tmp_path / "photo.png")
    assert "is an input" in refusal(ops.export_fit, filepath=photo, overwrite=True)
    (tmp_path / "b_0002.png").write_text("mine")
    frames = {"filepath": str(tmp_path / "b"), "file_format": "FRAMES", "frames": 3, "size": 8}
    assert "b_0002.png: exists" in refusal(ops.export_fit, **frames)
    ops.export_fit(**frames, overwrite=True)
    assert load(tmp_path / "b_0003.png") == EVERY_FORM
    assert "size must be" in refusal(ops.export_fit, filepath=str(tmp_path / "c.png"), size=0)


def test_applying_a_fit_needs_a_surface_whatever_kind_is_on_show(scene):
    fits.store(scene, EVERY_FORM)
    scene.evoloom.kind = "ship"
    bpy.data.objects.remove(bpy.context.object)
    assert "Select a mesh" in refusal(ops.apply_fit)


def test_the_grid_says_where_a_fit_belongs(scene, tmp_path):
    save(EVERY_FORM, tmp_path / "fit.json")
    assert "Photo to Shapes" in refusal(ops.load, filepath=str(tmp_path / "fit.json"))
    fits.store(scene, EVERY_FORM)
    ops.apply_fit(size=8)
    assert "Photo to Shapes" in refusal(ops.resume)
