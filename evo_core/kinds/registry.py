"""The list of kinds. A kind's code is imported only when it is used."""

from dataclasses import fields
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, cast

from ..catalog.kinds import KindInfo
from ..steering import Steering
from ..support.errors import InputError, require_choice

if TYPE_CHECKING:
    from .base import Kind, StoredKind

# Each names a folder whose `info` defines INFO, and whose `kind` defines KIND.
# Append only: .blend files store the position.
_NAMES = ("art", "material", "cppn", "flower", "shirt", "ship")
KINDS: dict[str, KindInfo] = {
    name: import_module(f".{name}.info", __package__).INFO for name in _NAMES
}
# Genomes that are fitted to a photo, and have no grid.
FITTED_KINDS = ("shapes",)
NO_MAPS = "a fit of shapes has a picture, but no maps to export or bake"
DEFAULT_KIND = "material"


@cache
def get_stored_kind(name: str) -> "StoredKind[Any]":
    require_choice("kind", name, (*KINDS, *FITTED_KINDS))
    kind: StoredKind[Any] = import_module(f".{name}.kind", __package__).KIND
    return kind


def get_kind(name: str) -> "Kind[Any]":
    if name in FITTED_KINDS:
        raise InputError(NO_MAPS)
    return cast("Kind[Any]", get_stored_kind(name))


def steering_for(kind: str, **values: Any) -> Steering:
    """From the fields of `Steering`, and of any kind's options. Other kinds' are left out."""
    chosen = None
    for name, info in KINDS.items():
        if info.options:
            own = [each.name for each in fields(info.options) if each.name in values]
            options = info.options(**{key: values.pop(key) for key in own})
            chosen = options if name == kind else chosen
    return Steering(**values, options=chosen)
