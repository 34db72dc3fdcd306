"""Pythons of other platforms, on Linux x64: Windows under Wine, ARM64 under qemu, and AVX2.

Each function sets one up in the cache folder, once, and says how to start it.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from run import BPY

_DEBIAN, _DEBIAN_PYTHON = "trixie", "3.13"
# Not root, whom no file permission would stop.
_USER = 1000
_PYTEST = ("pytest", "hypothesis")
# pip chooses dependencies for the Python that runs it, and would miss these.
_WINDOWS_NEEDS = ("colorama", "importlib_metadata", "typing_extensions")
# Wine sees only Debian's folder, and has no network but its own loopback.
_ISOLATE = """set -e; root=$1; shift
mount -t proc proc "$root/proc"; mount -t sysfs sysfs "$root/sys"; mount --rbind /dev "$root/dev"
chroot "$root" ip link set lo up
chroot --userspec=$0:$0 "$root" "$@"
exit  # This shell stays root, since a process that changes its user outlives `unshare`.
"""
# Wine's server saves its settings when asked to stop, but not when the namespace ends.
_START_WINE = 'wine "$@"; status=$?; wineserver --kill; exit $status'


@dataclass(frozen=True)
class Python:
    command: Sequence[str | Path]  # Starts it in `imports`/evoloom.
    imports: Path  # A folder on its path.


def windows(cache: Path, version: str) -> Python:
    root = _debian(cache)
    inside = Path("/home", f"windows-{version}")
    home = root / inside.relative_to("/")
    # bpy alone would take a numpy that is too new for numba.
    numpy = [each for each in metadata.requires("numba") or () if each.startswith("numpy")]
    packages = [BPY[version], *numpy, *_PYTEST, "distributed", *_WINDOWS_NEEDS]
    with _once(home, packages, _numba()) as is_needed:
        if is_needed:
            create = ["micromamba", "create", "-qy", "--root-prefix", cache / "conda"]
            source = ["--platform", "win-64", "--override-channels", "--channel", "conda-forge"]
            _run(*create, "--prefix", home / "python", *source, f"python={version}")
            _pip(home / "python/Lib/site-packages", "win_amd64", version, *packages)
            # Kept apart, so that the zip can be tried in a Python without them.
            _pip(home / "imports", "win_amd64", version, "--no-deps", *_numba())
            _run("chown", "-R", str(_USER), home)
    variables = {
        "PATH": "/usr/bin",
        "HOME": inside,
        "XDG_RUNTIME_DIR": inside,
        "LANG": "C.UTF-8",
        "WINEDEBUG": "-all",
        # No installers, no debugger, and Microsoft's C library, as Wine's lacks what numpy calls.
        "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe=;ucrtbase=n,b",
        "PYTHONPATH": f"Z:{inside}/imports",
        "EVOLOOM_CACHE": f"Z:{inside}/kernels",
        "EVOLOOM_ZIP_FOLDER": f"Z:{inside}/imports/evoloom/dist",
    }
    command: list[str | Path] = [
        *("unshare", "--mount", "--net", "--pid", "--kill-child"),
        *("sh", "-c", _ISOLATE, str(_USER), root),
        *_env(inside / "imports", variables, "--ignore-environment"),
        *("sh", "-c", _START_WINE, "wine", inside / "python/python.exe"),
    ]
    return Python(command, home / "imports")


def arm64(cache: Path) -> Python:
    """It has no bpy. Its kernels are compiled for Apple's M1."""
    qemu, root = _debian(cache) / "usr/bin/qemu-aarch64", cache / "arm64"
    packages = [*_PYTEST, *_numba()]
    with _once(root, _DEBIAN, packages) as is_needed:
        if is_needed:
            _debootstrap(root, "python3,libstdc++6", "--foreign", "--arch=arm64")
            for package in root.glob("var/cache/apt/archives/*.deb"):
                unpack = 'dpkg-deb --fsys-tarfile "$0" | tar -x --keep-directory-symlink -C "$1"'
                _run("sh", "-c", unpack, package, root)
            _pip(root / "imports", "manylinux_2_28_aarch64", _DEBIAN_PYTHON, *packages)
    variables = {
        "PYTHONHOME": root / "usr",
        "PYTHONPATH": root / "imports",
        "EVOLOOM_CACHE": root / "kernels",
        "NUMBA_CPU_NAME": "apple-m1",
        "NUMBA_CPU_FEATURES": "+neon,+fp-armv8",
    }
    command: list[str | Path] = [
        *_env(root / "imports", variables, "--ignore-environment"),
        *(qemu, "-cpu", "max,sve=off,sme=off,pauth=off", "-L", root),
        root / f"usr/bin/python{_DEBIAN_PYTHON}",
    ]
    return Python(command, root / "imports")


def avx2(cache: Path) -> Python:
    """This Python, with its kernels compiled for a CPU that has no AVX-512."""
    imports = cache / "avx2/imports"
    variables = {
        "PYTHONPATH": imports,
        "EVOLOOM_CACHE": cache / "avx2/kernels",
        "NUMBA_CPU_NAME": "haswell",
        "NUMBA_CPU_FEATURES": "",
    }
    return Python([*_env(imports, variables), sys.executable], imports)


def _debian(cache: Path) -> Path:
    """A system of its own for Wine and qemu, so that their versions do not depend on the host."""
    root, programs = cache / "debian", ("wine", "wine64", "qemu-user")
    with _once(root, _DEBIAN, programs) as is_needed:
        if is_needed:
            _debootstrap(root, "iproute2")
            _run("chroot", root, "apt-get", "install", "-qy", "--no-install-recommends", *programs)
            _run("chroot", root, "useradd", "--uid", str(_USER), "artist")
    return root


@contextmanager
def _once(folder: Path, *recipe: object) -> Iterator[bool]:
    """Whether the folder must be made: it is not there, is half made, or has another recipe."""
    stamp = folder / "recipe.txt"
    is_needed = not stamp.exists() or stamp.read_text() != repr(recipe)
    if is_needed:
        print(f"Setting up {folder}", flush=True)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
    yield is_needed
    if is_needed:
        stamp.write_text(repr(recipe))


def _numba() -> list[str]:
    return [f"{name}=={metadata.version(name)}" for name in ("numba", "llvmlite")]


def _env(imports: Path, variables: dict[str, object], *options: str) -> list[str]:
    settings = (f"{name}={value}" for name, value in variables.items())
    return ["env", *options, f"--chdir={imports / 'evoloom'}", *settings]


def _debootstrap(root: Path, packages: str, *options: str) -> None:
    _run("debootstrap", "--variant=minbase", f"--include={packages}", *options, _DEBIAN, root)


def _pip(folder: Path, platform: str, version: str, *packages: str) -> None:
    install = [sys.executable, "-m", "pip", "install", "--no-compile", "--only-binary=:all:"]
    target = [f"--target={folder}", f"--platform={platform}", f"--python-version={version}"]
    _run(*install, *target, *packages)


def _run(*command: object) -> None:
    words = [str(word) for word in command]
    if os.geteuid() != 0 or not shutil.which(words[0]):
        sys.exit(f"Setting up needs root and {words[0]}: see docs/platforms.md")
    result = subprocess.run(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode:
        sys.exit(f"{result.stdout}{words[0]} ended with status {result.returncode}")
