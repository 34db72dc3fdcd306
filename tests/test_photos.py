"""However a photo stores its colors, every reader gives the same sRGB."""

import os
import struct
import subprocess
import sys

import bpy
import numpy as np
import pytest
from fit_helpers import write_image
from helpers import ops, refusal, top_view
from photo_helpers import SRGB_CURVE, cmyk_tiff, curve, gamma, png, profile, rgb_profile

from evoloom import cli
from evoloom.blender_data.materials import image_photos
from evoloom.blender_data.state import fits
from evoloom.evo_core import InputError, load
from evoloom.evo_core.jobs import finish
from evoloom.pipeline.files import bundled, photos

BRICK = (180, 80, 40)
# The same color in other spaces, by the colour-science package. Those from 0 to 1 are linear.
IN_P3, IN_ADOBE, IN_PROPHOTO = (167.6, 85.8, 50.8), (158.1, 81.0, 46.4), (123.5, 76.9, 39.9)
IN_REC709, IN_REC2020 = (0.4564, 0.0802, 0.0212), (0.3137, 0.1055, 0.0335)
IN_AP0, IN_AP1 = (0.2351, 0.1083, 0.0354), (0.3081, 0.1058, 0.0366)
AP0 = (0.7347, 0.2653, 0.0, 1.0, 0.0001, -0.077, 0.32168, 0.33767)
P3_PROFILE = rgb_profile("p3", SRGB_CURVE)
SRGB_TABLE = curve(
    *(
        round(65535 * (x / 12.92 if x < 0.04045 else ((x + 0.055) / 1.055) ** 2.4))
        for x in np.linspace(0, 1, 1024)
    )
)
needs_blender_5 = pytest.mark.skipif(bpy.app.version < (5, 0), reason="it is new in Blender 5")


def write(path, color, dtype="uint8", icc=None, **attributes):
    """One color, from 0 to 255 unless the file holds floats."""
    oiio = bundled.open_image_io()
    spec = oiio.ImageSpec(16, 16, len(color), dtype)
    if icc:
        spec.attribute("ICCProfile", f"uint8[{len(icc)}]", np.frombuffer(icc, np.uint8))
    quality = {".webp": "lossless:70", ".jpg": "jpeg:100"}.get(path.suffix, "zip")
    for name, value in ({"compression": quality} | attributes).items():
        spec.attribute(name, *([f"float[{len(value)}]"] if type(value) is tuple else []), value)
    pixels = np.full((16, 16, len(color)), color, np.float32) / (255 if "int" in dtype else 1)
    output = oiio.ImageOutput.create(str(path))
    assert output.open(str(path), spec) and output.write_image(pixels) and output.close()
    return path


def one_pixel(width, height):
    return 1, 1


def color_of(job):
    pixel = finish(job).pixels[0, 0]
    return 255 * pixel[:3] / pixel[3]


def assert_reads_as(path, wanted, tolerance=1.6):
    found = [255 * photos.sample_colors(path).mean(axis=0, dtype=float)]
    found.append(color_of(photos.read_file(path, one_pixel)))
    image = bpy.data.images.load(str(path))
    found.append(color_of(image_photos.read_image(image, one_pixel)))
    image.pack()
    path.unlink()
    found.append(color_of(image_photos.read_image(image, one_pixel)))
    np.testing.assert_allclose(found, [wanted] * 4, atol=tolerance)
    assert np.ptp(found, axis=0).max() < 0.01


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp"])
@pytest.mark.parametrize(
    ("stored", "icc"),
    [
        (IN_P3, P3_PROFILE),
        (IN_ADOBE, rgb_profile("adobe", gamma(2.2))),
        (IN_PROPHOTO, rgb_profile("prophoto", gamma(1.8))),
    ],
    ids=["p3", "adobe", "prophoto"],
)
def test_an_icc_profile_counts(tmp_path, suffix, stored, icc):
    # A step of 8 bits in a wide gamut is several in sRGB.
    assert_reads_as(write(tmp_path / f"a.{suffix}", stored, icc=icc), BRICK, 3)


@pytest.mark.parametrize("tone_curve", [SRGB_CURVE, SRGB_TABLE], ids=["formula", "table"])
def test_an_srgb_profile_changes_nothing(tmp_path, tone_curve):
    path = write(tmp_path / "a.png", (255, 3, 0), icc=rgb_profile("srgb", tone_curve))
    assert_reads_as(path, (255, 3, 0), 1e-4)


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif"])
@pytest.mark.parametrize(("tone_curve", "gray"), [(gamma(1.8), 146.4), (curve(), 187.8)])
def test_a_gray_profile_counts(tmp_path, suffix, tone_curve, gray):
    path = write(tmp_path / f"a.{suffix}", [128], icc=profile(b"GRAY", {b"kTRC": tone_curve}))
    assert_reads_as(path, [gray] * 3, 0.3)


def test_a_camera_set_to_adobe_rgb(tmp_path):
    def directory(*entries):
        packed = b"".join(struct.pack("<HHI4s", *each) for each in entries)
        return struct.pack("<H", len(entries)) + packed + bytes(4)

    exif = b"Exif\0\0II*\0\x08\0\0\0" + directory((0x8769, 4, 1, bytes([26])))
    exif += directory((0xA001, 3, 1, b"\xff\xff"), (0xA005, 4, 1, bytes([56])))
    exif += directory((1, 2, 4, b"R03"))
    plain = write(tmp_path / "a.jpg", IN_ADOBE).read_bytes()
    segment = b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif
    (tmp_path / "a.jpg").write_bytes(plain[:2] + segment + plain[plain.index(b"\xff\xdb") :])
    assert_reads_as(tmp_path / "a.jpg", BRICK, 3)


def numbers(*values):
    return struct.pack(f">{len(values)}I", *values)


P3_CHRM = numbers(31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000)


@pytest.mark.parametrize(
    ("stored", "chunks", "wanted"),
    [
        (IN_P3, {"cICP": bytes([12, 13, 0, 1]), "gAMA": numbers(100000)}, BRICK),
        (IN_P3, {"cHRM": P3_CHRM, "gAMA": numbers(45455)}, BRICK),
        ((128, 128, 0), {"gAMA": numbers(100000)}, (187.8, 187.8, 0)),
        ((10, 20, 30), {"gAMA": numbers(45455)}, (10, 20, 30)),
        (BRICK, {"sRGB": b"\0", "cHRM": P3_CHRM}, BRICK),
    ],
)
def test_the_color_chunks_of_a_png_count(tmp_path, stored, chunks, wanted):
    (tmp_path / "a.png").write_bytes(png(map(round, stored), **chunks))
    assert_reads_as(tmp_path / "a.png", wanted)


@pytest.mark.parametrize(
    ("stored", "tags"),
    [
        (IN_REC709, {}),
        (IN_AP0, {"chromaticities": AP0}),
        (IN_AP0, {"colorInteropID": "lin_ap0_scene"}),
        (IN_AP1, {"colorInteropID": "lin_ap1_scene"}),
        (IN_REC2020, {"colorInteropID": "lin_rec2020_scene"}),
        (np.divide(BRICK, 255), {"colorInteropID": "srgb_rec709_display"}),
    ],
)
def test_the_tags_of_an_exr_count(tmp_path, stored, tags):
    premultiplied = np.multiply([*stored, 1], 0.6)
    assert_reads_as(write(tmp_path / "a.exr", premultiplied, "float", **tags), BRICK, 0.2)


def test_alpha_is_divided_out_before_the_profile(tmp_path):
    path = write(tmp_path / "a.tif", np.multiply([*IN_P3, 255], 0.6), "uint16", P3_PROFILE)
    assert_reads_as(path, BRICK, 0.3)


@pytest.mark.parametrize("is_tiled", [False, True])
@pytest.mark.parametrize(
    ("inks", "extra_sample"),
    [((30, 155, 205, 51), None), ((30, 155, 205, 51, 204), 2), ((24, 124, 164, 41, 204), 1)],
)
def test_cmyk_with_no_profile(tmp_path, is_tiled, inks, extra_sample):
    (tmp_path / "a.tif").write_bytes(cmyk_tiff(inks, is_tiled, extra_sample))
    assert_reads_as(tmp_path / "a.tif", BRICK, 0.5)


def test_a_palette_weighs_each_opaque_pixel_alike(tmp_path, monkeypatch):
    monkeypatch.setattr(photos, "STRIP_PIXELS", 400)
    pixels = np.zeros((40, 40, 4))
    pixels[:10], pixels[30:, :10] = (1, 0, 0, 1), (0, 0, 1, 1)
    colors = photos.sample_colors(write_image(tmp_path / "a.png", pixels))
    np.testing.assert_allclose(colors.mean(axis=0), (0.8, 0, 0.2), atol=0.02)


def test_what_cannot_be_read_says_how_to_convert_it(scene, tmp_path):
    (tmp_path / "a.heic").write_bytes(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic")
    (tmp_path / "hdr.png").write_bytes(png(BRICK, cICP=bytes([9, 16, 0, 1])))
    write(tmp_path / "table.jpg", BRICK, icc=profile(b"RGB ", {b"A2B0": b"mft2" + bytes(60)}))
    write(tmp_path / "ink.tif", BRICK, icc=profile(b"CMYK", {}), **{"tiff:ColorSpace": "CMYK"})
    write(tmp_path / "log.exr", IN_AP1, "half", colorInteropID="ocio:acescct_ap1_scene")
    write(tmp_path / "flat.exr", IN_AP1, "half", chromaticities=(0.0,) * 8)
    for name, words in {
        "a.heic": "cannot read HEIC photos; save a copy as JPEG",
        "hdr.png": "HDR color space cannot be read; convert the image to sRGB",
        "table.jpg": "ICC color profile cannot be read",
        "ink.tif": "CMYK color profile cannot be read",
        "log.exr": "acescct_ap1_scene', cannot be read",
        "flat.exr": "damaged color space cannot be read",
    }.items():
        message = refusal(ops.palette_from_photo, filepath=str(tmp_path / name))
        assert name in message and words in message


def test_a_damaged_profile_is_refused_or_gives_colors(tmp_path):
    rng = np.random.default_rng(0)
    for _ in range(150):
        damaged = np.frombuffer(P3_PROFILE, np.uint8).copy()
        damaged[rng.integers(128, 380, 3)] = rng.integers(256, size=3)
        path = write(tmp_path / "a.tif", BRICK, icc=damaged.tobytes())
        try:
            assert np.isfinite(finish(photos.read_file(path, one_pixel)).pixels).all()
        except InputError as error:
            assert "\n" not in str(error)


def test_a_painted_photo_keeps_its_profile(tmp_path):
    image = bpy.data.images.load(str(write(tmp_path / "a.png", IN_P3, icc=P3_PROFILE)))
    image.pixels[:4] = image.pixels[:4]
    assert image.is_dirty
    np.testing.assert_allclose(color_of(image_photos.read_image(image, one_pixel)), BRICK, atol=1.6)
    (tmp_path / "a.png").unlink()
    assert color_of(image_photos.read_image(image, one_pixel)).any()


@needs_blender_5
@pytest.mark.parametrize(("space", "stored"), [("ACEScg", IN_AP1), ("Linear Rec.2020", IN_REC2020)])
def test_float_pixels_are_in_the_working_space(scene, space, stored):
    bpy.ops.wm.set_working_color_space(working_space=space)
    try:
        image = bpy.data.images.new("Float", 1, 1, alpha=True, float_buffer=True)
        image.pixels[:] = np.multiply([*stored, 1], 0.6)
        np.testing.assert_allclose(
            color_of(image_photos.read_image(image, one_pixel)), BRICK, atol=0.3
        )
        top_view(4)
        scene.render.image_settings.file_format = "OPEN_EXR"
        scene.objects["Cube"].hide_render = True
        scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (*stored, 1)
        bpy.ops.render.render()
        render = image_photos.read_image(bpy.data.images["Render Result"], one_pixel)
        np.testing.assert_allclose(color_of(render), BRICK, atol=0.3)
    finally:
        bpy.ops.wm.read_homefile(use_factory_startup=True)


def test_a_mask_is_read_as_stored(scene, tmp_path):
    photo = write(tmp_path / "photo.png", BRICK)
    linear = write(tmp_path / "a.exr", (0.5, 0.2, 0), "half", colorInteropID="lin_ap0_scene")
    painted = bpy.data.images.new("Float", 1, 1, float_buffer=True)
    painted.pixels[:] = (0.5, 0.2, 0, 1)
    for mask in (bpy.data.images.load(str(linear)), painted):
        found = color_of(image_photos.read_image(mask, one_pixel, is_mask=True))
        np.testing.assert_allclose(found, (127.5, 51, 0), atol=0.1)
    # So a profile that a photo is refused for does no harm.
    mask = write(tmp_path / "mask.jpg", BRICK, icc=profile(b"RGB ", {}))
    out = tmp_path / "a.json"
    assert cli.main(["fit", str(photo), "--mask", str(mask), "--out", str(out)]) == 0
    settings = scene.evoloom.fit
    settings.photo, settings.mask = (bpy.data.images.load(str(each)) for each in (photo, mask))
    ops.fit()
    assert fits.stored(scene).background == load(out).background == (*BRICK, 255)


def test_a_profile_needs_neither_bpy_nor_the_ocio_variable(tmp_path):
    script = (
        "import sys, pathlib; from evoloom.pipeline.files import photos;"
        "print(*photos.sample_colors(pathlib.Path(sys.argv[1]))[0] * 255, +('bpy' in sys.modules))"
    )
    path = write(tmp_path / "a.tif", IN_P3, "uint16", P3_PROFILE)
    for config in ("ocio://studio-config-latest", str(tmp_path / "absent.ocio")):
        printed = subprocess.check_output(
            [sys.executable, "-c", script, path], env=os.environ | {"OCIO": config}, text=True
        )
        *color, has_bpy = map(float, printed.splitlines()[-1].split())
        np.testing.assert_allclose(color, BRICK, atol=0.3)
        assert not has_bpy or sys.platform != "linux"
