"""Properties that edit the genomes on show."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from bpy.props import (
    BoolProperty,
)
from bpy.types import Context, PropertyGroup

_listening = True


@contextmanager
def silently() -> Iterator[None]:
    """Set controls to show a genome, without editing genomes in turn."""
    global _listening
    before, _listening = _listening, False
    try:
        yield
    finally:
        _listening = before


def control(make: Callable[..., Any], gene: str, **options: Any) -> Any:
    """A property that edits a gene whenever it changes."""

    def update(self: PropertyGroup, context: Context) -> None:
        if _listening:
            from .. import editing

            editing.control_changed(self.id_data, gene)

    return make(update=update, options=set(), **options)


def lock(label: str, what: str) -> Any:
    description = f"Keep the first parent's {what} in every child, and in Randomize"
    return BoolProperty(name=label, description=description, options=set())
