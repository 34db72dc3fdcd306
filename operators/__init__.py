"""Operators read properties, call the layers below, and report.

They import those layers only when they run, so that enabling the add-on is instant.
"""

import bpy

from . import (
    apply,
    breed,
    evolve,
    exports,
    files,
    formulas,
    lab,
    models,
    networks,
    objects,
    palettes,
    ships,
    view,
)

register, unregister = bpy.utils.register_classes_factory(
    [
        each
        for module in (
            breed,
            formulas,
            palettes,
            files,
            apply,
            models,
            exports,
            view,
            networks,
            objects,
            ships,
            evolve,
            lab,
        )
        for each in module.CLASSES
    ]
)
