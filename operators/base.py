"""What all operators share: one-line errors, reasons for being disabled, and running jobs."""

import time
from collections.abc import Callable, Generator
from typing import ClassVar

import bpy
from bpy.types import Context, Event

from ..blender_data import preferences, previews
from ..evo_core.errors import EXPECTED, InputError, described
from ..evo_core.kinds import KINDS

Status = set[str]
# Yields the fraction done, and returns a message for the status bar.
Steps = Generator[float, None, str]

_SECONDS_BETWEEN_REDRAWS = 0.04
_NAVIGATION = {
    "MIDDLEMOUSE", "MOUSEMOVE", "WHEELUPMOUSE", "WHEELDOWNMOUSE", "TRACKPADPAN", "TRACKPADZOOM",
}  # fmt: skip


class Operator(bpy.types.Operator):
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        """Why the operator cannot run now."""
        return None

    @classmethod
    def poll(cls, context: Context) -> bool:
        is_linked = not context.scene.is_editable
        reason = "This scene is linked from another file" if is_linked else cls.obstacle(context)
        if reason:
            cls.poll_message_set(reason)
        return not reason

    def run(self, context: Context) -> Status | None:
        raise NotImplementedError

    def execute(self, context: Context) -> Status:
        return self.reporting(lambda: self.run(context))

    def reporting(self, work: Callable[[], Status | None]) -> Status:
        try:
            return work() or {"FINISHED"}
        except EXPECTED as error:
            self.report({"ERROR"}, described(error))
        return {"CANCELLED"}


class ForKind(Operator):
    kind = ""

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        is_shown = context.scene.evoloom.kind == cls.kind
        return None if is_shown else f"Switch to the {KINDS[cls.kind].label} kind first"


def reveal_materials(operator: Operator) -> None:
    screen = bpy.context.screen
    bpy.context.scene.evoloom.use_live_preview = False  # It would hide what was applied.
    if screen and operator.options.is_invoke and preferences.get("show_materials"):
        views = [area.spaces.active.shading for area in screen.areas if area.type == "VIEW_3D"]
        if views and all(shading.type == "SOLID" for shading in views):
            views[0].type = "MATERIAL"


class JobOperator(Operator):
    """Has a progress bar and Esc when clicked, and runs straight through for a script."""

    # The label and fraction done of the job that is running, for panels to show.
    progress: ClassVar[tuple[str, float] | None] = None

    def steps(self, context: Context) -> Steps:
        raise NotImplementedError

    def run(self, context: Context) -> Status | None:
        from ..evo_core.jobs import finish

        if bpy.app.background or not self.options.is_invoke or self.options.is_repeat:
            self.report({"INFO"}, finish(self.steps(context)))
            return None
        if JobOperator.progress:
            raise InputError(f"wait for {JobOperator.progress[0]} to finish")
        self._steps = self.steps(context)
        # The first step reads the context, which may not be the same later.
        if (status := self._advance(context)) != {"RUNNING_MODAL"}:
            return status
        self._timer = context.window_manager.event_timer_add(0.001, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> Status:
        if event.type not in {"TIMER", "ESC"}:
            return {"PASS_THROUGH"} if event.type in _NAVIGATION else {"RUNNING_MODAL"}
        status = {"CANCELLED"}
        try:
            if event.type == "TIMER":
                status = self.reporting(lambda: self._advance(context))
        finally:
            if status != {"RUNNING_MODAL"}:
                self.cancel(context)
        return status

    def cancel(self, context: Context) -> None:
        self._steps.close()
        JobOperator.progress = None
        context.window_manager.event_timer_remove(self._timer)
        if context.workspace:
            context.workspace.status_text_set(None)
        previews.redraw()

    def _advance(self, context: Context) -> Status:
        # Redrawing can cost more than a step, so quick steps share one.
        deadline = time.perf_counter() + _SECONDS_BETWEEN_REDRAWS
        try:
            done = next(self._steps)
            while time.perf_counter() < deadline:
                done = next(self._steps)
        except StopIteration as stop:
            self.report({"INFO"}, stop.value)
            return {"FINISHED"}
        JobOperator.progress = (self.bl_label, done)
        context.workspace.status_text_set(f"{self.bl_label}: {done:.0%}. Esc to cancel")
        previews.redraw()
        return {"RUNNING_MODAL"}
