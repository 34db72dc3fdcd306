"""Photos in and files out, mostly through the command line."""

import json
import re
import runpy
import shlex
import struct
import subprocess
import sys
import zlib
from dataclasses import replace
from xml.etree import ElementTree

import bpy
import numpy as np
import pytest
from fit_helpers import EVERY_FORM, landscape, picture, rmse, write_image
from helpers import ROOT, cycles_picture, read_image, snapshot, top_view

from evoloom import cli
from evoloom.evo_core import load, save
from evoloom.evo_core.color.srgb import decode_srgb
from evoloom.evo_core.jobs import finish
from evoloom.evo_core.kinds.shapes import svg
from evoloom.pipeline.files import photos

PHOTO = landscape()
FIT = "fit photo.png --shapes 20 --effort draft"
RAMP = np.linspace(0.2, 1, 96) * np.ones((64, 1))
WITH_ALPHA = np.dstack([PHOTO, RAMP])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_image(tmp_path / "photo.png", PHOTO)
    return tmp_path


def run(line):
    return cli.main(shlex.split(line))


def read(path):
    return finish(photos.read_file(path, lambda width, height: (width, height)))


def png(width, height, color_type, data, **chunks):
    header = struct.pack(">IIBBBBB", width, height, 8, color_type, 0, 0, 0)
    parts = {"IHDR": header, **chunks, "IDAT": zlib.compress(data), "IEND": b""}
    tagged = [tag.encode() + body for tag, body in parts.items()]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each))
        for each in tagged
    )


@pytest.mark.parametrize(
    ("name", "pixels", "options"),
    [
        ("a.png", PHOTO, {"dtype": "uint16"}),
        ("a.png", WITH_ALPHA, {}),
        ("a.png", PHOTO[..., :1], {}),
        ("a.png", WITH_ALPHA[..., 2:], {"dtype": "uint16"}),
        ("a.tif", WITH_ALPHA, {"tile": 16}),
        ("a.tga", WITH_ALPHA, {}),
        ("a.bmp", PHOTO, {}),
        ("a.webp", WITH_ALPHA, {"compression": "lossless:70"}),
        ("a.tif", PHOTO, {"tiff:ColorSpace": "CMYK"}),
    ],
)
def test_every_sort_of_photo_reads_the_same(folder, monkeypatch, name, pixels, options):
    monkeypatch.setattr(photos, "STRIP_PIXELS", 2000)
    alpha = pixels[..., -1:] if pixels.shape[2] % 2 == 0 else np.ones((64, 96, 1))
    color = pixels[..., :3] if pixels.shape[2] > 2 else pixels[..., [0, 0, 0]]
    found = read(write_image(folder / name, pixels, **options)).pixels
    np.testing.assert_allclose(found, np.dstack([color * alpha, alpha]), atol=0.012)


def test_an_exr_is_linear_and_premultiplied_and_may_hold_anything(folder):
    pixels = np.dstack([decode_srgb(PHOTO) * RAMP[..., None], RAMP])
    pixels[0, 0], pixels[0, 1] = (np.nan, np.inf, -3, 1), (50, 0, 0, 1)
    wanted = np.dstack([PHOTO * RAMP[..., None], RAMP])
    wanted[0, 0], wanted[0, 1] = (0, 1, 0, 1), (1, 0, 0, 1)
    found = read(write_image(folder / "a.exr", pixels, "half", tile=32)).pixels
    np.testing.assert_allclose(found, wanted, atol=0.003)
    names = [f"Layer.{name}.{part}" for name in ("AO", "Combined") for part in "RGBA"]
    passes = write_image(folder / "b.exr", np.dstack([pixels[::-1], pixels]), "half", names=names)
    np.testing.assert_allclose(read(passes).pixels, wanted, atol=0.003)


def test_a_palette_with_transparency(folder):
    chunks = {"PLTE": bytes([255, 0, 0, 0, 0, 255, 0, 255, 0]), "tRNS": bytes([255, 255, 0])}
    (folder / "a.png").write_bytes(png(3, 1, 3, bytes([0, 1, 0, 2]), **chunks))
    assert read(folder / "a.png").pixels.tolist() == [[[0, 0, 1, 1], [1, 0, 0, 1], [0, 0, 0, 0]]]


# How a camera stores an upright picture, for each EXIF orientation.
STORED = {
    1: PHOTO, 2: PHOTO[:, ::-1], 3: np.rot90(PHOTO, 2), 4: PHOTO[::-1], 5: PHOTO.swapaxes(0, 1),
    6: np.rot90(PHOTO), 7: np.rot90(PHOTO, 2).swapaxes(0, 1), 8: np.rot90(PHOTO, -1),
}  # fmt: skip


@pytest.mark.parametrize("orientation", STORED)
def test_a_phone_photo_is_upright(folder, orientation):
    exif = {"Orientation": orientation, "jpeg:subsampling": "4:4:4"}
    path = write_image(folder / "a.jpg", STORED[orientation], **exif)
    photo = finish(photos.read_file(path, lambda width, height: (width // 2, height // 2)))
    assert (photo.width, photo.height) == (96, 64)
    assert rmse(photo.pixels, PHOTO.reshape(32, 2, 48, 2, 3).mean(axis=(1, 3))) < 4


def test_fine_stripes_average_out_at_any_ratio(folder):
    path = write_image(folder / "a.png", np.arange(1000) % 2 * np.ones((700, 1)))
    pixels = finish(photos.read_file(path, lambda *_: (37, 23))).pixels
    assert np.abs(pixels[..., :3] - 0.5).max() < 0.02 and np.abs(pixels[..., 3] - 1).max() < 1e-5


def test_every_output_shows_the_same_fit(folder, capsys):
    assert run(f"{FIT} --out a.png --out a.json --out deep/a.SVG --out a.exr") == 0
    genome = load("a.json")
    assert load("a.png") == genome and len(genome.shapes) == 20
    np.testing.assert_allclose(read_image("a.png"), picture(genome)[..., :3], atol=0.51 / 255)
    assert rmse(read(folder / "a.exr").pixels, picture(genome)) < 0.2
    assert len(ElementTree.parse("deep/a.SVG").getroot()[-1]) == 21
    printed = float(re.search(r"error of (.*)", capsys.readouterr().out)[1])
    assert printed == pytest.approx(rmse(read_image("a.png"), PHOTO), rel=0.25)
    assert run("render a.json --size 96x64 --out again") == 0
    np.testing.assert_array_equal(read_image("again/a.png"), read_image("a.png"))


@pytest.mark.parametrize(("size", "shape"), [("300", (200, 300, 3)), ("48x32", (32, 48, 3))])
def test_size_is_the_longer_side_or_both(size, shape):
    assert run(f"{FIT} --size {size} --out a.png") == 0
    assert read_image("a.png").shape == shape


def test_a_build_up_ends_on_the_picture(folder):
    assert run(f"{FIT} --frames 4 --out a.png --out a.svg --out a.json") == 0
    frames = [load(f"a_000{number}.png") for number in (1, 2, 3, 4)]
    assert [len(frame.shapes) for frame in frames] == [2, 5, 12, 20]
    assert frames[-1] == load("a.json") and not (folder / "a.png").exists()
    shapes = ElementTree.parse("a.svg").getroot()[-1][1:]
    waits = [round(24 * float(each[0].get("dur")[:-1])) if len(each) else 0 for each in shapes]
    assert [sum(wait <= frame for wait in waits) for frame in range(4)] == [2, 5, 12, 20]


def test_resume_keeps_the_style_unless_told():
    assert run(f"{FIT} --shape Circles rotated_rectangle --alpha auto --out a.png") == 0
    assert run("fit photo.png --resume a.png --shapes 40 --effort quick --out b.json") == 0
    first, second = load("a.png"), load("b.json")
    assert {shape.form for shape in second.shapes} == {"circle", "rotated-rectangle"}
    assert len(second.shapes) == 40 and rmse(picture(second), PHOTO) < rmse(picture(first), PHOTO)


def test_the_same_job_gives_the_same_bytes_and_no_other_replaces_them(folder, capsys):
    line = f"{FIT} --out a.png --out a.svg --out a.json --out a.glb"
    assert run(line) == 0
    before = snapshot(folder)
    assert run(f"{line} --threads 1") == 0 and snapshot(folder) == before
    for name in ("a.png", "a.svg", "a.json", "a.glb"):
        assert run(f"{FIT} --seed 1 --out {name}") == 2
    assert run(f"{FIT} --out photo.png --overwrite") == 2
    assert "is an input" in capsys.readouterr().err and snapshot(folder) == before
    assert run(f"{line} --seed 1 --overwrite") == 0 and snapshot(folder) != before


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("fit notes.png --out a.png", "notes.png: this is not an image"),
        ("fit empty.jpg --out a.png", "empty.jpg: this is not an image"),
        ("fit cut.png --out a.png", "cut.png: the image is damaged"),
        ("fit cut.jpg --out a.png", "cut.jpg: the image is damaged"),
        ("fit huge.png --out a.png", "at most 200 megapixels"),
        ("fit clear.png --out a.png", "clear.png: the image is wholly transparent"),
        ("fit absent.png --out a.png", "absent.png: No such file"),
        ("fit . --out a.png", "directory"),
        (f"{FIT} --mask notes.png --out a.png", "notes.png: this is not an image"),
        (f"{FIT} --resume photo.png --out a.png", "holds no Evoloom genome"),
        (f"{FIT} --out a.gif", "must end in one of"),
        (f"{FIT} --shapes 10001 --out a.png", "--shapes"),
        (f"{FIT} --alpha 0.5 --out a.png", "--alpha"),
        (f"{FIT} --shape star --out a.png", "--shape"),
        (f"{FIT} --seconds -1 --out a.png", "--seconds"),
        (f"{FIT} --frames 9 --out a.json", "--frames"),
        ("batch --parents fit.json --out kids", "kind 'shapes'"),
        ("render fit.json --preset unreal --out maps", "no maps"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(folder, capsys, line, words):
    (folder / "notes.png").write_text("a shopping list")
    (folder / "empty.jpg").touch()
    for name in ("cut.png", "cut.jpg"):
        content = write_image(folder / name, PHOTO).read_bytes()
        (folder / name).write_bytes(content[: len(content) * 3 // 4])
    (folder / "huge.png").write_bytes(png(20_000, 20_000, 0, b""))
    write_image(folder / "clear.png", WITH_ALPHA * 0)
    save(EVERY_FORM, "fit.json")
    before = snapshot(folder)
    assert run(line) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert words in message and snapshot(folder) == before


def test_a_glb_is_unlit_and_renders_as_the_picture(scene, folder):
    counts = [len(each) for each in (bpy.data.objects, bpy.data.meshes, bpy.data.materials)]
    assert run("fit photo.png --shapes 40 --effort quick --out a.glb --out a.json") == 0
    assert counts == [len(each) for each in (bpy.data.objects, bpy.data.meshes, bpy.data.materials)]
    content = (folder / "a.glb").read_bytes()
    (material,) = json.loads(content[20 : 20 + struct.unpack("<I", content[12:16])[0]])["materials"]
    assert material["alphaMode"] == "BLEND" and "KHR_materials_unlit" in material["extensions"]
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    bpy.ops.import_scene.gltf(filepath=str(folder / "a.glb"))
    top_view(96)
    scene.camera.location, scene.camera.rotation_euler = (0, -20, 0), (np.pi / 2, 0, 0)
    scene.cycles.transparent_max_bounces = 64
    assert rmse(cycles_picture(folder)[16:80], picture(load("a.json"))) < 5


def test_the_command_runs_in_a_fresh_process(folder):
    script = "from evoloom import cli; raise SystemExit(cli.script())"
    command = [sys.executable, "-c", script, *FIT.split(), "--out", "a.png"]
    subprocess.run(command, check=True, timeout=120)
    assert run(f"{FIT} --out b.png") == 0 and load("a.png") == load("b.png")


def test_the_manuals_commands_and_scripts_run(scene, folder):
    page = (ROOT / "docs" / "fitting.md").read_text(encoding="utf-8")
    write_image(folder / "photo.jpg", PHOTO)
    write_image(folder / "face.png", RAMP)
    for line in re.findall(r"^    evoloom (.*)", page, re.MULTILINE):
        assert run(line) == 0, line
    for script in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        (folder / "script.py").write_text(script)
        runpy.run_path("script.py")
    (folder / "typed.json").write_text(re.search(r"```json\n(.*?)```", page, re.DOTALL)[1])
    assert load("typed.json").shapes and (folder / "mural.svg").exists()
    assert "Evoloom Shapes" in bpy.data.objects


def test_a_clear_backgrounds_color_does_not_tint_translucent_shapes():
    on_black, on_green = (
        picture(replace(EVERY_FORM, background=(0, green, 0, 0))) for green in (0, 255)
    )
    shows = on_black[..., 3] > 0.1
    assert (on_black[shows, 3] < 0.9).any()
    np.testing.assert_allclose(on_green[shows], on_black[shows], atol=1e-4)


def test_an_svg_turns_each_rotated_shape_around_its_own_center():
    drawing = ElementTree.fromstring(svg.write(EVERY_FORM, (120, 80)))
    turns = [re.fullmatch(r"rotate\((.*)\)", each.get("transform", "")) for each in drawing.iter()]
    found = [[float(number) for number in turn[1].split()] for turn in turns if turn]
    assert found == [[25, 30, 22], [-40, 20, 14]]
