"""Awkward machines: broken caches, full disks, odd paths and other color management."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
import pytest
from helpers import ROOT, active_genome, ops, read_image, refusal, snapshot

from evoloom import cli
from evoloom.blender_data import blend_files
from evoloom.evo_core import InputError, load, random_genome, render, save
from evoloom.evo_core.kinds.registry import KINDS

posix = pytest.mark.skipif(os.name == "nt", reason="uses POSIX resource limits")


def python(script, *arguments, cwd, **variables):
    script += "\nimport os, sys; sys.stdout.flush(); os._exit(0)"
    result = subprocess.run(
        [sys.executable, "-c", script, *arguments],
        capture_output=True, text=True, timeout=300, cwd=cwd, env=os.environ | variables,
    )  # fmt: skip
    assert result.returncode == 0 and "Traceback" not in result.stderr, (
        result.stdout + result.stderr
    )
    return result.stdout


RASTERIZE = """
import numpy as np
from evoloom.evo_core.geometry import raster
owners, _ = raster.rasterize(np.float32([[0, 0], [8, 0], [0, 8]]), np.int32([[0, 1, 2]]), 8, 8)
print((owners == 0).sum(), sum(raster._fill.stats.cache_hits.values()))
"""


def test_a_damaged_cache_is_rebuilt(tmp_path):
    def run():
        return python(RASTERIZE, cwd=tmp_path, EVOLOOM_CACHE=str(tmp_path)).split()

    assert run() == ["36", "0"]
    for pattern, damage in (("*.nbc", lambda b: b[: len(b) // 2]), ("*.nbi", lambda b: b"\0" * 99)):
        for path in tmp_path.rglob(pattern):
            path.write_bytes(damage(path.read_bytes()))
        assert run() == ["36", "0"]
        assert run() == ["36", "1"]


def test_nothing_is_written_to_the_install_folder_even_without_a_cache_folder(tmp_path):
    for name in ("evo_core", "cli"):
        shutil.copytree(ROOT / name, tmp_path / "evoloom" / name, ignore=lambda *_: ["__pycache__"])
    (tmp_path / "evoloom" / "__init__.py").touch()
    (tmp_path / "file").touch()
    before = snapshot(tmp_path)
    variables = {"EVOLOOM_CACHE": str(tmp_path / "file" / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
    output = python(RASTERIZE + "print(raster.__file__)", cwd=tmp_path, **variables).split()
    assert output[0] == "36" and Path(output[2]).is_relative_to(tmp_path)
    assert snapshot(tmp_path) == before


@posix
def test_a_full_disk_is_reported_and_leaves_nothing_half_made(tmp_path):
    script = """
import pathlib, resource, bpy, evoloom
from evoloom import cli
evoloom.register()
ops, panel, data = bpy.ops.evoloom, bpy.context.scene.evoloom, bpy.data
for panel.kind in ("ship", "material"):
    ops.select(index=0)
pathlib.Path("old.genome.json").write_text("mine")
def state():
    files = {path: path.read_bytes() for path in pathlib.Path().rglob("*") if path.is_file()}
    return files, [each.keys() for each in (data.materials, data.images, data.objects, data.scenes)]
def refused(kind, operator, limit=700, **properties):
    panel.kind, before = kind, state()
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, -1))
    try:
        operator(**properties)
    except RuntimeError as error:
        assert "Traceback" not in str(error), error
    else:
        raise AssertionError(f"{operator} went through")
    assert state() == before, operator
here = str(pathlib.Path.cwd())
refused("material", ops.apply, size=64)
refused("material", ops.bake, size=64, directory=here)
refused("material", ops.export_maps, size=64, directory=here)
refused("material", ops.save_genome, filepath=here + "/old.genome.json", overwrite=True)
for suffix in ("png", "jpg", "exr", "tif", "bmp"):
    refused("material", ops.export_picture, filepath=f"{here}/a.{suffix}", width=32, height=32)
refused("material", ops.save_asset, 20_000, directory=here, size=16)
refused("ship", ops.add_to_scene, size=64)
refused("ship", ops.export_model, 50_000, filepath=here + "/a.glb", size=16)
before = state()
resource.setrlimit(resource.RLIMIT_FSIZE, (700, -1))
assert cli.main("batch --kind material --count 2 --size 32 --out .".split()) == 2
assert state() == before
"""
    python(script, cwd=tmp_path)


def test_paths_and_names_in_any_script_stay_text(material_scene, tmp_path):
    folder, cube = tmp_path / "Größe 材料 🌸", bpy.context.object
    cube.name = "../壁/ü\\x: *"
    ops.save_genome(filepath=str(folder / "花"))
    ops.bake(size=16, directory=str(folder))
    ops.export_maps(size=16, directory=str(folder), name="a/../é")
    assert {path.parent for path in tmp_path.rglob("*") if path.is_file()} == {folder}
    image = cube.active_material.node_tree.nodes["basecolor"].image
    assert image.size[:] == (16, 16) and "壁" in image.filepath
    command = ["render", str(folder / "花.genome.json"), "--size", "8", "--out", str(folder)]
    assert cli.main(command) == 0 and load(folder / "花.png") == active_genome()
    material_scene.evoloom.kind = "flower"
    ops.export_model(filepath=str(folder / "花"), size=16)
    assert (folder / "花.glb").exists()


def test_relative_paths_in_an_unsaved_file_are_refused(scene, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    asked = 0
    for name in dir(ops):
        operator = getattr(ops, name)
        for key in {"filepath", "directory"} & set(operator.get_rna_type().properties.keys()):
            for scene.evoloom.kind in KINDS:
                if operator.poll():
                    assert "save the .blend file first" in refusal(operator, **{key: "//a.png"}), (
                        name
                    )
                    asked += 1
                    break
    assert asked >= 10 and not snapshot(tmp_path)


OCIO = """ocio_profile_version: 2
roles: {scene_linear: work, reference: work, rendering: work, default: work, data: numbers,
  default_float: work, default_byte: screen, default_sequencer: screen, color_picking: screen,
  texture_paint: work}
displays: {monitor: [!<View> {name: plain, colorspace: screen}]}
colorspaces:
- !<ColorSpace> {name: work}
- !<ColorSpace> {name: numbers, isdata: true}
- !<ColorSpace> {name: screen,
    to_scene_reference: !<ExponentWithLinearTransform> {gamma: 2.4, offset: 0.055}}
"""


def test_a_studios_color_management_changes_no_file(tmp_path):
    (tmp_path / "config.ocio").write_text(OCIO)
    save(genome := random_genome("material", 0, family="brick"), tmp_path / "a.genome.json")
    script = """
import os, bpy, evoloom
evoloom.register()
bpy.ops.evoloom.load(filepath=os.path.abspath("a.genome.json"))
bpy.ops.evoloom.apply(size=32)
bpy.ops.evoloom.export_picture(filepath=os.path.abspath("a.png"), width=32, height=32)
nodes = bpy.context.object.active_material.node_tree.nodes
print(*(nodes[name].image.colorspace_settings.name for name in ("basecolor", "normal")))
"""
    output = python(script, cwd=tmp_path, OCIO=str(tmp_path / "config.ocio"))
    assert "screen numbers" in output
    np.testing.assert_allclose(
        read_image(tmp_path / "a.png"), render(genome, 32)[..., :3], atol=0.003
    )


def test_a_blend_file_that_blender_could_not_open_is_named(scene, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["blender", "-b", "gone.blend", "--command", "evoloom"])
    with pytest.raises(InputError, match=r"gone\.blend: Blender could not open it"):
        blend_files.open_file(None)
