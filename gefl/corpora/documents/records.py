"""JSON Lines, or one JSON array: records whose keys are the columns."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gefl.corpora.documents.decoding import read_lines
from gefl.corpora.documents.source import DocumentSource
from gefl.corpora.documents.table import Table
from gefl.support.errors import GeflError


def json_table(file: Path, source: DocumentSource) -> Table:
    keys: dict[str, Any] = {}
    for record in _records(file, source):  # a key may first appear on the last line
        keys.update(record)
    names = list(keys)
    return Table(names, (list(map(record.get, names)) for record in _records(file, source)))


def _records(file: Path, source: DocumentSource) -> Iterator[dict[str, Any]]:
    for place, value in _values(file, source):
        if not isinstance(value, dict | str):
            raise GeflError(
                f'{source}, {place}: not a record. Write each document as {{"text": "..."}}.'
            )
        yield {"text": value} if isinstance(value, str) else value


def _values(file: Path, source: DocumentSource) -> Iterator[tuple[str, Any]]:
    lines = read_lines(file, source)
    for number, line in enumerate(lines, 1):
        if line.lstrip().startswith("["):
            items = _parse(line + "".join(lines), number, source)
            yield from ((f"item {position}", item) for position, item in enumerate(items, 1))
        elif line.strip():
            yield f"line {number}", _parse(line.rstrip(), number, source)


def _parse(text: str, first_line: int, source: DocumentSource) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        line = first_line + getattr(error, "lineno", 1) - 1
        raise GeflError(
            f"{source}, line {line}: not valid JSON ({getattr(error, 'msg', error)}). "
            "Write one whole record on each line, or one array of records."
        ) from error
