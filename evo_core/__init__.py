"""Genomes, evolution and rendering, on numpy and numba alone.

The public functions load on first use, so that enabling the add-on imports neither library.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import InputError

if TYPE_CHECKING:
    from .api import (
        fit,
        load,
        mate,
        mutate,
        parse_formula,
        random_genome,
        render,
        render_maps,
        save,
        to_formula,
        to_svg,
    )

__all__ = [
    "InputError",
    "fit",
    "load",
    "mate",
    "mutate",
    "parse_formula",
    "random_genome",
    "render",
    "render_maps",
    "save",
    "to_formula",
    "to_svg",
]

VERSION = "0.1.0"


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(".api", __name__), name)
