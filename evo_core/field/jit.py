"""The options that every kernel is compiled with."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

from ..cache import kernel_folder

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and run without the GIL."""
    others_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(kernel_folder())
    try:
        decorate = numba.njit(cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
        return cast(Function, decorate(function))
    finally:
        numba.config.CACHE_DIR = others_folder
