"""Compile the fitting kernels ahead of need. Asking whether that is done imports nothing heavy."""

from pathlib import Path

from ...support.cache import kernel_folder


def marker() -> Path:
    return kernel_folder() / "fitting-ready"


def warm_up() -> None:
    from ...api import fit, render

    render(fit([[0.0, 1.0], [1.0, 0.0]], shapes=2, effort="draft", resolution=16), 4)
    marker().touch()
