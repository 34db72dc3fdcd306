"""Set up a virtual environment if need be, then do one task in it. Needs only Python.

demo       write a contact sheet, a rendered model and a .blend file to out/
test       run ruff, mypy and the tests
build      build the extension zips in dist/
window     run the window test in a real Blender
platforms  run tests as Windows, ARM64 and AVX2, by emulation
install    only set up the environment
"""

import hashlib
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"
ENVIRONMENT = ROOT / f".venv-{VERSION}"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
BPY = {"3.11": "bpy==4.5.*", "3.13": "bpy==5.*"}
SCRIPTS = {
    "demo": "demo.py",
    "build": "build_extension.py",
    "window": "window_test.py",
    "platforms": "platforms.py",
}


def python(*arguments: str | Path, folder: Path = ROOT) -> None:
    if status := subprocess.run([PYTHON, *arguments], cwd=folder).returncode:
        sys.exit(status)


def install() -> None:
    stamp = ENVIRONMENT / "installed"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if not stamp.exists() or stamp.read_text() != wanted:
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        python("-m", "pip", "install", BPY[VERSION], "--editable", ".[dev]")
        stamp.write_text(wanted)
    found = subprocess.run([PYTHON, "-c", "import bpy"], capture_output=True, text=True)
    if found.returncode:
        sys.exit(
            f"{found.stderr.strip()}\nbpy needs a few system libraries. On Debian or Ubuntu:\n"
            f"sudo apt-get install {(ROOT / 'tools/system-packages.txt').read_text().strip()}"
        )


def check() -> None:
    python("-m", "ruff", "check", ".")
    python("-m", "ruff", "format", "--check", ".")
    # The checkout is the package, whatever its folder is called.
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "evoloom").symlink_to(ROOT, target_is_directory=True)
        options: list[str | Path] = [
            "--config-file",
            ROOT / "pyproject.toml",
            "--cache-dir",
            ENVIRONMENT / "mypy",
        ]
        python("-m", "mypy", *options, "-p", "evoloom", folder=Path(folder))


def main() -> None:
    task, *arguments = sys.argv[1:] or [""]
    if task not in (*SCRIPTS, "test", "install"):
        sys.exit(__doc__)
    if VERSION not in BPY:
        sys.exit(f"bpy needs Python {' or '.join(BPY)}, and this is {VERSION}")
    install()
    if task == "test":
        check()
        python("-m", "pytest", "-o", f"cache_dir={ENVIRONMENT / 'pytest'}", *arguments)
    elif task in SCRIPTS:
        python(ROOT / "tools" / SCRIPTS[task], *arguments, folder=Path.cwd())


if __name__ == "__main__":
    main()
