"""Paths, names and sizes as people type and paste them."""

import os
import subprocess
import sys
from pathlib import Path

import bpy
import pytest
from helpers import active_genome, ops, read_image, snapshot
from hypothesis import given
from hypothesis import strategies as st

from evoloom import cli
from evoloom.evo_core import InputError, load, parse_formula, render, save
from evoloom.evo_core.catalog.presets import file_stem, safe_name

GENOME = parse_formula("x * y")
DEVICES = {
    "CON",
    "PRN",
    "AUX",
    "NUL",
    *(f"{port}{n}" for port in ("COM", "LPT") for n in "0123456789"),
}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Apart from the present folder, which must stay empty unless a test uses it."""
    for name in ("home", "here"):
        (tmp_path / name).mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path / "here")
    return tmp_path / "home"


@pytest.mark.parametrize("form", ["~/{}", '"~/{}"', ' "{home}/{}" ', "'{home}/{}'", "“~/{}”"])
def test_every_interface_takes_a_home_folder_and_quotes(scene, home, form):
    def typed(name):
        return form.format(name, home=home)

    ops.save_genome(filepath=typed("my a"))
    ops.export_picture(filepath=typed("b"), width=4, height=4)
    ops.export_maps(directory=typed("maps"), name="c", size=4)
    ops.load(filepath=typed("b.png"))
    save(load(typed("my a.genome.json")), typed("d.json"))
    assert cli.main(["render", typed("d.json"), "--size", "4", "--out", typed("e")]) == 0
    written = {name.replace("\\", "/") for name in snapshot(home)}
    assert written == {"my a.genome.json", "b.png", "maps/c_basecolor.png", "d.json", "e/d.png"}
    assert load(home / "e/d.png") == active_genome() and not os.listdir()  # noqa: PTH208


def test_a_quoted_path_can_start_at_the_blend_file(scene, home):
    bpy.ops.wm.save_as_mainfile(filepath=str(home / "a.blend"))
    ops.bake(size=4, directory='"//maps"')
    image = bpy.context.object.active_material.node_tree.nodes["basecolor"].image
    assert image.filepath.replace("\\", "/") == "//maps/Cube_basecolor.png"


def test_a_tilde_or_a_quote_within_a_name_is_part_of_it():
    for name in ("~root.json", "it's.json", "'a.json"):
        save(GENOME, name)
        assert name in os.listdir()  # noqa: PTH208


def test_wildcards_are_expanded(capsys):
    save(GENOME, "set [1]/a.json")
    save(parse_formula("x + y"), "set [1]/b.json")
    batch = ["batch", "--count", "1", "--size", "4", "--parents"]
    assert cli.main([*batch, "set [1]/*.json", "--out", "glob"]) == 0
    assert cli.main([*batch, "set [1]/a.json", "set [1]/b.json", "--out", "named"]) == 0
    assert snapshot(Path("glob")) == snapshot(Path("named"))
    assert cli.main(["render", "set [1]/a.*", "--size", "4", "--out", "one"]) == 0
    for pattern, cause in (("set [1]/?.json", "matches 2"), ("*.png", "no file matches")):
        assert cli.main(["render", pattern, "--out", "o"]) == 2
        assert cause in capsys.readouterr().err


def test_piped_output_takes_any_name():
    save(GENOME, "木材.json")
    script = "import sys, os, evoloom.cli; s = evoloom.cli.main(sys.argv[1:]); sys.stdout.flush()"
    command = [sys.executable, "-c", f"{script}; os._exit(s)", "render", "木材.json"]
    variables = os.environ | {"PYTHONIOENCODING": "cp1252"}
    result = subprocess.run(
        [*command, "--size", "4", "--out", "木材"], env=variables, capture_output=True
    )
    assert result.returncode == 0 and b"Wrote" in result.stdout, result.stderr


@pytest.mark.parametrize(
    ("text", "size"),
    [("1k", (1024, 1024)), ("0.25K x 16", (256, 16)), ("24px", (24, 24)), ("8\u00d74", (8, 4))],
)
def test_sizes(text, size):
    save(GENOME, "a.json")
    assert cli.main(["render", "a.json", "--size", text, "--out", "."]) == 0
    assert read_image("a.png").shape[1::-1] == render(GENOME, text).shape[1::-1] == size


@pytest.mark.parametrize("text", ["17k", "k", "2kk", "0k", "2,5k", "1x2x3", ""])
def test_other_sizes_are_refused(text):
    with pytest.raises(InputError, match="size: needs"):
        render(GENOME, text)


@given(st.sampled_from(sorted(DEVICES)), st.booleans(), st.sampled_from(["", ".001", " .a", "."]))
def test_no_name_is_a_device_on_windows(device, is_lower, ending):
    name = (device.lower() if is_lower else device) + ending
    for stem in (safe_name(name), file_stem(name + ".{name}{map}", "a", "b", (1, 1))):
        assert stem.partition(".")[0].strip().upper() not in DEVICES
    assert safe_name(f"{device}tainer") == f"{device}tainer"


@given(st.text(max_size=400))
def test_any_text_gives_a_name_that_every_system_takes(text):
    name = safe_name(text)
    assert 0 < len(name.encode()) < 200 and not set(name) & set('<>:"/\\|?*\0')
    assert not name.endswith((" ", ".")) and safe_name(name) == name


def test_an_asset_and_maps_named_after_a_device(scene, home):
    ops.save_asset(name="CON", directory=str(home), size=4)
    ops.export_maps(name="aux", template="{name}.{map}", directory=str(home), size=4)
    assert set(snapshot(home)) == {"_CON.blend", "_aux.basecolor.png"}


@pytest.mark.skipif(os.name != "nt", reason="only Windows has these devices")
def test_a_typed_path_to_a_device_is_refused():
    with pytest.raises(InputError, match="device"):
        save(GENOME, "aux.json")
