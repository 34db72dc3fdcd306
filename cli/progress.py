"""Show how far a command has come."""

import sys
from collections.abc import Callable


def progress(label: str) -> Callable[[float], None]:
    """Every percent on one line in a terminal; a line for every tenth in a log."""
    in_terminal = sys.stdout.isatty()
    shown = 0

    def show(done: float) -> None:
        nonlocal shown
        percent = round(done * 100)
        if percent // (1 if in_terminal else 10) > shown // (1 if in_terminal else 10):
            shown = percent
            print(f"{label} {percent:3}%", end="\r" if in_terminal else "\n", flush=True)

    return show
