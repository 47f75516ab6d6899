"""Which format a file is in, and the table that each format gives."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from gefl.corpora.documents.decoding import read_lines
from gefl.corpora.documents.delimited import delimited_rows, has_table_header, is_tabbed
from gefl.corpora.documents.files import NOT_DOCUMENTS, files_table, single_table
from gefl.corpora.documents.grid import grid_table
from gefl.corpora.documents.parquet import parquet_table
from gefl.corpora.documents.records import json_table
from gefl.corpora.documents.source import DocumentSource
from gefl.corpora.documents.spreadsheet import sheet_rows
from gefl.corpora.documents.table import SAMPLE_ROWS, Row, Table
from gefl.support.errors import GeflError, did_you_mean

READERS: dict[str, Callable[[Path, DocumentSource], Table]] = {
    "csv": lambda file, source: grid_table(delimited_rows(file, source), source),
    "xlsx": lambda file, source: grid_table(sheet_rows(file, source), source),
    "jsonl": json_table,
    "parquet": parquet_table,
    "lines": lambda file, source: Table(["text"], _line_rows(file, source)),
    "single": single_table,
    "files": files_table,
}
SUFFIXES = {
    "csv": (".csv", ".tsv", ".tab"),
    "xlsx": (".xlsx", ".xlsm", ".xls", ".ods"),
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "parquet": (".parquet", ".pq"),
    "single": (".html", ".htm", ".eml"),
    "files": (".zip", ".tar", ".gtar", ".tgz", ".tar.bz2", ".tar.xz"),
}
_JSON_RECORD = re.compile(r'\s*\[?\s*\{\s*"')


def read_table(file: Path, source: DocumentSource) -> Table:
    """`file` holds the bytes of `source`, and can be read more than once."""
    name = source.format or _format_of(file, source)
    name = "csv" if name == "tsv" else name
    if name not in READERS:
        raise GeflError(f"{source}: no format is named '{name}'. {did_you_mean(name, READERS)}")
    return READERS[name](file, source)


def _format_of(file: Path, source: DocumentSource) -> str:
    if file.is_dir():
        return "files"
    filename = source.path.name.lower().removesuffix(".gz")
    for name, suffixes in SUFFIXES.items():
        if filename.endswith(suffixes):
            return name
    if not filename.endswith(NOT_DOCUMENTS):
        lines = list(islice(read_lines(file, source), SAMPLE_ROWS))
        if "\0" not in (start := "".join(lines)) or filename.endswith(".txt"):
            if _JSON_RECORD.match(start):
                return "jsonl"
            # A table read as lines would put its labels into the texts.
            return "csv" if is_tabbed(iter(lines)) or has_table_header(lines, source) else "lines"
    raise GeflError(
        f"{source}: not a kind of file that holds documents. Give CSV, TSV, xlsx, JSON Lines, "
        "Parquet, lines of text, or a folder or archive; --format names the kind."
    )


def _line_rows(file: Path, source: DocumentSource) -> Iterator[Row]:
    """A blank line is an empty document, so that ids are line numbers; at the end it is nothing."""
    blanks = 0
    for line in read_lines(file, source):
        if line.isspace() or not line:
            blanks += 1
        else:
            yield from [[""]] * blanks
            yield [line.rstrip("\r\n")]
            blanks = 0
