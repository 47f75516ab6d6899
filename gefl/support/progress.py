"""Progress and warnings, on stderr so that stdout holds results alone."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

from gefl.support.terminal import printable

Item = TypeVar("Item")


def note(message: str) -> None:
    bars = sys.modules.get("tqdm")  # slow to import, and without it there is no bar to step around
    (bars.tqdm.write if bars else print)(printable(message), file=sys.stderr)
    sys.stderr.flush()


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """Yield `items` under a progress bar, which only a terminal shows."""
    from tqdm import tqdm

    yield from tqdm(items, description, total, leave=False, disable=None, unit="")
