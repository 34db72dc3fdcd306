"""Test the working tree as Windows, ARM64 and AVX2 would run it. Needs Linux x64 and root.

Other arguments go to pytest. Naming a path under tests/ replaces the usual choice of tests.
"""

import argparse
import fcntl
import os
import select
import shutil
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import emulators
from run import BPY, ROOT

_CORE_TESTS = ["tests/test_sample_maps.py"]
# What touches files, paths, processes or compiled code. The rest is the same on every system.
_WINDOWS_TESTS = [
    *_CORE_TESTS,
    "tests/platforms",
    "tests/test_bake.py",
    "tests/test_cli.py",
    "tests/test_farms.py",
    "tests/test_fit_files.py",
    "tests/test_formats.py",
    "tests/test_kernel_cache.py",
    "tests/test_material_output.py",
    "tests/test_nothing_lost.py",
    "tests/test_ownership.py",
    "tests/test_samples.py",
    "tests/test_saving.py",
    "tests/test_surroundings.py",
    "tests/test_threads.py",
    "tests/test_typed_paths.py",
]
_REPORT = "report.xml"
# A test that hangs prints a traceback, and the run is stopped if the silence goes on.
_PYTEST_OPTIONS = [f"--junit-xml={_REPORT}", "--override-ini=faulthandler_timeout=300"]
_SILENT_SECONDS = 330
_PLATFORMS = {
    **{f"windows-{version}": partial(emulators.windows, version=version) for version in BPY},
    "arm64": emulators.arm64,
    "avx2": emulators.avx2,
}


def passes(platform: str, cache: Path, arguments: list[str]) -> bool:
    python = _PLATFORMS[platform](cache)
    system, _, version = platform.partition("-")
    copy = python.imports / "evoloom"
    _copy_working_tree(copy)
    if not any(each.startswith("tests") for each in arguments):
        arguments = [*(_WINDOWS_TESTS if system == "windows" else _CORE_TESTS), *arguments]
    if system == "windows":  # Wine has no network, so the zip is built here.
        build = [sys.executable, ROOT / "tools/build_extension.py", "--out", copy / "dist"]
        subprocess.run([*build, "--platform", "windows-x64", "--python", version], check=True)
    subprocess.run(["chown", "-R", f"--reference={python.imports}", copy], check=True)
    status = _show([*python.command, "-u", "-m", "pytest", *_PYTEST_OPTIONS, *arguments])
    # A Wine that fails can still end with status 0.
    return status == 0 and (copy / _REPORT).exists()


def _show(command: list[str | Path]) -> int:
    """Its output goes through a pipe, as Wine cannot give Python every kind of stream."""
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as process:
        assert process.stdout
        try:
            while select.select([process.stdout], [], [], _SILENT_SECONDS)[0]:
                if not (output := os.read(process.stdout.fileno(), 4096)):
                    return process.wait()
                os.write(sys.stdout.fileno(), output)
            return 1
        finally:
            process.kill()


def _copy_working_tree(copy: Path) -> None:
    """All that git does not ignore. File times are kept, so compiled kernels stay valid."""
    shutil.rmtree(copy, ignore_errors=True)
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, copy / name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--only", action="append", choices=_PLATFORMS, help="may be repeated")
    parser.add_argument(
        "--cache", type=Path, default=ROOT / ".platforms", help="where the platforms are kept"
    )
    options, arguments = parser.parse_known_args()
    options.cache.mkdir(parents=True, exist_ok=True)
    lines, status = [], 0
    for platform in options.only or _PLATFORMS:
        print(f"\n{platform}", flush=True)
        began = time.monotonic()
        with (options.cache / f"{platform}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # Two runs would share one copy of the working tree.
            passed = passes(platform, options.cache.resolve(), arguments)
        seconds = time.monotonic() - began
        lines.append(f"{platform}: {'passed' if passed else 'FAILED'} in {seconds:.0f} s")
        status |= not passed
    print("", *lines, sep="\n")
    sys.exit(status)


if __name__ == "__main__":
    main()
