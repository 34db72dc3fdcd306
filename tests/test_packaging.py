"""Install what ships, and use it from outside the checkout. These download from PyPI."""

import platform
import shutil
import sys
import tomllib

import pytest
from helpers import ROOT
from platforms.installing import environment_without, run

from evoloom.evo_core.support.version import VERSION

on_linux = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="written for Linux x64"
)


def test_the_version_is_the_same_everywhere():
    manifest, project = (
        tomllib.loads((ROOT / n).read_text()) for n in ("blender_manifest.toml", "pyproject.toml")
    )
    assert manifest["version"] == project["project"]["version"] == VERSION


def test_the_core_needs_no_bpy(tmp_path):
    script = """
import pkgutil, sys
sys.modules["bpy"] = None
import evoloom.evo_core as core
for module in pkgutil.walk_packages(core.__path__, "evoloom.evo_core."):
    __import__(module.name)
assert core.render(core.random_genome("art", 0), 4).shape == (4, 4, 4)
"""
    run(sys.executable, "-c", script, cwd=tmp_path)


def test_enabling_imports_nothing_heavy_and_can_be_repeated(tmp_path):
    script = """
import sys, bpy
before = set(sys.modules)
import evoloom
for _ in range(3):
    evoloom.register()
    evoloom.unregister()
assert not {"numpy", "numba", "llvmlite"} & (set(sys.modules) - before)
"""
    run(sys.executable, "-c", script, cwd=tmp_path)


@on_linux
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_pip_install_runs_batch(tmp_path, source):
    copy = tmp_path / "source"
    shutil.copytree(
        ROOT, copy, ignore=shutil.ignore_patterns(".*", "dist", "out", "build", "*.egg-info")
    )
    python = environment_without(tmp_path / "env", "evoloom")
    if source == "wheel":
        run(python, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, copy)
        (package,) = tmp_path.glob("*.whl")
    else:
        git = ["git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@example.org"]
        for command in (["init"], ["add", "."], ["commit", "-m", "test"]):
            run(*git, *command)
        package = f"git+{copy.as_uri()}"
    run(python, "-m", "pip", "install", package)
    shutil.rmtree(copy)
    batch = ["batch", "--kind", "art", "--count", "2", "--size", "16", "--out", "a"]
    run(python.with_name("evoloom"), *batch, cwd=tmp_path)
    assert (tmp_path / "a" / "sheet.png").exists()
    (installed,) = tmp_path.glob("env/lib/*/site-packages/evoloom")
    for pattern in ("[bceop]*/**/*.py", "evo_core/**/*.json"):
        wanted = {p.relative_to(ROOT) for p in ROOT.glob(pattern)}
        wanted = {p for p in wanted if p.parts[0] not in ("benchmarks", "build", "out")}
        assert wanted == {path.relative_to(installed) for path in installed.glob(pattern)}


def test_the_demo_makes_a_sheet_a_render_and_a_blend(tmp_path):
    run(sys.executable, ROOT / "tools/demo.py", "--out", tmp_path, "--size", "64")
    for name in ("batch/sheet.png", "model.png", "model.blend"):
        assert (tmp_path / name).stat().st_size > 1000
