"""Parquet files, a slice at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import polars as pl

from gefl.corpora.documents.source import DocumentSource
from gefl.corpora.documents.table import Row, Table
from gefl.support.errors import GeflError

_SLICE_ROWS = 100_000


def parquet_table(file: Path, source: DocumentSource) -> Table:
    frame = pl.scan_parquet(file.resolve(), glob=False)
    with _damage_reported(source):
        return Table(frame.collect_schema().names(), _rows(frame, source))


def _rows(frame: pl.LazyFrame, source: DocumentSource) -> Iterator[Row]:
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
