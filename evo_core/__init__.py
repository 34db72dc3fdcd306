"""Genomes, evolution and rendering, on numpy and numba alone.

The public functions load on first use, so that enabling the add-on imports neither library.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import InputError

if TYPE_CHECKING:
    from .api import (
        load,
        mate,
        mutate,
        parse_formula,
        random_genome,
        render,
        render_maps,
        save,
        to_formula,
    )

__all__ = [
    "InputError",
    "load",
    "mate",
    "mutate",
    "parse_formula",
    "random_genome",
    "render",
    "render_maps",
    "save",
    "to_formula",
]

VERSION = "1.0.0"


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(".api", __name__), name)
