import json
import shlex
import subprocess
import sys

import numpy as np
import pytest
from helpers import read_image, snapshot

from evoloom import cli
from evoloom.evo_core import load, parse_formula, render, save

BATCH = "batch --kind art --count 5 --size 24"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run(line):
    return cli.main(shlex.split(line))


def test_batch_writes_items_a_sheet_and_a_manifest(folder, capsys):
    assert run("batch --kind art --count 3 --size 30x20 --out a") == 0
    items = [[f"000{k}.genome.json", f"000{k}.png"] for k in range(3)]
    assert set(snapshot(folder / "a")) == {*np.ravel(items), "sheet.png", "manifest.json"}
    assert json.loads((folder / "a/manifest.json").read_text())["items"] == items
    genome = load("a/0002.genome.json")
    assert load("a/0002.png") == genome != load("a/0001.png")
    picture = read_image("a/0002.png")
    np.testing.assert_allclose(picture, render(genome, (30, 20))[..., :3], atol=0.51 / 255)
    np.testing.assert_array_equal(read_image("a/sheet.png")[4:24, 72:102], picture)
    assert "100%" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("line", "needs_bpy"),
    [
        ("batch --kind cppn --count 1", False),
        ("batch --kind flower --count 1 --texture 8", True),
        ("render a.txt", False),
        ("evolve --kind art --objective explore --generations 1", True),
        ("lab sumbits --years 2", True),
    ],
)
def test_each_command_runs_in_a_new_process_and_loads_bpy_only_if_it_must(folder, line, needs_bpy):
    (folder / "a.txt").write_text("x")
    script = "import os, sys, evoloom.cli; status = evoloom.cli.main(sys.argv[1:])\n"
    script += "os._exit(status + 10 * ('bpy' in sys.modules))"
    size = [] if line.startswith("lab") else ["--size", "8"]
    result = subprocess.run([sys.executable, "-c", script, *line.split(), *size, "--out", "o"])
    assert result.returncode == 10 * (needs_bpy or sys.platform != "linux")


def test_shards_threads_and_reruns_give_the_same_bytes(folder):
    run(f"{BATCH} --out whole --threads 1")
    run(f"{BATCH} --out parts --shard 2/2")
    assert set(snapshot(folder / "parts")) == {
        f"000{k}.{s}" for k in (1, 3) for s in ("png", "genome.json")
    }
    run(f"{BATCH} --out parts --shard 1/2 --threads 3")
    assert snapshot(folder / "parts") == snapshot(folder / "whole")
    (folder / "parts/0003.png").unlink()
    written = (folder / "parts/0002.png").stat().st_mtime_ns
    assert run(f"{BATCH} --out parts") == 0
    assert snapshot(folder / "parts") == snapshot(folder / "whole")
    assert (folder / "parts/0002.png").stat().st_mtime_ns == written


def test_a_swatch_is_the_same_whether_or_not_its_maps_are_written_with_it(folder):
    run("batch --kind material --count 1 --size 1100x500 --out a")
    together = snapshot(folder / "a")
    (folder / "a/0000.png").unlink()
    run("batch --kind material --count 1 --size 1100x500 --out a")
    assert snapshot(folder / "a") == together


def test_a_larger_count_extends_a_job_and_pages_its_sheets(folder):
    run("batch --kind art --count 2 --size 8 --out a")
    first = (folder / "a/0001.png").read_bytes()
    assert run("batch --kind art --count 61 --size 8 --out a") == 0
    assert (folder / "a/0001.png").read_bytes() == first and (folder / "a/sheet_2.png").exists()


def test_parents_pass_on_their_look(folder):
    run(f"{BATCH} --out a")
    assert run("batch --parents a/0000.png --count 4 --size 24 --variation 0 --out b") == 0
    for k in range(4):
        assert 0 < np.abs(read_image(f"b/000{k}.png") - read_image("a/0000.png")).mean() < 0.1


@pytest.mark.parametrize("name", ["0004.png", "0000.genome.json", "sheet.png", "manifest.json"])
def test_a_strangers_file_needs_overwrite(folder, capsys, name):
    (folder / name).write_text("mine")
    assert run(f"{BATCH} --out .") == 2
    assert name in capsys.readouterr().err and snapshot(folder) == {name: b"mine"}
    assert run(f"{BATCH} --out . --overwrite") == 0
    assert run(f"{BATCH} --out . --seed 1") == 2


def test_render_names_its_file_and_spares_its_input(folder):
    (folder / "my.wave.txt").write_text("cos(x) + (x * y)")
    save(parse_formula("x"), "b.genome.json")
    for _ in range(2):
        assert run("render my.wave.txt --size 16 --samples 1 --out out") == 0
    assert run("render b.genome.json --size 16 --out out") == 0
    before = snapshot(folder / "out")
    assert set(before) == {"my.wave.png", "b.png"}
    assert run("render my.wave.txt --size 17 --out out") == 2
    assert run("render out/b.png --size 32 --out out --overwrite") == 2
    assert snapshot(folder / "out") == before


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "command"),
        ("batch --out a", "--kind"),
        ("batch --kind car --out a", "--kind"),
        ("batch --kind art --size 0 --out a", "--size"),
        ("batch --kind art --size 16385x4 --out a", "--size"),
        ("batch --kind art --count -1 --out a", "--count"),
        ("batch --kind art --shard 0/2 --out a", "--shard"),
        ("batch --kind art --variation 0,5 --out a", "--variation"),
        ("batch --kind art --family granite --out a", "granite"),
        ("batch --kind art --out typo.txt", "typo.txt: this is a file"),
        ("batch --kind art --out typo.txt/a", "typo.txt"),
        pytest.param(
            "batch --kind art --out /proc/evoloom",
            "/proc/evoloom",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="only Linux has /proc"),
        ),
        ("batch --parents gone.json --out a", "gone.json: No such file"),
        ("render typo.txt --out a", "typo.txt: unknown name 'cso'"),
        ("render . --out a", "directory"),
    ],
)
def test_bad_input_gives_one_line_and_status_2(folder, capsys, line, cause):
    (folder / "typo.txt").write_text("cso(x)")
    assert run(line) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert cause in message
    assert [path.name for path in folder.iterdir()] == ["typo.txt"]
