"""Progress bars and warnings. They go to stderr, so that stdout holds only results."""

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from gefl.support.terminal import for_stderr

Item = TypeVar("Item")

_print: Callable[..., None] = print
"""Replaced by tqdm's, which writes around a bar, once that slow import has finished."""


def note(message: str) -> None:
    """Tell the user something on stderr. Any thread may call this."""
    _print(for_stderr(message), file=sys.stderr)
    sys.stderr.flush()


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """Yield `items` under a progress bar, which only a terminal shows."""
    from tqdm import tqdm

    global _print
    _print = tqdm.write
    yield from tqdm(items, description, total, leave=False, disable=None, unit="")
