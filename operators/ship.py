"""What only ships can do."""

from bpy.props import EnumProperty
from bpy.types import Context

from ..evo_core.kinds.registry import KINDS
from ..evo_core.kinds.ship.info import SKIN_KINDS
from .base import ForKind
from .breed import Seeded


class EVOLOOM_OT_make_fleet(ForKind, Seeded):
    """Fill the grid with ships of every class that share the active ship's design and livery"""

    bl_idname = "evoloom.make_fleet"
    bl_label = "Make Fleet"
    kind = "ship"

    def run(self, context: Context) -> None:
        from ..blender_data.state import editing, grid
        from ..evo_core.kinds.ship.kind import make_fleet

        flagship, count = (
            editing.active_genome(context.scene),
            context.scene.evoloom.population_size,
        )
        grid.load(context.scene, make_fleet(flagship, count, self.drawn_seed()))


class EVOLOOM_OT_use_skin(ForKind, Seeded):
    """Cover the active ship in the active candidate of another kind's grid"""

    bl_idname = "evoloom.use_skin"
    bl_label = "Skin"
    kind = "ship"

    source: EnumProperty(
        name="Source",
        items=[
            ("panels", "New Panels", "Worn panels in the livery's colors"),
            *(
                (name, f"Active {label}", f"The active candidate of the {label} grid")
                for name, label in ((name, KINDS[name].label) for name in SKIN_KINDS)
            ),
        ],
    )

    def run(self, context: Context) -> None:
        from ..blender_data.state import editing
        from ..evo_core.kinds.ship.kind import with_panels, with_skin

        ship = editing.active_genome(context.scene)
        if self.source == "panels":
            editing.replace_active(context.scene, with_panels(ship, self.drawn_seed()))
        else:
            skin = editing.active_of_kind(context.scene, self.source)
            editing.replace_active(context.scene, with_skin(ship, skin))


CLASSES = (EVOLOOM_OT_make_fleet, EVOLOOM_OT_use_skin)
