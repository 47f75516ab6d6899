"""Writes tables that open in a spreadsheet as they were written, and in which text never runs."""

import codecs
import re
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO, Literal

import polars as pl

from gefl.support.atomic import temporary_folder
from gefl.support.errors import GeflError
from gefl.support.terminal import CONTROL_CHARACTER

Columns = Mapping[str, Any]
"""Each heading with its cells: a list of strings, or an array of numbers."""
TableFormat = Literal["csv", "xlsx", "parquet", "jsonl", "stream"]
"""A stream is CSV for another program: written as it comes, and never with a byte-order mark."""

_DECIMALS = 6
_FORMULA = r"^[\s\x00-\x1f]*[=+\-@]"
_PROTECTED = re.compile(r"'[\s\x00-\x1f]*[=+\-@]")
_NO_FORMULA = r"""(?x) ^\s* (?:
    [+-] \p{Sc}? \s? [.,]?\d [\d.,'\s]* (?: [eE][+-]?\d+ | [%\p{Sc}] )?    # an amount
    | \+ [\d()./-]* [\d)] \s+ [\d(] [\d\s()./-]*    # a telephone number: its space is no operator
    | -+ | \+                                       # a sign that stands for "none" or "yes"
) \s*$"""
_MAX_SHEET_ROWS = 1_048_576
_MAX_SHEET_COLUMNS = 16_384
MAX_CELL_CHARACTERS = 32_767
_WIDER_TYPES: dict[type, type] = {int: float, date: datetime}
_TIME_FORMATS = {
    date: "yyyy-mm-dd",
    datetime: "yyyy-mm-dd hh:mm:ss",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}


def write_table(
    parts: Iterable[Columns], file: BinaryIO, table_format: TableFormat = "csv"
) -> None:
    """Write a table, one part at a time.

    Args:
        parts: Successive rows, all under the same headings.
        file: Where to write.
        table_format: In CSV, text that a spreadsheet would run gets a leading apostrophe. In the
            other formats text is typed as text, and a list may also hold numbers and dates.
    """
    if table_format == "stream":
        file.writelines(_csv_blocks(parts, CONTROL_CHARACTER))  # It may reach a terminal.
    elif table_format == "jsonl":
        file.writelines(_frame(part).write_ndjson().encode() for part in parts)
    else:
        _write_through_draft(parts, file, table_format)


def _write_through_draft(parts: Iterable[Columns], file: BinaryIO, table_format: str) -> None:
    """These formats cannot be started until the last row is known."""
    with ExitStack() as stack:
        draft, mark = stack.enter_context(temporary_folder()) / "table", b""
        if table_format == "csv":
            mark = _draft_csv(parts, draft)
        else:
            (_draft_workbook if table_format == "xlsx" else _draft_parquet)(parts, draft)
        cleanup = stack.pop_all()
    try:  # From here on, a lack of room is the output's and not the temporary folder's.
        file.write(mark)
        with draft.open("rb") as finished:
            shutil.copyfileobj(finished, file)
    finally:
        cleanup.close()


def table_bytes(columns: Columns, table_format: TableFormat = "csv") -> bytes:
    """The content of a file that holds one whole table."""
    write_table([columns], file := BytesIO(), table_format)
    return file.getvalue()


def inert(texts: list[str], unwanted: str = CONTROL_CHARACTER) -> pl.Series:
    """Cells for a CSV file. A spreadsheet reads one that starts with an apostrophe as text.

    Args:
        texts: The cells.
        unwanted: A pattern for the characters that become U+FFFD.
    """
    cell = pl.first().str.replace_all(unwanted, "\ufffd")
    is_formula = cell.str.contains(_FORMULA) & ~cell.str.contains(_NO_FORMULA)
    safe = pl.when(is_formula).then(pl.lit("'") + cell).when(cell != "").then(cell)
    return pl.Series(texts, dtype=pl.String).to_frame().select(safe).to_series()


@lru_cache(maxsize=4096)
def inert_text(text: str) -> str:
    """One cell for a CSV file, as `inert` writes it."""
    return inert([text]).item() or ""


def as_typed(cells: Iterable[str]) -> list[str]:
    """Cells without the apostrophes that `inert` gave them."""
    return [cell[1:] if "'" in cell and _PROTECTED.match(cell) else cell for cell in cells]


def _csv_blocks(parts: Iterable[Columns], unwanted: str) -> Iterator[bytes]:
    for number, part in enumerate(parts):
        if not number:
            yield _csv([inert([heading]) for heading in part])
        cells = part.values()
        yield _csv([inert(c, unwanted) if isinstance(c, list) else pl.Series(c) for c in cells])


def _csv(columns: list[pl.Series]) -> bytes:
    frame = pl.DataFrame({str(number): column for number, column in enumerate(columns)})
    frame.write_csv(block := BytesIO(), include_header=False, float_precision=_DECIMALS)
    return block.getvalue()


def _draft_csv(parts: Iterable[Columns], draft: Path) -> bytes:
    """Excel needs a byte-order mark to read UTF-8. Plain ASCII goes without, for other programs."""
    is_ascii = True
    with draft.open("wb") as file:
        for block in _csv_blocks(parts, unwanted=r"\x00"):
            is_ascii = is_ascii and block.isascii()
            file.write(block)
    return b"" if is_ascii else codecs.BOM_UTF8


def _draft_parquet(parts: Iterable[Columns], draft: Path) -> None:
    """Each part goes to disk first, so that memory stays flat and all get the same types."""
    frames, kinds = [], defaultdict[str, set[str]](set)
    for number, part in enumerate(parts):
        _frame(part).write_ipc(content := BytesIO(), compression="lz4")
        (path := draft.with_suffix(f".{number}")).write_bytes(content.getvalue())
        frames.append(pl.scan_ipc(path, glob=False))
        for heading, cells in part.items():
            kinds[heading] |= _kinds(cells)
    mixed = pl.Schema({heading: pl.String for heading, own in kinds.items() if len(own) > 1})
    pl.concat([frame.cast(mixed) for frame in frames], how="vertical_relaxed").sink_parquet(draft)


def _frame(part: Columns) -> pl.DataFrame:
    """A column that mixes kinds of value, such as dates and remarks, becomes text."""
    columns = {
        heading: [c if c is None else str(c) for c in cells] if len(_kinds(cells)) > 1 else cells
        for heading, cells in part.items()
    }
    return pl.DataFrame(columns, strict=False)


def _kinds(cells: Any) -> set[str]:
    types = set(map(type, cells)) - {type(None)} if isinstance(cells, list) else set()
    return {_WIDER_TYPES.get(own, own).__name__ for own in types}


def _draft_workbook(parts: Iterable[Columns], draft: Path) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    options = {"constant_memory": True, "tmpdir": draft.parent, "use_zip64": True}
    try:
        with Workbook(draft, options) as book:
            book.set_properties({"created": datetime(2000, 1, 1)})  # Equal tables give equal files.
            _fill_sheet(book, _sheet_rows(parts))
    except FileCreateError as error:
        raise error.args[0] from None  # This is the OSError that it wraps, such as a full disk.


def _fill_sheet(book: Any, rows: Iterable[Iterable[Any]]) -> None:
    sheet = book.add_worksheet()
    sheet.freeze_panes(1, 0)
    styles = {kind: book.add_format({"num_format": shown}) for kind, shown in _TIME_FORMATS.items()}
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            if not isinstance(cell, str):
                sheet.write(row, column, cell, styles.get(type(cell)))
            elif cell.startswith("<r>"):  # XlsxWriter would copy this out as its own XML.
                sheet.write_rich_string(row, column, cell[0], cell[1], cell[2:])
            elif cell:
                sheet.write_string(row, column, cell)


def _sheet_rows(parts: Iterable[Columns]) -> Iterator[Iterable[Any]]:
    """The headings and the rows, unless a sheet would cut some of them off."""
    rows = 1
    for number, part in enumerate(parts):
        columns = [cells if isinstance(cells, list) else cells.tolist() for cells in part.values()]
        rows += len(columns[0])
        if rows > _MAX_SHEET_ROWS or len(columns) > _MAX_SHEET_COLUMNS:
            raise GeflError(
                f"A workbook holds at most {_MAX_SHEET_ROWS:,} rows and {_MAX_SHEET_COLUMNS:,} "
                "columns. Write a .csv file."
            )
        for heading, cells in zip(part, columns, strict=True):
            if any(isinstance(cell, str) and len(cell) > MAX_CELL_CHARACTERS for cell in cells):
                raise GeflError(
                    f"The column '{heading}' has a cell of over {MAX_CELL_CHARACTERS:,} "
                    "characters, which a workbook cannot hold. Write a .csv file."
                )
        if not number:
            yield part.keys()
        yield from zip(*columns, strict=True)
