"""Living within a limit on address space (`ulimit -v`), and knowing when memory has run out."""

import errno
import os
import sys

_LEAST_BYTES = 900 * 2**20  # The libraries alone map nearly this much.
_FRUGAL_SETTINGS = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "POLARS_MAX_THREADS": "1",
    # This one is for polars' allocator.
    "_RJEM_MALLOC_CONF": "background_thread:false,narenas:1,retain:false",
}


def fit_address_space() -> None:
    """Under a limit, keep the libraries from reserving more than they use. Call before they load.

    Each thread reserves over 100 MB, so they get only one. OpenBLAS would also retry for ever if
    it were refused its buffer later.
    """
    if (limit := _address_space_limit()) is None:
        return
    if limit < _LEAST_BYTES:
        raise MemoryError

    for name, value in _FRUGAL_SETTINGS.items():
        os.environ.setdefault(name, value)

    import numpy as np
    from scipy.linalg.blas import dgemm

    square = np.ones((256, 256))
    # This makes both copies of OpenBLAS take their buffers while there is room.
    dgemm(1, square @ square, square)


def is_out_of_memory(error: BaseException | None) -> bool:
    """Whether this error, or one that led to it, is a refused allocation."""
    return error is not None and (
        isinstance(error, MemoryError)
        or getattr(error, "errno", None) == errno.ENOMEM
        or is_out_of_memory(error.__context__)
    )


def out_of_memory_message() -> str:
    """What to tell the user, which depends on whether they set a limit."""
    if limit := _address_space_limit():
        return (
            f"Out of memory: `ulimit -v` allows {limit / 2**30:.1f} GB. Raise that limit, or use "
            "fewer documents."
        )
    return "Out of memory. Close other programs, or use fewer documents."


def _address_space_limit() -> int | None:
    if sys.platform != "linux":  # No other system enforces such a limit.
        return None
    import resource

    limit = resource.getrlimit(resource.RLIMIT_AS)[0]
    return None if limit == resource.RLIM_INFINITY else limit
