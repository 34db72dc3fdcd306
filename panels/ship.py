"""The Ship kind's panels."""

from bpy.types import Context

from ..evo_core.kinds.ship.info import FITTINGS, HULL, LIVERY, SHIP_PARTS, WINGS
from . import actions
from .sidebar import Section


class EditShip(Section):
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
                actions.draw_sliders(body, ship, table)


class LiveryAndFleet(Section):
    bl_label = "Livery & Fleet"
    kind = "ship"

    def draw(self, context: Context) -> None:
        layout, ship = self.layout, context.scene.evoloom.ship
        layout.operator("evoloom.make_fleet", icon="OUTLINER_OB_POINTCLOUD")
        actions.draw_colors(layout, ship, ("color", "accent", "glow"))
        layout.operator_menu_enum("evoloom.use_skin", "source", icon="TEXTURE")
        actions.draw_sliders(layout, ship, LIVERY)
        layout.prop(ship, "is_painted")
        layout.row().prop(ship, "relief", expand=True)


PANELS = (LiveryAndFleet, EditShip)
