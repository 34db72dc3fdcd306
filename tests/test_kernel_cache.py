"""Kernels, and the markers that say they are ready, belong to one CPU and one compiler."""

import os
import re
import sys
from pathlib import Path

import pytest
from platforms.installing import run

from evoloom.evo_core.support import cache

linux = pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's description of the CPU")
X64 = "processor\t: 0\ncpu family\t: 6\nmodel\t\t: 85\ncpu MHz\t\t: 2500\nflags\t\t: avx2 avx512f\n"
ARM = "processor\t: 0\nBogoMIPS\t: 50\nFeatures\t: fp asimd sve\nCPU part\t: 0xd40\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The folder that a new process would choose."""
    monkeypatch.setenv(cache.VARIABLE, str(tmp_path))

    def folder():
        cache._build_name.cache_clear()
        return cache.kernel_folder()

    yield folder
    cache._build_name.cache_clear()


def test_every_process_finds_one_folder_without_heavy_imports_or_a_child(folder):
    script = """
import sys
def refuse(event, arguments):
    assert event not in ("subprocess.Popen", "os.system", "os.posix_spawn", "os.fork"), event
sys.addaudithook(refuse)
from evoloom.evo_core.support import cache
print(cache.kernel_folder().name)
assert not {"numpy", "numba", "llvmlite"} & set(sys.modules)
"""
    assert run(sys.executable, "-c", script).strip() == folder().name


def test_this_machines_processor_is_recognized():
    found = cache._processor()
    assert found and not isinstance(found, str)


@pytest.mark.parametrize("name", ["NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES", "NUMBA_ENABLE_AVX"])
def test_another_target_has_another_folder(folder, monkeypatch, name):
    before = folder()
    monkeypatch.setenv(name, os.environ.get(name, "") + "0")
    assert folder() != before


@pytest.mark.parametrize("package", ["numba", "llvmlite"])
def test_another_compiler_has_another_folder(folder, monkeypatch, tmp_path, package):
    before, metadata = folder(), tmp_path / f"{package}-99.dist-info" / "METADATA"
    metadata.parent.mkdir()
    metadata.write_text(f"Name: {package}\nVersion: 99\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert folder() != before


@linux
@pytest.mark.parametrize(
    ("first", "second", "is_shared"),
    [
        (X64, X64.replace("2500", "800"), True),
        (X64, X64 + "\n" + X64, True),
        (X64, X64.replace(" avx512f", ""), False),
        (X64, X64.replace("85", "106"), False),
        (ARM, ARM.replace(" sve", ""), False),
        (ARM, ARM.replace("d40", "d0c"), False),
    ],
    ids=["clock", "cores", "x64 features", "x64 model", "ARM features", "ARM model"],
)
def test_two_machines_with_one_home_share_a_marker_only_if_their_cpus_agree(
    folder, monkeypatch, tmp_path, first, second, is_shared
):
    monkeypatch.setattr(cache, "_CPU_INFO", description := tmp_path / "cpuinfo")
    description.write_text(first)
    folder().mkdir()
    (cache.kernel_folder() / "ready").touch()
    description.write_text(second)
    folder()
    assert (cache.kernel_folder() / "ready").exists() == is_shared


def test_a_change_to_any_file_with_kernels_is_noticed():
    compiles = re.compile(r"^@kernel|^(from|import) (numba|llvmlite)", re.MULTILINE)
    files = Path(cache.__file__).parents[1].rglob("*.py")
    with_kernels = {path for path in files if compiles.search(path.read_text("utf-8"))}
    assert with_kernels and with_kernels <= set(cache.kernel_sources())
