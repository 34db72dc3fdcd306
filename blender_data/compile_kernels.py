"""A script that fills the kernel cache: `python compile_kernels.py PACKAGE_NAME MARKER_FILE`."""

import sys
from importlib import import_module, util
from pathlib import Path


def main(package: str, marker: str) -> None:
    # Cached code is tied to the package's name, which inside Blender is not its folder's.
    spec = util.spec_from_file_location(package, Path(__file__).parents[1] / "__init__.py")
    assert spec is not None
    sys.modules[package] = util.module_from_spec(spec)
    core = import_module(f"{package}.evo_core")
    for kind in import_module(f"{package}.evo_core.kinds").KINDS:
        core.render(core.random_genome(kind, 0), 16)
    Path(marker).touch()


if __name__ == "__main__":
    main(*sys.argv[1:])
