"""Build an extension zip for each platform, with numba inside, and validate it."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SHIPPED = (
    "__init__.py",
    "LICENSE",
    "blender_data",
    "cli",
    "evo_core",
    "operators",
    "panels",
    "pipeline",
)
# It needs Dask, which only pip can bring.
LEFT_OUT = ("pipeline/batches/dask_pool.py",)
# Blender's name for a platform, and the wheel tags that run there.
PLATFORMS = {
    "linux-x64": ("manylinux_2_28_x86_64", "manylinux2014_x86_64"),
    "macos-arm64": ("macosx_12_0_arm64",),
    "windows-x64": ("win_amd64",),
}
# Blender 4.5 and 5.0 have the first; 5.1 to 5.3, the second.
PYTHONS = ("3.11", "3.13")
# Linux distributions build Blender with their own Python.
LINUX_PYTHONS = (*PYTHONS, "3.14")


def build(out: Path, platform: str, pythons: Sequence[str] = ()) -> Path:
    pythons = pythons or (LINUX_PYTHONS if platform == "linux-x64" else PYTHONS)
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder)
        for name in SHIPPED:
            if (ROOT / name).is_dir():
                shutil.copytree(
                    ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__")
                )
            else:
                shutil.copy(ROOT / name, source)
        for name in LEFT_OUT:
            (source / name).unlink()
        for python in pythons:
            _download_wheels(source / "wheels", platform, python)
        wheels = sorted(f"./wheels/{wheel.name}" for wheel in (source / "wheels").iterdir())
        manifest = (ROOT / "blender_manifest.toml").read_text(encoding="utf-8")
        added = f"platforms = {json.dumps([platform])}\nwheels = {json.dumps(wheels)}\n"
        (source / "blender_manifest.toml").write_text(added + manifest, encoding="utf-8")

        out.mkdir(parents=True, exist_ok=True)
        archive = out / f"evoloom-{tomllib.loads(manifest)['version']}-{platform}.zip"
        _blender_ext("build", "--source-dir", source, "--output-filepath", archive)
    _blender_ext("validate", archive)
    return archive


def _download_wheels(folder: Path, platform: str, python: str) -> None:
    """The versions that are installed here, so that what ships is what was tested."""
    wanted = [f"{name}=={metadata.version(name)}" for name in ("numba", "llvmlite")]
    tags = [f"--platform={tag}" for tag in PLATFORMS[platform]]
    download = [
        sys.executable,
        "-m",
        "pip",
        "download",
        "--quiet",
        "--no-deps",
        "--only-binary=:all:",
    ]
    subprocess.run(
        [*download, f"--python-version={python}", *tags, "-d", folder, *wanted], check=True
    )


def _blender_ext(*arguments: str | Path) -> None:
    """Blender's own builder and validator, which the bpy package carries as a script."""
    script = next(file for file in metadata.files("bpy") or () if file.name == "blender_ext.py")
    subprocess.run([sys.executable, str(script.locate()), *arguments], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "dist")
    parser.add_argument("--platform", nargs="+", choices=PLATFORMS, default=list(PLATFORMS))
    parser.add_argument("--python", nargs="+", default=(), help="whose wheels to bundle")
    options = parser.parse_args()
    for platform in options.platform:
        print(build(options.out, platform, options.python))


if __name__ == "__main__":
    main()
