"""CSV and TSV, whichever separator they use."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from gefl.corpora.archive import MAX_DOCUMENT_BYTES
from gefl.corpora.documents.columns import looks_like_names, names_a_text_column, names_any_column
from gefl.corpora.documents.decoding import read_lines
from gefl.corpora.documents.grid import header_position, is_blank
from gefl.corpora.documents.source import DocumentSource
from gefl.corpora.documents.table import SAMPLE_ROWS, NumberedRows, Row
from gefl.support.errors import GeflError

_SEPARATORS = "\t,;|"
_NO_SEPARATOR = "\x1f"  # for a single column, whose commas are only commas
_MIN_AGREEMENT = 0.8
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')

csv.field_size_limit(MAX_DOCUMENT_BYTES)


def delimited_rows(file: Path, source: DocumentSource) -> NumberedRows:
    sample = list(islice(read_lines(file, source), SAMPLE_ROWS))
    separator = separator_of(sample, source)
    if separator == "\t" and is_tabbed(read_lines(file, source)):
        return _tabbed_rows(read_lines(file, source))
    return _quoted_rows(read_lines(file, source), separator, source)


def separator_of(lines: Sequence[str], source: DocumentSource) -> str:
    return max([_NO_SEPARATOR, *_SEPARATORS], key=lambda s: _fit(s, lines, source))


def has_table_header(lines: Sequence[str], source: DocumentSource) -> bool:
    layouts = (_layout(separator, lines, source) for separator in _SEPARATORS)
    return any(
        agreement >= _MIN_AGREEMENT and names_any_column(header, source)
        for header, agreement in layouts
    )


def is_tabbed(lines: Iterator[str]) -> bool:
    """Whether all lines have equally many tabs, so that no cell runs over a line break."""
    tabs = {line.count("\t") for line in lines if line.strip()}
    return len(tabs) == 1 and tabs != {0}


def _fit(separator: str, lines: Sequence[str], source: DocumentSource) -> tuple[bool, float]:
    """Above all, a separator should give a header that names the text."""
    header, agreement = _layout(separator, lines, source)
    is_named = names_a_text_column(header, source)
    is_plausible = is_named or looks_like_names(header) or agreement >= _MIN_AGREEMENT
    return is_named, agreement if is_plausible else 0


def _layout(separator: str, lines: Sequence[str], source: DocumentSource) -> tuple[Row, float]:
    """The header, if `separator` splits it at all, and the share of the rows that are as long."""
    try:
        rows = [row for row in csv.reader(lines, delimiter=separator) if not is_blank(row)]
    except csv.Error:
        rows = []
    rows = rows[header_position(rows, source) :] if rows else [[]]
    if len(rows[0]) < 2:
        return [], 0
    return rows[0], sum(len(row) == len(rows[0]) for row in rows) / len(rows)


def _tabbed_rows(lines: Iterator[str]) -> NumberedRows:
    """Many such files know no quoting: a quote that opens a text must not swallow later rows."""
    for number, line in enumerate(lines, 1):
        cells = line.rstrip("\r\n").split("\t")
        yield number, [_unquoted(cell) for cell in cells] if '"' in line else cells


def _unquoted(cell: str) -> str:
    return quoted[1].replace('""', '"') if (quoted := _QUOTED.fullmatch(cell)) else cell


def _quoted_rows(lines: Iterator[str], separator: str, source: DocumentSource) -> NumberedRows:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    start = 1
    try:
        for row in reader:
            yield start, row
            start = reader.line_num + 1
    except csv.Error as error:
        raise GeflError(
            f"{source}, line {start}: a cell opens with a double quote that does not close at "
            'its end. Close it, and write a quote inside a text as "".'
        ) from error
