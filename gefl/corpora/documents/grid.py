"""CSV files and workbooks: grids of cells as people lay them out, with title, header and gaps."""

import csv
import re
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, dropwhile, islice, repeat
from pathlib import Path
from statistics import multimode
from typing import NamedTuple

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from gefl.corpora.archive import MAX_DOCUMENT_BYTES
from gefl.corpora.documents.source import DocumentSource, read_lines, with_encoding
from gefl.corpora.documents.table import (
    SAMPLE_ROWS,
    NumberedRows,
    Row,
    Table,
    as_text,
    looks_like_names,
    names_a_text_column,
    names_any_column,
    names_the_text,
    refuse_document_as_header,
)
from gefl.support.errors import GeflError, did_you_mean
from gefl.support.progress import note

_TOP_ROWS = 10
_SEPARATORS = "\t,;|"
# This stands in for the separator of a single column, whose commas are only commas.
_NO_SEPARATOR = "\x1f"
_DECLARED_SEPARATOR = re.compile(r'"?sep=([^\w\r\n"])"?[,;\s]*', re.IGNORECASE)
_MIN_AGREEMENT = 0.8
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_CELL_LIMIT_LOCK = threading.RLock()


def grid_table(grid: NumberedRows, source: DocumentSource) -> Table:
    """The rows below the header. A blank one is a gap, or in a single column an empty answer."""
    grid, head, sample = iter(grid), [], []
    for number, row in grid:
        head.append((number, row))
        if _width(row):
            sample.append(row)
            if len(sample) == SAMPLE_ROWS:
                break
    if not sample:
        return Table([], iter([]))
    is_certain, is_one_column = source.has_header is not None, _is_one_column(sample)
    if source.has_header is False:
        names = [""] * max(map(len, sample))
    else:
        position = _header_position([row for _, row in head], source)
        number, header = head[position]
        if any(_width(row) for _, row in head[:position]):
            note(f"{source}: the header is row {number}; what is above it is taken for a title.")
        names, head = [as_text(cell).strip() for cell in header], head[position + 1 :]
        is_certain = is_certain or names_any_column(names, source)
        if not is_certain:
            if is_one_column:
                _refuse_title_as_header(head, source)
            _refuse_data_as_names(names, [row for _, row in head], source)
    names = [name or str(number) for number, name in enumerate(names, 1)]
    rows = _squared(chain(head, grid), len(names), is_one_column, source)
    return Table(names, rows, is_certain)


def _header_position(rows: Sequence[Row], source: DocumentSource) -> int:
    """The first row that is not blank, unless it is plainly a title."""
    widths = [_width(row) for row in rows]
    filled = [position for position, width in enumerate(widths) if width]
    top = filled[:_TOP_ROWS]
    if source.has_header is not None:
        return filled[0]
    if _is_one_column(rows):  # In a single column, any answer could pass for a header.
        if names_a_text_column(rows[filled[0]], source):
            return filled[0]
        if not source.text_columns:
            top = [at for at in top[1:] if at == filled[1] or _is_aside(rows[at - 1])]
        return next((at for at in top if names_the_text(rows[at], source)), filled[0])
    usual = max(multimode(filter(None, widths)))
    full = next(at for at in filled if widths[at] >= usual)
    wide = [at for at in top if len(_filled(rows[at])) > 1]
    named = [at for at in filled if at <= full and names_a_text_column(rows[at], source)]
    # Rows may be narrower than their header, as where the labels are still blank.
    named = named or [at for at in wide if usual == 1 and names_the_text(rows[at], source)]
    if named:
        return max(named, key=widths.__getitem__)
    if full in top and looks_like_names(rows[full]):
        return full
    return wide[0] if wide and usual > 1 else filled[0]


def _is_aside(row: Row) -> bool:
    """Whether the row is blank, or a comment such as `# Exported on Monday`."""
    return "".join(map(str, row)).strip()[:1] in ("", "#")


def _refuse_title_as_header(head: Sequence[tuple[int, Row]], source: DocumentSource) -> None:
    """In a single column, a name near the top may be the header, or just an answer."""
    rows = [row for _, row in head[:_TOP_ROWS]]
    first = next((at for at in range(len(rows)) if not _is_aside(rows[at])), 0)
    for position, row in enumerate(rows):
        is_name = looks_like_names(row) if position == first else names_a_text_column(row, source)
        if names_the_text(row, source) or (position and is_name and _is_aside(rows[position - 1])):
            name = "".join(map(str, row)).strip()
            raise GeflError(
                f"{source}, row {head[position][0]}: '{name}' may be the header, below a title. "
                f"Give --text-column {name} if it is, or --header if the first row is."
            )


def _refuse_data_as_names(names: list[str], rows: Sequence[Row], source: DocumentSource) -> None:
    """A heading is no number, and does not recur in its own column as a label does."""
    for column, name in enumerate(names):
        below = (as_text(row[column]).strip() for row in rows if len(row) > column)
        if name.isdecimal() or (name and name in below):
            refuse_document_as_header(", ".join(names), source)


def _squared(
    rows: NumberedRows, width: int, is_one_column: bool, source: DocumentSource
) -> Iterator[Row]:
    blank = [""] * width if is_one_column else []
    gap = skipped = short = first_short = 0
    for number, row in rows:
        # Blank rows wait, for at the end of a file they are nothing, unless written as "".
        if not (filled := _width(row)) and not (is_one_column and len(row) == 1):
            gap += 1
            continue
        if gap:
            yield from repeat(blank, gap)
            gap, skipped = 0, skipped + gap
        if filled > width:
            raise GeflError(
                f"{source}, line {number}: {filled} cells, but the table has {width} columns. "
                "Put double quotes around a text that holds the separator."
            )
        if len(row) < width:
            short, first_short = short + 1, first_short or number
        yield row if len(row) == width else [*row, *[""] * width][:width]
    if skipped and not is_one_column:
        note(f"{source}: blank rows are not documents; {skipped:,} skipped.")
    if short:
        note(
            f"{source}, line {first_short}: fewer cells than the {width} columns ({short:,} such "
            "rows). The missing cells count as empty; a text with line breaks needs double quotes."
        )


def _width(row: Row) -> int:
    """Up to the last cell that holds something."""
    width = len(row)
    while width and not str(row[width - 1]).strip():
        width -= 1
    return width


def _filled(row: Row) -> list[int]:
    return [column for column, cell in enumerate(row) if str(cell).strip()]


def _is_one_column(rows: Iterable[Row]) -> bool:
    return len({column for row in rows for column in _filled(row)}) == 1


def delimited_rows(file: Path, source: DocumentSource) -> NumberedRows:
    """Every row of a CSV or TSV file, blank or not, with the number of its line."""
    source = with_encoding(file, source)
    sample = list(islice(read_lines(file, source), SAMPLE_ROWS))
    separator = separator_of(sample, source)
    skipped = int(bool(_declared_separator(sample)))
    lines = islice(read_lines(file, source), skipped, None)
    if separator == "\t" and _is_tabbed(islice(read_lines(file, source), skipped, None)):
        return enumerate(map(_tabbed_cells, lines), skipped + 1)
    return chain.from_iterable(_quoted_rows(lines, separator, skipped, source))


def separator_of(lines: Sequence[str], source: DocumentSource) -> str:
    """The separator that the first `lines` of a file declare, or that fits them best."""
    return _declared_separator(lines) or max(
        [_NO_SEPARATOR, *_SEPARATORS], key=lambda separator: _fit(separator, lines, source)
    )


def is_delimited(lines: Sequence[str], source: DocumentSource) -> bool:
    """Whether the first `lines` of a file whose name does not tell are those of a table."""
    layouts = (_layout(separator, lines, source) for separator in _SEPARATORS)
    return bool(_declared_separator(lines) or _is_tabbed(lines)) or any(
        agreement >= _MIN_AGREEMENT and names_any_column(header, source)
        for header, agreement, _ in layouts
    )


def _declared_separator(lines: Sequence[str]) -> str | None:
    """Excel's way: a first line such as `sep=;`."""
    return found[1] if lines and (found := _DECLARED_SEPARATOR.fullmatch(lines[0])) else None


def _is_tabbed(lines: Iterable[str]) -> bool:
    """Whether all lines have equally many tabs, so that no cell runs over a line break."""
    tabs = {line.count("\t") for line in lines if line.strip()}
    return len(tabs) == 1 and tabs != {0}


def _fit(separator: str, lines: Sequence[str], source: DocumentSource) -> tuple[bool, float, int]:
    """A separator should give a header that names the text, then even rows, then a short title.

    The last tells semicolons from the decimal commas in the rows below a header.
    """
    header, agreement, title_rows = _layout(separator, lines, source)
    is_named = names_a_text_column(header, source)
    is_plausible = is_named or looks_like_names(header) or agreement >= _MIN_AGREEMENT
    return is_named, agreement if is_plausible else 0, -title_rows


class _Layout(NamedTuple):
    """How one separator divides the first lines of a file."""

    header: Row = ()
    """Empty unless the separator splits it."""
    agreement: float = 0
    """The share of the rows that are as long as the header."""
    title_rows: int = 0


def _layout(separator: str, lines: Sequence[str], source: DocumentSource) -> _Layout:
    try:
        with _long_cells():
            rows = list(filter(_width, csv.reader(lines, delimiter=separator)))
    except csv.Error:
        rows = []
    position = _header_position(rows, source) if rows else 0
    header, *body = rows[position:] or [[]]
    if len(header) < 2:
        return _Layout()
    if position and header[1].startswith(" ") and not names_the_text(header, source):
        return _Layout()  # This row is a sentence with a comma, below the real header.
    even_rows = 1 + sum(len(row) == len(header) for row in body)
    return _Layout(header, even_rows / (1 + len(body)), position)


def _tabbed_cells(line: str) -> Row:
    """Many such files know no quoting: a quote that opens a text must not swallow later rows."""
    cells = line.rstrip("\r\n").split("\t")
    return list(map(_unquoted, cells)) if '"' in line else cells


def _unquoted(cell: str) -> str:
    return quoted[1].replace('""', '"') if (quoted := _QUOTED.fullmatch(cell)) else cell


def _quoted_rows(
    lines: Iterator[str], separator: str, skipped: int, source: DocumentSource
) -> Iterator[NumberedRows]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    start = skipped + 1
    while True:
        rows = []
        try:
            with _long_cells():
                for row in islice(reader, SAMPLE_ROWS):
                    rows.append((start, row))
                    start = skipped + reader.line_num + 1
        except csv.Error as error:
            if "field limit" in str(error):  # The csv module has only one kind of error.
                raise GeflError(
                    f"{source}, line {start}: a quoted cell runs on for over "
                    f"{MAX_DOCUMENT_BYTES >> 20} MB, the limit for one document. Split it, or "
                    "close its double quote if that is missing."
                ) from error
            raise GeflError(
                f"{source}, line {start}: a cell opens with a double quote that does not close at "
                'its end. Close it, and write a quote inside a text as "".'
            ) from error
        if not rows:
            return
        yield rows


@contextmanager
def _long_cells() -> Iterator[None]:
    """The csv module's limit is the whole program's, so it is lifted only while we parse."""
    with _CELL_LIMIT_LOCK:
        earlier = csv.field_size_limit(MAX_DOCUMENT_BYTES)
        try:
            yield
        finally:
            csv.field_size_limit(earlier)


def sheet_rows(file: Path, source: DocumentSource) -> NumberedRows:
    """Every row of a workbook's sheet, blank or not, with its number."""
    try:
        with file.open("rb") as binary:
            workbook = CalamineWorkbook.from_filelike(binary)
        return _numbered(_chosen_sheet(workbook, source), source)
    except CalamineError as error:
        raise GeflError(
            f"{source}: not a workbook that can be read ({error}). "
            "Save it again as .xlsx, without a password."
        ) from error


def _chosen_sheet(workbook: CalamineWorkbook, source: DocumentSource) -> CalamineSheet:
    def load(name: str) -> CalamineSheet:
        return workbook.get_sheet_by_name(name, load_merged_cells=False)

    def has_text_column(sheet: CalamineSheet) -> bool:
        rows = dropwhile(lambda row: not _width(row), (row for _, row in _numbered(sheet, source)))
        return any(names_a_text_column(row, source) for row in islice(rows, _TOP_ROWS))

    if source.sheet is not None:
        if source.sheet not in workbook.sheet_names:
            remedy = did_you_mean(source.sheet, workbook.sheet_names)
            raise GeflError(f"{source} has no sheet '{source.sheet}'. {remedy}")
        return load(source.sheet)
    visible = (s.name for s in workbook.sheets_metadata if s.visible == SheetVisibleEnum.Visible)
    filled = [sheet for sheet in map(load, visible) if sheet.height]
    if len(filled) < 2:
        return filled[0] if filled else load(workbook.sheet_names[0])
    named = list(filter(has_text_column, filled))
    if len(named) != 1:
        names = ", ".join(sheet.name for sheet in filled)
        raise GeflError(f"{source} has several sheets: {names}. Name one with --sheet.")
    note(f"{source}: reading the sheet '{named[0].name}' (--sheet chooses another).")
    return named[0]


def _numbered(sheet: CalamineSheet, source: DocumentSource) -> NumberedRows:
    number = 0
    try:
        for number, row in enumerate(sheet.iter_rows() if sheet.height else (), 1):
            yield number, row
    except BaseException as error:
        if type(error).__name__ not in ("OverflowError", "ValueError", "PanicException"):
            raise  # A panic in calamine has no class that could be imported.
        raise GeflError(
            f"{source}, row {number + 1} of '{sheet.name}': a number is too large for the date or "
            "time that it is formatted as. Format it as a number."
        ) from error
