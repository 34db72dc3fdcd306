"""Install what ships, and use it from outside the checkout. These download from PyPI."""

import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile
from pathlib import Path

import pytest
from helpers import ROOT

from evoloom.evo_core import VERSION

on_linux = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="written for Linux x64"
)


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def environment_without(folder, *words):
    """A virtual environment that links to this one's packages, except some."""
    venv.create(folder, symlinks=True)
    (site,) = folder.glob("lib/*/site-packages")
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if not any(word in entry.name.lower() for word in (*words, "__pycache__")):
            (site / entry.name).symlink_to(entry)
    return folder / "bin" / "python"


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
def test_the_zip_breeds_in_a_bpy_without_numba(tmp_path):
    version = sysconfig.get_python_version()
    build = [sys.executable, ROOT / "tools/build_extension.py", "--platform", "linux-x64"]
    run(*build, "--python", version, "--out", tmp_path)
    (archive,) = tmp_path.glob("*.zip")
    assert not [name for name in zipfile.ZipFile(archive).namelist() if name.startswith("tests")]
    python = environment_without(tmp_path / "env", "numba", "llvmlite", "evoloom")
    script = """
import importlib.util, sys, os, bpy
assert importlib.util.find_spec("numba") is None
install = bpy.ops.extensions.package_install_files
install(filepath=sys.argv[1], repo="user_default", enable_on_install=True)
from bl_ext.user_default.evoloom.blender_data import first_run
from bl_ext.user_default.evoloom.evo_core import cache
assert first_run.start().wait() == 0
compiled = {path: path.stat().st_mtime_ns for path in cache.home().rglob("*.nbc")}
assert compiled and cache.home().is_relative_to(os.environ["BLENDER_USER_RESOURCES"])
bpy.ops.evoloom.select(index=0)
bpy.ops.evoloom.select(index=1)
bpy.ops.evoloom.mate()
bpy.ops.evoloom.apply(size=32)
assert bpy.context.object.active_material.name.startswith("Evoloom")
assert compiled == {path: path.stat().st_mtime_ns for path in cache.home().rglob("*.nbc")}
bpy.ops.preferences.addon_disable(module="bl_ext.user_default.evoloom")
os._exit(0)
"""
    (tmp_path / "user").mkdir()
    variables = os.environ | {"BLENDER_USER_RESOURCES": str(tmp_path / "user"), "EVOLOOM_CACHE": ""}
    run(python, "-c", script, archive, cwd=tmp_path, env=variables)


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
