"""Plain tables for a terminal, in which users' text cannot act as a command."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

CONTROL_CHARACTER = "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]"
"""Any but tab and the line breaks."""

_FIGURE = re.compile(r"[-+\d.,%]*")


def printable(text: str) -> str:
    return re.sub(CONTROL_CHARACTER, "\ufffd", text.replace("\r", " "))


def excerpt(text: str, length: int) -> str:
    """The start of a text on one line, with an ellipsis if there is more."""
    line = " ".join(text.split())
    return line[:length] + "…" * (len(line) > length)


def text_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Aligned columns; those that hold only figures are set to the right."""
    columns = []
    for column in zip(header, *rows, strict=True):
        cells = [" ".join(printable(cell).split()) for cell in column]
        widest = max(map(_width, cells))
        gaps = [" " * (widest - _width(cell)) for cell in cells]
        is_figures = all(map(_FIGURE.fullmatch, cells[1:]))
        pairs = zip(gaps, cells, strict=True) if is_figures else zip(cells, gaps, strict=True)
        columns.append(["".join(pair) for pair in pairs])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))


def _width(text: str) -> int:
    """Chinese characters take two places, and combining marks none."""
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text)
    return len(text) + wide - sum(unicodedata.category(character) == "Mn" for character in text)
