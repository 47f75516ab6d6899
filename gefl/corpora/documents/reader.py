"""Documents from a file of any format, or from a named corpus, in order and in batches."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice, repeat
from operator import itemgetter
from pathlib import Path
from typing import Any

from gefl.corpora.archive import MAX_DOCUMENT_BYTES
from gefl.corpora.documents import files, grid, mail, records
from gefl.corpora.documents.office import OFFICE_SUFFIXES
from gefl.corpora.documents.paragraphs import paragraphs_of
from gefl.corpora.documents.source import DocumentSource, local_file, read_lines, with_encoding
from gefl.corpora.documents.table import SAMPLE_ROWS, Columns, Row, Table, as_text, choose_columns
from gefl.corpora.markup import without_markup
from gefl.support.errors import CorpusUnavailable, GeflError, did_you_mean
from gefl.support.progress import note
from gefl.support.spreadsheet import as_typed

SUFFIXES = {
    "csv": (".csv", ".tsv", ".tab"),
    "xlsx": (".xlsx", ".xlsm", ".xls", ".ods"),
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "parquet": (".parquet", ".pq"),
    "single": (".html", ".htm", ".eml", *OFFICE_SUFFIXES),
    "mbox": (".mbox",),
    "files": (".zip", ".tar", ".gtar", ".tgz", ".tar.bz2", ".tar.xz"),
}
_READERS: dict[str, Callable[[Path, DocumentSource], Table]] = {
    "csv": lambda file, source: grid.grid_table(grid.delimited_rows(file, source), source),
    "xlsx": lambda file, source: grid.grid_table(grid.sheet_rows(file, source), source),
    "jsonl": records.json_table,
    "parquet": records.parquet_table,
    "lines": lambda file, source: Table(["text"], _line_rows(file, source)),
    "single": files.single_table,
    "mbox": files.mailbox_table,
    "files": files.files_table,
}
_JSON_RECORD = re.compile(r'\s*\[?\s*\{\s*"')
_BATCH_ROWS = 20_000
_BATCH_CHARACTERS = 8_000_000

_Numbered = tuple[int, Row]


@dataclass
class Documents:
    """Documents in the order of their file, as lists of equal length."""

    ids: list[str] = field(default_factory=list)
    """From the id column, else the rows' numbers from 1, in which blank rows count."""
    texts: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    """Empty unless asked for; '' for a document with no label."""
    columns: list[tuple[str, list[Any]]] = field(default_factory=list)
    """Empty unless asked for: the name and untouched cells of each column but the id."""
    written: list[str] = field(default_factory=list)
    """The texts with any HTML still in them, by which stored answers know their documents."""

    def __len__(self) -> int:
        return len(self.texts)


def read_documents(
    source: DocumentSource, with_labels: bool = False, with_columns: bool = False
) -> Documents:
    """Read all the documents of a file, folder, archive or named corpus.

    Args:
        source: Where they are, and how to read them.
        with_labels: Whether to read their labels too. A source without any is then an error.
        with_columns: Whether to keep the source's columns in `Documents.columns`.
    """
    whole = Documents()
    for batch in read_batches(source, with_labels, with_columns):
        whole.columns = whole.columns or [(name, []) for name, _ in batch.columns]
        for (_, cells), (_, more) in zip(whole.columns, batch.columns, strict=True):
            cells += more
        whole.written += batch.written
        whole.ids += batch.ids
        whole.texts += batch.texts
        whole.labels += batch.labels
    return whole


def read_batches(
    source: DocumentSource, with_labels: bool = False, with_columns: bool = False
) -> Iterator[Documents]:
    """Read documents some thousands at a time, so that memory stays flat.

    Args:
        source: Where they are, and how to read them.
        with_labels: Whether to read their labels too. A source without any is then an error.
        with_columns: Whether to keep the source's columns in `Documents.columns`.
    """
    with _opened(source) as table:
        rows = filter(itemgetter(1), enumerate(table.rows, 1))
        sample = list(islice(rows, SAMPLE_ROWS))
        if not sample:
            raise GeflError(
                f"{source} holds no documents. Check the path"
                + ("." if table.header_is_certain else ", or add --no-header if it has no header.")
            )
        chosen = choose_columns(table, [row for _, row in sample], source, with_labels)
        name = table.names[chosen.texts[0]]
        if name.lower() not in ("text", *map(str.lower, source.text_columns)):
            note(f"{source}: reading the column headed '{name}'.")
        kept = [(at, name) for at, name in enumerate(table.names) if at != chosen.id]
        for numbered in _batched(chain(sample, rows), chosen.texts):
            batch = _documents(numbered, chosen, table.may_hold_markup, bool(source.split))
            _refuse_oversized(batch, source)
            if with_columns:
                batch.columns = [(name, [row[at] for _, row in numbered]) for at, name in kept]
            if source.split:
                text_columns = [n for n, (at, _) in enumerate(kept) if at in chosen.texts]
                batch = _by_paragraph(batch, text_columns)
            yield batch


@contextmanager
def _opened(source: DocumentSource) -> Iterator[Table]:
    if source.is_corpus:
        yield _corpus_table(source)
    else:
        with local_file(source) as file:
            yield _file_table(file, source)


def _corpus_table(source: DocumentSource) -> Table:
    from gefl.corpora.named import load_corpus

    try:
        corpus = load_corpus(str(source))
    except CorpusUnavailable as error:
        raise GeflError(f"{source}: {error}.") from error
    rows = zip(corpus.texts, corpus.labels, strict=True)
    return Table(["text", "label"], rows, may_hold_markup=False)


def _file_table(file: Path, source: DocumentSource) -> Table:
    filename = source.path.name.lower().removesuffix(".gz")
    by_name = (name for name, suffixes in SUFFIXES.items() if filename.endswith(suffixes))
    name = source.format or ("files" if file.is_dir() else next(by_name, None))
    if name is None:
        name, source = _format_from_content(file, filename, source)
    name = "csv" if name == "tsv" else name
    if name not in _READERS:
        raise GeflError(f"{source}: no format is named '{name}'. {did_you_mean(name, _READERS)}")
    return _READERS[name](file, source)


def _format_from_content(
    file: Path, filename: str, source: DocumentSource
) -> tuple[str, DocumentSource]:
    """The format, and the source with any encoding that was found on the way."""
    if not filename.endswith(files.NOT_DOCUMENTS):
        with file.open("rb") as binary:
            if mail.is_mailbox(binary.read(1024)):
                return "mbox", source
        source = with_encoding(file, source)
        lines = list(islice(read_lines(file, source), SAMPLE_ROWS))
        if "\0" not in (start := "".join(lines)) or filename.endswith(".txt"):
            if _JSON_RECORD.match(start):
                return "jsonl", source
            # If a table were read as lines, its labels would be in the texts.
            if grid.is_delimited(lines, source):
                return "csv", source
            return "single" if source.split else "lines", source
    raise GeflError(
        f"{source}: not a kind of file that holds documents. Give CSV, TSV, xlsx, JSON, Parquet, "
        "PDF, Word, lines of text, a mailbox, or a folder or archive; --format names the kind."
    )


def _line_rows(file: Path, source: DocumentSource) -> Iterator[Row]:
    """A blank line is an empty document, so that ids are line numbers; at the end it is nothing."""
    blanks = 0
    for line in read_lines(file, with_encoding(file, source)):
        if line.isspace() or not line:
            blanks += 1
            continue
        if blanks:
            yield from repeat([""], blanks)
            blanks = 0
        yield [line.rstrip("\r\n")]


def _batched(rows: Iterator[_Numbered], text_columns: Sequence[int]) -> Iterator[list[_Numbered]]:
    batch: list[_Numbered] = []
    characters = 0
    while more := list(islice(rows, SAMPLE_ROWS)):
        batch += more
        characters += sum([len(str(row[column])) for column in text_columns for _, row in more])
        if len(batch) >= _BATCH_ROWS or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _documents(
    rows: Sequence[_Numbered], chosen: Columns, may_hold_markup: bool, keep_paragraphs: bool
) -> Documents:
    def cells(column: int) -> list[str]:
        return [as_text(row[column]) for _, row in rows]

    def joined(parts: list[list[str]]) -> list[str]:
        return list(map("\n".join, zip(*parts, strict=True))) if len(parts) > 1 else parts[0]

    texts = written = [cells(column) for column in chosen.texts]
    if may_hold_markup:
        texts = [without_markup(as_typed(part), keep_paragraphs) for part in written]
    numbers = (str(number) for number, _ in rows)
    return Documents(
        ids=list(numbers) if chosen.id is None else as_typed(cells(chosen.id)),
        texts=joined(texts),
        written=joined(written),
        labels=[] if chosen.label is None else as_typed(map(str.strip, cells(chosen.label))),
    )


def _by_paragraph(batch: Documents, text_columns: Sequence[int]) -> Documents:
    """Each paragraph gets its document's label and cells, but stands alone in the text column."""
    split = Documents()
    owners = []
    for row, text in enumerate(batch.texts):
        for place, paragraph in paragraphs_of(text).items():
            owners.append(row)
            split.ids.append(f"{batch.ids[row]}#{place}")
            split.texts.append(paragraph)
    split.written = split.texts.copy()
    split.labels = [batch.labels[row] for row in owners] if batch.labels else []
    for number, (name, cells) in enumerate(batch.columns):
        if number not in text_columns:
            split.columns.append((name, [cells[row] for row in owners]))
        elif number == text_columns[0]:
            split.columns.append((name, split.texts.copy()))
    return split


def _refuse_oversized(batch: Documents, source: DocumentSource) -> None:
    sizes = list(map(len, batch.texts))
    if max(sizes) > MAX_DOCUMENT_BYTES:
        raise GeflError(
            f"{source}: document {batch.ids[sizes.index(max(sizes))]} is over "
            f"{MAX_DOCUMENT_BYTES >> 20} MB, the limit for one document. Split it."
        )
