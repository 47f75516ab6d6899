"""A grid of cells, as people lay one out, becomes a table: title, header, rows and gaps."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from statistics import multimode

from gefl.corpora.documents.columns import (
    looks_like_names,
    names_a_text_column,
    names_any_column,
    refuse_document_as_header,
)
from gefl.corpora.documents.source import DocumentSource
from gefl.corpora.documents.table import SAMPLE_ROWS, NumberedRows, Row, Table, as_text
from gefl.support.errors import GeflError
from gefl.support.progress import note

_MAX_TITLE_ROWS = 5


def grid_table(grid: NumberedRows, source: DocumentSource) -> Table:
    rows = _without_blanks(grid, source)
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        return Table([], iter([]))
    is_certain = source.has_header is not None
    if source.has_header is not False:
        position = header_position([row for _, row in sample], source)
        number, header = sample[position]
        if position:
            note(f"{source}: the header is row {number}; what is above it is taken for a title.")
        names, sample = [as_text(cell).strip() for cell in header], sample[position + 1 :]
        is_certain = is_certain or names_any_column(names, source)
        if not is_certain:
            _refuse_data_as_names(names, [row for _, row in sample], source)
    else:
        names = [""] * max(len(row) for _, row in sample)
    names = [name or str(number) for number, name in enumerate(names, 1)]
    return Table(names, _squared(chain(sample, rows), len(names), source), is_certain)


def header_position(rows: Sequence[Row], source: DocumentSource) -> int:
    """The first row as wide as most, unless one above it names the text column."""
    widths = [_width(row) for row in rows]
    usual = max(multimode(widths))
    first_full = next(position for position, width in enumerate(widths) if width >= usual)
    if not looks_like_names(rows[first_full]):  # then a narrower row above it is no title
        first_full = next((at for at, row in enumerate(rows) if _filled(row) > 1), first_full)
    # In a single column a title is as wide as the header.
    candidates = rows[:_MAX_TITLE_ROWS] if usual == 1 else rows[: first_full + 1]
    named = [
        position for position, row in enumerate(candidates) if names_a_text_column(row, source)
    ]
    return max(named, key=widths.__getitem__, default=first_full)


def is_blank(row: Row) -> bool:
    return not _width(row)


def _filled(row: Row) -> int:
    return sum(bool(str(cell).strip()) for cell in row)


def _refuse_data_as_names(names: list[str], rows: Sequence[Row], source: DocumentSource) -> None:
    """A heading is no number, and does not recur in its own column as a label does."""
    for column, name in enumerate(names):
        below = (as_text(row[column]).strip() for row in rows if len(row) > column)
        if name.isdecimal() or (name and name in below):
            refuse_document_as_header(", ".join(names), source)


def _width(row: Row) -> int:
    """Up to the last cell that holds something."""
    width = len(row)
    while width and not str(row[width - 1]).strip():
        width -= 1
    return width


def _without_blanks(grid: NumberedRows, source: DocumentSource) -> Iterator[tuple[int, Row]]:
    started, gap, skipped = False, 0, 0
    for number, row in grid:
        if is_blank(row):
            gap += started
        else:
            started, gap, skipped = True, 0, skipped + gap
            yield number, row
    if skipped:
        note(f"{source}: blank rows are not documents; {skipped:,} skipped.")


def _squared(rows: NumberedRows, width: int, source: DocumentSource) -> Iterator[Row]:
    short, first_short = 0, 0
    for number, row in rows:
        if len(row) == width:
            yield row
        elif _width(row) > width:
            raise GeflError(
                f"{source}, line {number}: {_width(row)} cells, but the table has {width} columns. "
                "Put double quotes around a text that holds the separator."
            )
        else:
            if len(row) < width:
                short, first_short = short + 1, first_short or number
            yield [*row, *[""] * width][:width]
    if short:
        note(
            f"{source}, line {first_short}: fewer cells than the {width} columns ({short:,} such "
            "rows). The missing cells count as empty; a text with line breaks needs double quotes."
        )
