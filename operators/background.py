"""Open-ended jobs, which leave Blender usable and keep their result so far when stopped.

A timer runs them, because Blender holds back autosave for as long as any operator is modal.
They pause while the artist is in the middle of something.
"""

import time
from dataclasses import dataclass, field
from threading import Event

import bpy
from bpy.app.handlers import persistent
from bpy.types import Context

from ..blender_data import activity
from ..blender_data.state import first_run, icons
from ..evo_core.jobs import finish, work_briefly
from ..evo_core.support.errors import EXPECTED, described
from .base import Operator, Status, Steps


@dataclass
class Running:
    label: str
    steps: Steps
    stop: Event = field(default_factory=Event)
    done: float = 0.0
    # When a redraw was last asked for, until the next tick; and when the next one is due.
    drawn_at: float | None = None
    draw_at: float = 0.0


running: Running | None = None
_shortcuts: list[tuple[bpy.types.KeyMap, bpy.types.KeyMapItem]] = []


class BackgroundOperator(Operator):
    # The undo step is pushed when the job ends, long after the operator has.
    bl_options = set()
    uses_grid = False

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        if first_run.is_running():  # Compiling here as well would freeze the window.
            return "Still preparing for this computer, this once only"
        return f"Wait for {running.label} to finish, or stop it" if running else None

    def steps(self, context: Context, stop: Event) -> Steps:
        """A job that ends soon after `stop` is set, with its best so far.

        It outlives the operator, and the artist may undo between its steps. So it must keep
        neither `self`, `context` nor any Blender data from one step to the next.
        """
        raise NotImplementedError

    def run(self, context: Context) -> Status | None:
        stop = Event()
        steps = self.steps(context, stop)
        if bpy.app.background or not self.options.is_invoke:
            self.report({"INFO"}, finish(steps))
            _push_undo(self.bl_label)
        else:
            first_run.start()
            # Most bad input shows in the first step, and here it gets the operator's own report.
            start(Running(self.bl_label, steps, stop, next(steps, 1.0)))
        return None


class EVOLOOM_OT_stop(Operator):
    """Stop, and keep the result so far"""

    bl_idname = "evoloom.stop"
    bl_label = "Stop"
    bl_options = {"INTERNAL"}
    uses_grid = False

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if running else "Nothing is running"

    def run(self, context: Context) -> None:
        assert running
        running.stop.set()


def start(job: Running) -> None:
    global running
    running = job
    if not bpy.app.timers.is_registered(tick):
        bpy.app.timers.register(tick)


def tick() -> float | None:
    job = running
    if job is None:
        return None
    if activity.is_busy() or (first_run.is_running() and not job.stop.is_set()):
        return activity.SECONDS_BETWEEN_CHECKS
    now = time.perf_counter()
    if job.drawn_at is not None:
        # Where redrawing is slow, it would leave the job almost no time.
        job.draw_at, job.drawn_at = now + min(2 * (now - job.drawn_at), 1.0), None
    try:
        job.done = work_briefly(job.steps)
    except StopIteration:
        abandon()
        _push_undo(job.label)
    except EXPECTED as error:
        abandon()
        _tell(job.label, described(error))
    except BaseException:
        abandon()
        raise
    if not running or time.perf_counter() >= job.draw_at:
        icons.redraw()
        job.drawn_at = time.perf_counter()
    return 0.001 if running else None


@persistent
def abandon(*_: object) -> None:
    global running
    job, running = running, None
    if job:
        job.steps.close()


def _push_undo(label: str) -> None:
    if bpy.ops.ed.undo_push.poll():
        bpy.ops.ed.undo_push(message=label)


def _tell(title: str, message: str) -> None:
    print(f"{title}: {message}")
    manager = bpy.context.window_manager
    if not bpy.app.background:
        with bpy.context.temp_override(window=manager.windows[0]):
            manager.popup_menu(
                lambda menu, _: menu.layout.label(text=message), title=title, icon="ERROR"
            )


_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    [EVOLOOM_OT_stop, activity.EVOLOOM_OT_is_button_down]
)


def register() -> None:
    _register_classes()
    bpy.app.handlers.load_pre.append(abandon)
    if keys := bpy.context.window_manager.keyconfigs.addon:
        keymap = keys.keymaps.new(name="Window")
        _shortcuts.append((keymap, keymap.keymap_items.new("evoloom.stop", "ESC", "PRESS")))


def unregister() -> None:
    abandon()
    if bpy.app.timers.is_registered(tick):
        bpy.app.timers.unregister(tick)
    while _shortcuts:
        keymap, item = _shortcuts.pop()
        keymap.keymap_items.remove(item)
    bpy.app.handlers.load_pre.remove(abandon)
    _unregister_classes()
