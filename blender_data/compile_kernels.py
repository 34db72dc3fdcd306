"""A script that fills the kernel cache: `python compile_kernels.py PACKAGE_NAME MARKER_FILE`."""

import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType


def main(package: str, marker: str) -> None:
    # Cached code is tied to the package's name, which inside Blender is not its folder's.
    parts = package.split(".")
    for length in range(1, len(parts) + 1):
        name = ".".join(parts[:length])
        sys.modules[name] = ModuleType(name)
    sys.modules[package].__path__ = [str(Path(__file__).parents[1])]
    core = import_module(f"{package}.evo_core")
    kinds = import_module(f"{package}.evo_core.kinds")
    core.render(core.random_genome(kinds.DEFAULT_KIND, 0), 16)
    Path(marker).touch()  # The grid can start; the rest follows while the artist looks at it.
    genomes = [core.random_genome(kind, 0) for kind in kinds.KINDS]
    for genome in genomes:
        core.render(genome, 16)
    import_module(f"{package}.evo_core.geometry.baking").warm_up(core.parse_formula("x"))
    for genome in genomes:
        kinds.get_kind(genome.kind).warm_up(genome)


if __name__ == "__main__":
    main(*sys.argv[1:])
