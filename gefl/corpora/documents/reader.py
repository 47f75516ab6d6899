"""Documents from a user's file, in order and in batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

from gefl.corpora.archive import MAX_DOCUMENT_BYTES
from gefl.corpora.documents.columns import Columns, choose_columns
from gefl.corpora.documents.formats import read_table
from gefl.corpora.documents.local_file import local_file
from gefl.corpora.documents.source import DocumentSource
from gefl.corpora.documents.table import SAMPLE_ROWS, Row, as_text
from gefl.support.errors import GeflError
from gefl.support.progress import note

_BATCH_ROWS = 20_000
_BATCH_CHARACTERS = 8_000_000


@dataclass
class Documents:
    ids: list[str] = field(default_factory=list)
    """From the id column, else the documents' numbers from 1."""
    texts: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    """Empty unless asked for; '' for a document with no label."""
    columns: list[tuple[str, list[str]]] = field(default_factory=list)
    """Empty unless asked for: the name and cells of each of the file's columns but the id."""

    def __len__(self) -> int:
        return len(self.texts)


def read_documents(source: DocumentSource, with_labels: bool = False) -> Documents:
    whole = Documents()
    for batch in read_batches(source, with_labels):
        whole.ids += batch.ids
        whole.texts += batch.texts
        whole.labels += batch.labels
    return whole


def read_batches(
    source: DocumentSource, with_labels: bool = False, with_columns: bool = False
) -> Iterator[Documents]:
    with local_file(source) as file:
        table = read_table(file, source)
        sample = list(islice(table.rows, SAMPLE_ROWS))
        if not sample:
            raise GeflError(
                f"{source} holds no documents. Check the path"
                + ("." if table.header_is_certain else ", or add --no-header if it has no header.")
            )
        chosen = choose_columns(table, sample, source, with_labels)
        name = table.names[chosen.texts[0]]
        if name.lower() not in ("text", *map(str.lower, source.text_columns)):
            note(f"{source}: reading the column headed '{name}'.")
        done = 0
        for rows in _batched(chain(sample, table.rows), chosen.texts):
            batch = _documents(rows, chosen, done)
            _refuse_oversized(batch, source)
            if with_columns:
                kept = [(i, name) for i, name in enumerate(table.names) if i != chosen.id]
                batch.columns = [(name, _cells(rows, column)) for column, name in kept]
            yield batch
            done += len(rows)


def _batched(rows: Iterator[Row], text_columns: Sequence[int]) -> Iterator[list[Row]]:
    batch: list[Row] = []
    characters = 0
    while more := list(islice(rows, SAMPLE_ROWS)):
        batch += more
        characters += sum(len(str(row[column])) for column in text_columns for row in more)
        if len(batch) >= _BATCH_ROWS or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _documents(rows: Sequence[Row], chosen: Columns, done: int) -> Documents:
    parts = [_cells(rows, column) for column in chosen.texts]
    numbers = map(str, range(done + 1, done + len(rows) + 1))
    return Documents(
        ids=list(numbers) if chosen.id is None else _cells(rows, chosen.id),
        texts=list(map("\n".join, zip(*parts, strict=True))),
        labels=[] if chosen.label is None else list(map(str.strip, _cells(rows, chosen.label))),
    )


def _cells(rows: Sequence[Row], column: int) -> list[str]:
    return [as_text(row[column]) for row in rows]


def _refuse_oversized(batch: Documents, source: DocumentSource) -> None:
    sizes = list(map(len, batch.texts))
    if max(sizes) > MAX_DOCUMENT_BYTES:
        raise GeflError(
            f"{source}: document {batch.ids[sizes.index(max(sizes))]} is over "
            f"{MAX_DOCUMENT_BYTES >> 20} MB, the limit for one document. Split it."
        )
