"""The panels of the Flower, Shirt and Ship kinds."""

from collections.abc import Iterable

from bpy.types import Context, UILayout

from ..evo_core.kinds.flower.info import PETALS
from ..evo_core.kinds.ship.info import FITTINGS, HULL, LIVERY, SHIP_PARTS, WINGS
from . import actions
from .sidebar import Section


def _sliders(layout: UILayout, controls: object, names: Iterable[str]) -> None:
    column = layout.column(align=True)
    for name in names:
        column.prop(controls, name, slider=True)


def _colors(layout: UILayout, controls: object, names: Iterable[str]) -> None:
    row = layout.row(align=True)
    for name in names:
        row.column(align=True).prop(controls, name)


class Petals(Section):
    bl_label = "Edit Flower"
    kind = "flower"

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, context.scene.evoloom
        controls, names = getattr(settings, settings.kind), list(PETALS)
        for group in (names[:3], names[3:8], names[8:]):
            _sliders(layout, controls, group)
        actions.draw_ramp(layout, settings)
        _colors(layout, controls, ("marking_color", "center_color", "pollen_color"))


class ShirtPetals(Petals):
    kind = "shirt"


class Bed(Section):
    bl_label = "Flower Bed"
    kind = "flower"

    def draw(self, context: Context) -> None:
        self.layout.label(text="Pick or pin the flowers to mix")
        self.layout.operator("evoloom.scatter", icon="OUTLINER_OB_POINTCLOUD")


class Cloth(Section):
    bl_label = "Edit Shirt"
    kind = "shirt"

    def draw(self, context: Context) -> None:
        shirt = context.scene.evoloom.shirt
        self.layout.row().prop(shirt, "cloth")
        self.layout.row().prop(shirt, "layout", expand=True)


class Shipyard(Section):
    bl_label = "Edit Shape"
    kind = "ship"

    def draw(self, context: Context) -> None:
        layout, ship = self.layout, context.scene.evoloom.ship
        layout.prop(ship, "meters")
        tables = (HULL, WINGS, FITTINGS)
        for (section, parts), table in zip(SHIP_PARTS.items(), tables, strict=True):
            header, body = layout.panel(f"evoloom_ship_{section}", default_closed=True)
            header.label(text=section.title())
            if body:
                actions.draw_switches(body, ship, [f"has_{part}" for part in parts], columns=2)
                _sliders(body, ship, table)


class Livery(Section):
    bl_label = "Livery & Fleet"
    kind = "ship"

    def draw(self, context: Context) -> None:
        layout, ship = self.layout, context.scene.evoloom.ship
        layout.operator("evoloom.make_fleet", icon="OUTLINER_OB_POINTCLOUD")
        _colors(layout, ship, ("color", "accent", "glow"))
        layout.operator_menu_enum("evoloom.use_skin", "source", icon="TEXTURE")
        _sliders(layout, ship, LIVERY)
        layout.prop(ship, "is_painted")
        layout.row().prop(ship, "relief", expand=True)


PANELS = (Cloth, Petals, ShirtPetals, Bed, Livery, Shipyard)
