"""Rows under column names: what every format is read as."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

Row = Sequence[Any]
NumberedRows = Iterable[tuple[int, Row]]
"""Rows, each with the line or sheet row where it starts."""

SAMPLE_ROWS = 200
"""How many rows the layout of a file is judged from."""


class Table(NamedTuple):
    names: list[str]
    rows: Iterator[Row]
    """Each as long as `names`."""
    header_is_certain: bool = True
    """False where the names are just a row, which might be a document."""


def as_text(cell: Any) -> str:
    if isinstance(cell, str):
        # JSON and file names can hold half a character, which could not be written out again.
        return cell if cell.isascii() else cell.encode(errors="replace").decode()
    if cell is None or cell != cell:  # NaN is how data frames say "missing"
        return ""
    if isinstance(cell, float) and cell.is_integer():  # a spreadsheet's 17 comes as 17.0
        return str(int(cell))
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    if isinstance(cell, list | dict):
        return as_text(json.dumps(cell, ensure_ascii=False, default=str))
    return str(cell)
