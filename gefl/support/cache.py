"""The user's cache of finished work. An entry never outlives the code that made it.

Entries are pickles, private to this user; nothing that people exchange is read from here.
"""

import hashlib
import os
import pickle
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from platformdirs import user_cache_path

from gefl.support.atomic import write_atomically
from gefl.support.errors import GeflError

Value = TypeVar("Value")

_NUMERICAL_LIBRARIES = (
    "gensim", "numba", "numpy", "polars", "scikit-learn", "scipy", "selectolax",
)  # fmt: skip
_CHECKSUM_BYTES = hashlib.sha256().digest_size
_STALE_SECONDS = 7 * 24 * 3600


def cache_folder() -> Path:
    """$GEFL_CACHE, or else the system's cache folder for gefl."""
    return Path(os.environ.get("GEFL_CACHE") or user_cache_path("gefl"))


def digest(*parts: Any) -> str:
    """A hash of arrays and bytes by content, and of anything else by its repr."""
    total = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            part = part.tobytes()
        elif not isinstance(part, bytes):
            part = repr(part).encode()
        total.update(len(part).to_bytes(8))
        total.update(part)
    return total.hexdigest()


@cache
def library_versions() -> dict[str, str]:
    """The versions of the numerical libraries that are installed."""
    # It is slow to import, and most commands do not need it.
    from importlib.metadata import distributions

    return {
        name: found.version for name in _NUMERICAL_LIBRARIES for found in distributions(name=name)
    }


@cache
def code_digest() -> str:
    """A hash of gefl's source and of the numerical libraries' versions."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return digest(library_versions(), *(source.read_bytes() for source in sources))


def recall(key: str) -> Any | None:
    """The value stored under `key`; None if there is none or it is damaged."""
    try:
        stored = memoryview(_entry(key).read_bytes())
    except OSError:
        return None
    checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return pickle.loads(payload) if hashlib.sha256(payload).digest() == checksum else None


def remember(key: str, value: object) -> None:
    """Store a value under `key`, if the cache can be written."""
    payload = pickle.dumps(value)
    with suppress(GeflError):  # A full or read-only cache costs time, but not the result.
        write_atomically(_entry(key), hashlib.sha256(payload).digest() + payload)


def cached(key: str, compute: Callable[[], Value]) -> Value:
    """The value stored under `key`, which is computed and stored first if there is none."""
    if (value := recall(key)) is None:
        remember(key, value := compute())
    return value


def _entry(key: str) -> Path:
    return _work_folder(cache_folder()) / key


@cache
def _work_folder(root: Path) -> Path:
    """This code's folder. Those of other versions go after a week without a new entry."""
    current = root / "work" / f"gefl-{code_digest()[:16]}"
    with suppress(OSError):
        for folder in current.parent.glob("gefl-*"):
            if folder != current and time.time() - folder.stat().st_mtime > _STALE_SECONDS:
                shutil.rmtree(folder)
        current.mkdir(mode=0o700, parents=True, exist_ok=True)
    return current
