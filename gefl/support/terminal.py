"""Plain tables for a terminal, in which users' text cannot act as a command."""

import re
import sys
import textwrap
from collections.abc import Iterable, Sequence

CONTROL_CHARACTER = "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]"
"""Any but tab and the line breaks."""

WIDTH = 100
"""The number of columns that reports fit."""

_GAP = 2
_NARROWEST = 8
_FIGURE = re.compile(r"[-+\d.,%]*")


def printable(text: str) -> str:
    """The text with a replacement character for each one that a terminal would obey."""
    return re.sub(CONTROL_CHARACTER, "\ufffd", text.replace("\r", " "))


def excerpt(text: str, length: int) -> str:
    """The start of a text on one line, with an ellipsis if there is more."""
    line = " ".join(text.split())
    return line[:length] + "…" * (len(line) > length)


def text_table(header: Sequence[str], rows: Iterable[Sequence[str]], width: int = WIDTH) -> str:
    """Lay out a table in aligned columns, with those that hold only figures set to the right.

    Args:
        header: The headings.
        rows: The cells, as text.
        width: The longest line. To fit it, the cells of the widest columns are wrapped.
    """
    from tabulate import tabulate  # It is slow to import, and `gefl predict` prints no table.
    from wcwidth import wcswidth

    table = [[" ".join(printable(cell).split()) for cell in row] for row in (header, *rows)]
    columns = list(zip(*table, strict=True))
    widths = [max(map(wcswidth, column)) for column in columns]
    room, limit = width - _GAP * (len(columns) - 1), width
    while limit > _NARROWEST and sum(min(own, limit) for own in widths) > room:
        limit -= 1
    laid_out = tabulate(
        table,
        tablefmt="plain",
        disable_numparse=True,
        colalign=["right" if all(map(_FIGURE.fullmatch, c[1:])) else "left" for c in columns],
        maxcolwidths=[limit if own > limit else None for own in widths],
    )
    return "\n".join(line.rstrip() for line in laid_out.split("\n"))


def wrapped(text: str, indent: str = "") -> str:
    """Break each line of a text between words, to fit `WIDTH`."""
    import wcwidth

    lines = printable(text).split("\n")
    rows = (
        wcwidth.wrap(line, WIDTH - len(indent), break_on_hyphens=False) or [""] for line in lines
    )
    return "\n".join(indent + row for own in rows for row in own)


def for_stderr(message: str) -> str:
    """A warning or an error, wrapped to `WIDTH` if a terminal shows it.

    In a log each message keeps to its line, so that it can be searched for. Paths are never
    broken, nor are indented lines, which hold commands to copy.
    """
    if not sys.stderr.isatty():
        return printable(message)
    wrapper = textwrap.TextWrapper(WIDTH, break_long_words=False, break_on_hyphens=False)
    lines = printable(message).split("\n")
    return "\n".join(line if line.startswith(" ") else wrapper.fill(line) for line in lines)
