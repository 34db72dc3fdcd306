"""The whole grid, as large as the window allows."""

import math

from bpy.types import Context, Event

from ..operators.base import Operator, Status
from . import actions, cells, products

# Units kept free for the buttons and the popup's margins.
_MARGIN = 7


def _fit(context: Context) -> tuple[int, float]:
    """The number of columns that gives the largest cells, and their size."""
    count = len(context.scene.evoloom.lineage.grid.cells)
    unit = cells.unit(context)
    width, height = context.window.width / unit - _MARGIN, context.window.height / unit - _MARGIN

    def size(columns: int) -> float:
        return min(width / columns, height / math.ceil(count / columns) - cells.CAPTION, 16.0)

    columns = max(range(1, count + 1), key=size)
    return columns, size(columns)


class EVOLOOM_OT_big_view(Operator):
    """Choose and breed in a large view of the whole grid"""

    bl_idname = "evoloom.big_view"
    bl_label = "Big View"
    bl_options = {"INTERNAL"}

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if context.scene.evoloom.lineage else "There is no grid yet"

    def invoke(self, context: Context, event: Event) -> Status:
        columns, size = _fit(context)
        self._width = columns * size
        return set(context.window_manager.invoke_popup(self, width=round(self._width * 20)))

    def run(self, context: Context) -> None:
        pass

    def draw(self, context: Context) -> None:
        settings = context.scene.evoloom
        if settings.lineage is None:
            return
        grid = settings.lineage.grid
        header = self.layout.row()
        header.scale_y = 1.4
        actions.draw_mate(header, grid)
        header.prop(settings, "variation")
        products.of(settings).draw_grid_option(header, settings)
        actions.draw_history(header.row(align=True))
        columns, size = _fit(context)
        cells.draw_grid(self.layout, grid, columns, min(size, self._width / columns))
