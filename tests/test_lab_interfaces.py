import csv
import re
import runpy
import shlex
from threading import Event

import bpy
import numpy as np
import pytest
from helpers import ROOT, ops, read_image, refusal, reopen, snapshot

from evoloom import cli
from evoloom.blender_data import lettering
from evoloom.blender_data.state import experiments, figures
from evoloom.evo_core.evolution import charts
from evoloom.evo_core.jobs import finish
from evoloom.evo_core.lab.presets import PRESETS, preset


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run(line):
    return cli.main(["lab", *shlex.split(line)])


def table(path):
    return list(csv.reader(path.read_text().splitlines()))


def has_color(picture, color):
    return (np.abs(picture[..., :3] - color).max(axis=-1) < 0.01).any()


@pytest.mark.parametrize(
    ("scenario", "genes"),
    [
        ("SumBits", ["sumbit"]),
        ("labyrinth", ["directions", "exited"]),
        ("favourable", ["favourable", "neutral"]),
        ("greenbeard-split", ["greenbeard", "altruist"]),
        ("zip", ["ones"]),
    ],
)
def test_lab_writes_a_history_and_pictures(folder, scenario, genes):
    assert run(f"{scenario} --years 12 --set dnafill=-1 --out a") == 0
    header, *rows = table(folder / "a/history.csv")
    assert header == ["year", "best", "mean", *genes]
    assert [row[0] for row in rows] == [str(year) for year in range(13)]
    assert has_color(read_image("a/curves.png")[500:], charts.ORANGE)
    assert has_color(read_image("a/genomes.png"), charts.ORANGE)
    assert (folder / "a/maze.png").exists() == (scenario == "labyrinth")


def test_a_file_and_options_give_the_same_run(folder, capsys):
    (folder / "a.evo").write_text("ScenarioName SumBits\nTimeLimit 1e9\nRandomSeed 4\nIcon x\n")
    assert run("a.evo --years 20 --set NbCrossover=3 AgeMax=7 --out a") == 0
    assert "Not used: Icon" in capsys.readouterr().out
    run("sumbits --seed 4 --set TimeLimit=20 --set NbCrossover=3 --set AgeMax=7 --out b")
    assert snapshot(folder / "a") == snapshot(folder / "b")


def test_other_files_are_never_replaced_unasked(folder):
    run("sumbits --years 5 --out a")
    before = snapshot(folder)
    assert run("sumbits --years 5 --out a") == 0
    assert run("sumbits --years 5 --seed 1 --out a") == 2 and snapshot(folder) == before
    assert run("sumbits --years 6 --out a --overwrite") == 0
    assert len(table(folder / "a/history.csv")) == 8
    (folder / "history.csv").write_text("mine")
    assert run("sumbits --out .") == 2 and (folder / "history.csv").read_text() == "mine"


def test_extinction_is_told(folder, capsys):
    assert run("labyrinth --set ReproductionRate=0 --out a") == 0
    assert "died out in year" in capsys.readouterr().out
    assert table(folder / "a/history.csv")[-1][1:] == [""] * 4


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("hawks", "unknown scenario 'hawks'"),
        ("gone.evo", "gone.evo: No such file"),
        ("zip --set MutatonRate=1", "'MutatonRate'; did you mean MutationRate?"),
        ("zip --set self=1", "unknown parameter 'self'"),
        ("zip --set GB_Cost=1", "GB_Cost is a parameter of greenbeard"),
        ("zip --set AgeMax", "needs Name=Value"),
        ("zip --set MigrationRate=101", "MigrationRate must be a number from 0 to 100"),
        ("zip --set PopulationSize=2.5", "PopulationSize must be a whole number"),
        ("zip --set NumberOfGroups=101", "NumberOfGroups may be at most half"),
        ("zip --set PopulationSize=1e6", "PopulationSize times GeneLength"),
        ("zip --years 0", "--years"),
    ],
)
def test_bad_input_is_named(folder, capsys, line, message):
    assert run(f"{line} --out a") == 2
    assert message in capsys.readouterr().err and not (folder / "a").exists()


@pytest.mark.parametrize(
    ("span", "expected"),
    [
        ((0, 97), [0, 20, 40, 60, 80, 100]),
        ((-3, 4), [-4, -2, 0, 2, 4]),
        ((5, 5), [4, 4.5, 5, 5.5, 6]),
    ],
)
def test_axes_have_round_numbers(span, expected):
    assert charts.ticks(*span, 5) == expected


def test_a_chart_shows_its_values_and_its_words():
    def drawn(title):
        rows = np.array([[0, 0.0], [10, 100]])
        return charts.draw(lettering.canvas(300, 300, 12), charts.Chart(title, "x", ["y"], rows))

    rows, columns = np.nonzero(np.abs(drawn("One")[40:, :, :3] - charts.ORANGE).max(axis=2) < 0.1)
    assert np.corrcoef(rows, columns)[0, 1] < -0.999 and np.ptp(columns) > 230
    assert np.abs(drawn("One") - drawn("Two"))[:24].max() > 0.5


def test_the_panel_holds_every_preset(scene):
    lab = scene.evoloom.lab
    assert lab.setup() == preset("sumbits")
    for name in PRESETS:
        lab.preset = name
        assert lab.setup() == preset(name)


def test_steps_undo_and_reopening_continue_the_command_lines_run(scene, folder):
    lab = scene.evoloom.lab
    lab.preset, lab.TimeLimit, lab.MutationRate = "labyrinth-sharing", 10, 7.3
    assert "Run the experiment first" in refusal(ops.lab_save, directory="panel")
    bpy.ops.ed.undo_push()
    ops.lab_run()
    ops.lab_step()
    ops.lab_step()
    assert list(figures.shown["lab"].icon_names) == ["scores", "genes", "genomes", "maze"]
    assert figures.shown["lab"].caption.startswith("Year 12:")
    bpy.ops.ed.undo()
    assert reopen(folder).evoloom.lab.year == 11
    ops.lab_step()
    ops.lab_run()
    ops.lab_save(directory=str(folder / "panel"))
    run("labyrinth-sharing --set MutationRate=7.3 --years 20 --out command")
    assert snapshot(folder / "panel") == snapshot(folder / "command")
    ops.lab_restart()
    assert bpy.context.scene.evoloom.lab.year == 0


def test_a_run_can_be_stopped_and_a_changed_one_starts_afresh(scene):
    lab, stop = scene.evoloom.lab, Event()
    job = experiments.advance(scene, 10**6, stop)
    next(job), next(job), stop.set(), finish(job)
    assert 0 < lab.year < 10**6
    job = experiments.advance(scene, lab.year + 5, Event())
    next(job)
    lab.AgeMax = 5
    finish(job)
    assert lab.year == 0


def test_the_panel_loads_files_and_refuses_long_years(scene, folder):
    lab, path = scene.evoloom.lab, folder / "a.evo"
    path.write_text("ScenarioName Zip\nSimplify 1\nDNAFill 1\nPopulationSize 50000\n")
    ops.lab_load(filepath=str(path))
    expected = preset("zip").changed(Simplify=1, DNAFill=1, PopulationSize=50_000)
    assert lab.setup() == expected
    assert "lower PopulationSize" in refusal(ops.lab_run)
    path.write_text("ScenarioName SumBits\nAgeMax old\n")
    assert "line 2: AgeMax" in refusal(ops.lab_load, filepath=str(path))
    assert lab.setup() == expected


def test_the_manual_runs_and_names_everything(folder):
    page = (ROOT / "docs" / "lab.md").read_text(encoding="utf-8")
    (folder / "mine.evo").write_text(re.search(r"```text\n(.*?)```", page, re.DOTALL)[1])
    lines = re.findall(r"^    evoloom lab (.*)", page, re.MULTILINE)
    assert lines and [run(line) for line in lines] == [0] * len(lines)
    (folder / "script.py").write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    assert runpy.run_path("script.py")["experiment"].year == 150
    names = {*PRESETS, *(name for each in PRESETS for name in preset(each).values)}
    assert [name for name in names if f"`{name}`" not in page] == []
