"""The options that every kernel is compiled with."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

from .cache import kernel_folder
from .errors import InputError
from .files import prepare_folder

Function = TypeVar("Function", bound=Callable[..., object])
_prepare = cache(prepare_folder)


class _ForgivingCache(FunctionCache):
    """A damaged cache or a full disk costs a compile, and nothing more."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # Unpickling a damaged file can raise any exception.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, compiled)


def kernel(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and run without the GIL."""
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    others_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(kernel_folder())
    try:
        # Where that folder cannot be written, numba would choose one that it lets go stale.
        with suppress(InputError):
            _prepare(kernel_folder())
            compiled._cache = _ForgivingCache(function)
    finally:
        numba.config.CACHE_DIR = others_folder
    return cast(Function, compiled)
