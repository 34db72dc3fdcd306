"""What users stored with a release must open, and look the same, in every later one."""

from pathlib import Path

import bpy
import numpy as np
import pytest
from helpers import active_genome, grid, grid_genomes, ops, read_image

from evoloom.evo_core import load, render_maps
from evoloom.evo_core.materials.grammar import PRODUCTIONS

SAMPLES = Path(__file__).parent / "samples"


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*/*.png")), ids=lambda path: path.stem)
def test_a_stored_genome_looks_the_same(path):
    """Each picture holds its genome, and shows its base color above its height."""
    maps = render_maps(load(path), 32, samples=1)
    height = np.atleast_3d(maps.get("height", maps["basecolor"])) * np.ones(3)
    error = np.abs(np.vstack([maps["basecolor"], height]) - read_image(path))
    assert (error < 1.5 / 255).mean() > 0.98


def test_the_samples_pin_every_production():
    genomes = [load(path) for path in SAMPLES.glob("*/material-*.png")]
    assert {node.name for each in genomes for _, node in each.pattern.tree.walk()} == set(
        PRODUCTIONS
    )


def test_a_stored_blend_file_opens_whole(scene):
    bpy.ops.wm.open_mainfile(filepath=str(SAMPLES / "format-1" / "scene.blend"))
    assert len(grid_genomes()) == 4 and grid().cells[1].pinned
    ops.resume()
    assert active_genome() == load(SAMPLES / "format-1" / "material.genome.json")
    bpy.context.scene.evoloom.kind = "art"
    assert active_genome() == load(SAMPLES / "format-1" / "art.genome.json")
