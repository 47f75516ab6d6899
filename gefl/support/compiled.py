"""Functions that numba compiles on first use, and keeps on disk where it can."""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pickle import UnpicklingError
from typing import Any

from numba import njit


def compiled(**options: Any) -> Callable[[Any], Any]:
    """`njit` with these options, cached and free of the GIL, for functions that Python calls."""

    def decorate(function: Any) -> Any:
        dispatcher = njit(nogil=True, **options)(function)
        with suppress(RuntimeError):  # No folder is writable, so each process compiles its own.
            dispatcher.enable_caching()

        @wraps(function)
        def call(*arguments: Any) -> Any:
            try:
                return dispatcher(*arguments)
            except (EOFError, UnpicklingError):  # The cache is damaged, and recompiling empties it.
                dispatcher.recompile()
                return dispatcher(*arguments)

        return call

    return decorate
