"""JSON and Parquet: records whose fields are the columns. A nested field is named `outer.inner`."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

import polars as pl

from gefl.corpora.documents.source import DocumentSource, read_lines, with_encoding
from gefl.corpora.documents.table import RESAVE, Row, Table, names_the_text
from gefl.support.errors import GeflError, did_you_mean
from gefl.support.progress import note

Record = dict[str, Any]

_SLICE_ROWS = 100_000
_MAX_FIELDS = 2_000
_DECODER = json.JSONDecoder()
_NOT_SPACE = re.compile(r"\S")


def json_table(file: Path, source: DocumentSource) -> Table:
    """Records one after another, in an array, or in the one list of an object that wraps them."""
    source = with_encoding(file, source)
    values = _values(file, source)
    first = list(islice(values, 2))
    is_one_value = len(first) == 1
    records = _records(
        [_unwrapped(first[0], source)] if is_one_value else chain(first, values), source
    )
    held = list(records) if is_one_value else None
    fields: Record = {}
    for record in records if held is None else held:  # A field may first appear on the last line.
        fields.update(record)
        if len(fields) > _MAX_FIELDS:
            raise GeflError(f"{source}: over {_MAX_FIELDS:,} different fields, the limit. {RESAVE}")
    names = list(fields)
    again = _records(_values(file, source), source) if held is None else held
    return Table(names, (list(map(record.get, names)) for record in again))


def _values(file: Path, source: DocumentSource) -> Iterator[Any]:
    """Lines that are whole values are streamed. From any other line on, all is read at once."""
    lines = read_lines(file, source)
    for number, line in enumerate(lines, 1):
        try:
            value, end = _DECODER.raw_decode(line)
            is_whole = not line[end:].strip()
        except (ValueError, RecursionError):
            is_whole = False
        if is_whole:
            yield value
        elif line.strip():
            yield from _parsed(line + "".join(lines), number, source)


def _parsed(text: str, first_line: int, source: DocumentSource) -> Iterator[Any]:
    end, text = 0, text.rstrip()
    while start := _NOT_SPACE.search(text, end):
        try:
            value, end = _DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            line = first_line + text.count("\n", 0, getattr(error, "pos", start.start()))
            raise GeflError(
                f"{source}, line {line}: not valid JSON ({getattr(error, 'msg', error)}). "
                "Write one whole record on each line, or one array of records."
            ) from error
        yield value


def _unwrapped(value: Any, source: DocumentSource) -> Any:
    """The records of a file that is one object, such as `{"tickets": [...], "count": 2}`."""
    if not isinstance(value, dict):
        return value
    fields = _flat(value)
    texts = [name for name, field in fields.items() if isinstance(field, str)]
    lists = [n for n, f in fields.items() if isinstance(f, list) and dict in map(type, f)]
    if not (lists or texts):
        lists = [n for n, f in fields.items() if isinstance(f, list) and str in map(type, f)]
    if source.sheet is not None and lists:
        if source.sheet not in lists:
            remedy = did_you_mean(source.sheet, lists)
            raise GeflError(f"{source} has no list '{source.sheet}'. {remedy}")
        return fields[source.sheet]
    if not (lists or source.text_columns) and set(map(type, value.values())) == {dict}:
        raise GeflError(f"{source}: holds nested values, not a list of records. {RESAVE}")
    if not lists or names_the_text(texts, source):
        return value
    if len(lists) > 1:
        raise GeflError(f"{source} has several lists: {', '.join(lists)}. Name one with --sheet.")
    note(f"{source}: reading the records in '{lists[0]}'.")
    return fields[lists[0]]


def _records(values: Iterable[Any], source: DocumentSource) -> Iterator[Record]:
    items = chain.from_iterable(v if isinstance(v, list) else (v,) for v in values)
    for number, item in enumerate(items, 1):
        if isinstance(item, dict):
            yield _flat(item) if dict in map(type, item.values()) else item
        elif isinstance(item, str) or item is None:
            yield {"text": item}
        else:
            raise GeflError(
                f'{source}, item {number}: not a record. Write each document as {{"text": "..."}}.'
            )


def _flat(record: Record) -> Record:
    fields, inside = {}, [("", iter(record.items()))]
    while inside:
        prefix, remaining = inside[-1]
        for name, value in remaining:
            if isinstance(value, dict):
                inside.append((f"{prefix}{name}.", iter(value.items())))
                break
            fields[prefix + name] = value
        else:
            inside.pop()
    return fields


def parquet_table(file: Path, source: DocumentSource) -> Table:
    """The rows of a Parquet file, read a slice at a time."""
    frame = pl.scan_parquet(file.resolve(), glob=False)
    with _damage_reported(source):
        while nested := [n for n, kind in frame.collect_schema().items() if kind == pl.Struct]:
            frame = frame.with_columns(pl.col(n).name.prefix_fields(f"{n}.") for n in nested)
            frame = frame.unnest(nested)
        return Table(frame.collect_schema().names(), _parquet_rows(frame, source))


def _parquet_rows(frame: pl.LazyFrame, source: DocumentSource) -> Iterator[Row]:
    with _damage_reported(source):
        for start in count(step=_SLICE_ROWS):
            part = frame.slice(start, _SLICE_ROWS).collect()
            yield from part.iter_rows()
            if len(part) < _SLICE_ROWS:
                return


@contextmanager
def _damage_reported(source: DocumentSource) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise GeflError(f"{source}: damaged, or not a Parquet file. Export it again.") from error
