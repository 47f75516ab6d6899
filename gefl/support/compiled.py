"""Functions that numba compiles on first use and keeps on disk, where there is room to."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys


def compiled(**options: Any) -> Callable[[Any], Any]:
    """`njit` with these options, cached and free of the GIL."""

    def decorate(function: Any) -> Any:
        dispatcher = njit(nogil=True, **options)(function)
        with suppress(RuntimeError):  # no writable folder, so each process compiles
            dispatcher._cache = _Cache(function)
        return dispatcher

    return decorate


class _Cache(FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """numba would first set up its whole compiler, which takes 0.3 s. Loading needs none."""
        rtsys.initialize(target_context)
        with suppress(OSError):
            return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # a full disk costs time, not the result
            super().save_overload(sig, data)
