"""One pool of threads for kernels that release the GIL.

numba's own pool aborts the process when two threads use it at once, as a server's do.
"""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from gefl.support.errors import GeflError

Item = TypeVar("Item")
Result = TypeVar("Result")


@cache
def thread_count() -> int:
    """The cores that this process may use. joblib and Dask lower OMP_NUM_THREADS in workers."""
    if (limit := os.environ.get("OMP_NUM_THREADS", "")).isdigit():
        return max(1, int(limit))
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@cache
def _pool(process_id: int) -> ThreadPoolExecutor:
    """Keyed by process, because threads do not survive a fork."""
    return ThreadPoolExecutor(thread_count(), thread_name_prefix="gefl")


def thread_map(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`function` of each item, in order. It must not call `thread_map` itself."""
    if len(items) == 1 or thread_count() == 1:
        return [function(item) for item in items]
    return list(_pool(os.getpid()).map(function, items))


def refuse_forked_process() -> None:
    """Call before using polars: a fork leaves its threads behind, and it would wait for ever."""
    if _first_user_of_polars() != os.getpid():
        raise GeflError(
            "gefl cannot read text in a process that was forked after gefl had been used. Start "
            "the processes with multiprocessing.get_context('spawn'), or use joblib or threads."
        )


@cache
def _first_user_of_polars() -> int:
    return os.getpid()
