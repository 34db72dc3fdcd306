import numpy as np
import pytest
from helpers import active_genome, grid, grid_genomes, ops, pick, read_image, refusal, snapshot

from evoloom.blender_data import preferences
from evoloom.evo_core import load, render
from evoloom.evo_core.color.srgb import decode_srgb
from evoloom.pipeline.files import exports


def test_genomes_and_populations_return_from_the_zoo(scene, tmp_path, monkeypatch):
    monkeypatch.setattr(preferences, "zoo_folder", lambda: tmp_path / "zoo")
    ops.randomize(seed=1)
    pick(5)
    population = grid_genomes()
    ops.save_genome(filepath="best")
    ops.save_population(filepath="all")
    assert set(snapshot(tmp_path / "zoo")) == {"best.genome.json", "all.population.json"}
    ops.randomize(seed=2)
    ops.load(filepath="best.genome.json")
    assert active_genome() == population[5] and len(grid().cells) == 16
    ops.pin(index=0)
    pinned = grid_genomes()[0]
    ops.load(filepath="all.population.json")
    assert grid_genomes() == [*population, pinned]


@pytest.mark.parametrize("suffix", ["png", "jpg", "TIFF", "bmp", "exr"])
def test_export_in_any_format_and_aspect(scene, tmp_path, suffix):
    ops.add_formula(formula="x * y + y")
    ops.export_picture(filepath=str(tmp_path / f"é.{suffix}"), width=90, height=40)
    expected = render(active_genome(), (90, 40))[..., :3]
    if suffix == "exr":
        expected = decode_srgb(expected)
    tolerance = 0.05 if suffix == "jpg" else 0.51 / 255
    np.testing.assert_allclose(read_image(tmp_path / f"é.{suffix}"), expected, atol=tolerance)


def test_a_png_holds_its_genome(scene, tmp_path):
    ops.export_picture(filepath=str(tmp_path / "a"), width=8, height=8)
    assert load(tmp_path / "a.png") == active_genome()


def test_refusals_leave_the_grid_and_files_alone(scene, tmp_path):
    (tmp_path / "mine.png").write_text("mine")
    (tmp_path / "cut.genome.json").write_text('{"format": 1, "ki')
    before = snapshot(tmp_path), grid_genomes()

    def at(name):
        return str(tmp_path / name)

    assert "exists" in refusal(ops.export_picture, filepath=at("mine.png"))
    assert "exists" in refusal(ops.save_genome, filepath=at("cut"))
    assert "size must be" in refusal(ops.export_picture, filepath=at("a.png"), width=0)
    assert "16,384" in refusal(ops.export_picture, filepath=at("a.png"), height=20_000)
    assert "must end in" in refusal(ops.export_picture, filepath=at("a.gif"))
    assert "not a folder" in refusal(ops.save_genome, filepath=at("mine.png/a"))
    assert "save the .blend" in refusal(ops.save_genome, filepath="//a")
    assert "cut short" in refusal(ops.load, filepath=at("cut.genome.json"))
    assert "No such file" in refusal(ops.load, filepath=at("gone.json"))
    assert (snapshot(tmp_path), grid_genomes()) == before
    ops.export_picture(filepath=at("mine.png"), width=4, height=4, overwrite=True)
    assert read_image(at("mine.png")).shape == (4, 4, 3)


def test_a_canceled_export_leaves_no_file(scene, tmp_path):
    job = exports.write_picture(active_genome(), tmp_path / "a.png", (1024, 1024))
    while not any(tmp_path.iterdir()):
        next(job)
    job.close()
    assert not any(tmp_path.iterdir())
