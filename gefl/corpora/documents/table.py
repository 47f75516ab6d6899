"""Rows under column names, which every format is read as, and the choice among the columns."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, NoReturn

from gefl.corpora.documents.source import DocumentSource
from gefl.support.errors import GeflError

Row = Sequence[Any]
NumberedRows = Iterable[tuple[int, Row]]
"""Rows, each with the line or sheet row where it starts."""

SAMPLE_ROWS = 200
"""How many rows the layout of a file is judged from."""
RESAVE = "Save one record for each document; in pandas, to_json(orient='records')."

_TEXT_NAMES = {
    "text", "texts", "body", "message", "content", "description", "comment", "comments", "review",
    "document", "tweet", "sentence", "abstract", "article", "feedback", "summary", "subject",
    "question", "answer", "response",
}  # fmt: skip
_LABEL_NAMES = ("label", "class", "category")
_MAX_NAME_BYTES = 24
_MAX_NAME_WORDS = 3
_MAX_LISTED = 40
_LETTER = re.compile(r"[^\W\d_]")
_UNSPACED_PHRASE = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]{4}")  # Thai to Chinese


class Table(NamedTuple):
    """The rows of a file of any format, under the names of its columns."""

    names: list[str]
    rows: Iterator[Row]
    """Each as long as `names`. An empty one is a gap: no document, but it takes a number."""
    header_is_certain: bool = True
    """False where the names are just a row, which might be a document."""
    may_hold_markup: bool = True


class Columns(NamedTuple):
    """The positions of the columns that hold the text, the id and the label."""

    texts: list[int]
    id: int | None
    label: int | None


def as_text(cell: Any) -> str:
    """A cell of any type as a spreadsheet would show it; a missing value is ''."""
    if isinstance(cell, str):
        # JSON and file names can hold half a character, which could not be written out again.
        return cell if cell.isascii() else cell.encode(errors="replace").decode()
    if cell is None or cell != cell:  # NaN is how data frames say "missing"
        return ""
    if isinstance(cell, float) and cell.is_integer():  # a spreadsheet's 17 comes as 17.0
        return str(int(cell))
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    if isinstance(cell, list | dict):
        return as_text(json.dumps(cell, ensure_ascii=False, default=str))
    return str(cell)


def names_the_text(row: Row, source: DocumentSource) -> bool:
    """Whether the row has `text`, or a name that the user gave for the text."""
    return _has(row, {_key(name) for name in source.text_columns if not name.isdigit()} or {"text"})


def names_a_text_column(row: Row, source: DocumentSource) -> bool:
    """Whether the row has a name that a column of text often has, such as `body`."""
    return names_the_text(row, source) or _has(row, _TEXT_NAMES)


def names_any_column(row: Row, source: DocumentSource) -> bool:
    """Whether the row has a usual name for the text, the id or the label."""
    return names_a_text_column(row, source) or _has(row, {"id", *_LABEL_NAMES})


def looks_like_names(row: Row) -> bool:
    """Whether every cell is short enough to be a column's name, and is no number."""
    return all(_is_name(as_text(cell).strip()) for cell in row)


def refuse_document_as_header(cell: str, source: DocumentSource) -> NoReturn:
    """Raise the error for a first row that may be a document and not a header."""
    raise GeflError(
        f"{source}: the first row reads like a document ('{cell[:50]}'), not a header. Say which "
        "it is, with --no-header or --header. If it is a title, give --text-column NAME."
    )


def choose_columns(
    table: Table, sample: Sequence[Row], source: DocumentSource, with_labels: bool
) -> Columns:
    """The positions of the text, the id and, if `with_labels`, the label."""

    def find(name: str | None, usual_names: Sequence[str]) -> int | None:
        if name is not None:
            return _position(name, table.names, source)
        keys = [_key(name) for name in table.names]
        return next((keys.index(key) for key in usual_names if key in keys), None)

    id_column, label = find(source.id_column, ["id"]), find(source.label_column, _LABEL_NAMES)
    if with_labels and label is None:
        raise GeflError(
            f"{source}: no column of labels was found. Name it with --label-column. "
            f"{_listing(table.names)}"
        )
    texts = [_position(name, table.names, source) for name in source.text_columns]
    if not texts:
        others = [column for column in range(len(table.names)) if column not in (id_column, label)]
        texts = [_only_candidate(table.names, others, sample, source)]
    for column in texts:
        name = table.names[column]
        if not (table.header_is_certain or name.isdecimal() or _is_name(name)):
            refuse_document_as_header(name, source)
        if _is_nested([row[column] for row in sample]):
            raise GeflError(f"{source}: '{name}' holds nested values, not a text. {RESAVE}")
    return Columns(texts, id_column, label if with_labels else None)


def _only_candidate(
    names: list[str], columns: list[int], sample: Sequence[Row], source: DocumentSource
) -> int:
    """The column named `text`, or the only one that could be the text. None is preferred."""
    candidates = (
        [column for column in columns if _key(names[column]) == "text"]
        or [c for c in columns if _could_be_text(names[c], [row[c] for row in sample])]
        or columns
    )
    if len(candidates) != 1:
        raise GeflError(
            f"{source}: it is not clear which column holds the text. Name it with --text-column, "
            f"more than once to join several. {_listing(names)}"
        )
    return candidates[0]


def _could_be_text(name: str, cells: Sequence[Any]) -> bool:
    if _key(name).rpartition(".")[2] in _TEXT_NAMES or _is_nested(cells):
        return True
    texts = [as_text(cell) for cell in cells if isinstance(cell, str | bytes) and cell.strip()]
    return 10 * sum(map(_is_phrase, texts)) > len(texts)


def _is_phrase(text: str) -> bool:
    """Several words, which a code, an address, a date or a person's name is not."""
    words = list(filter(_LETTER.search, text[:200].split()))
    is_two_words = len(words) == 2 and not words[1][0].isupper()
    return len(words) > 2 or is_two_words or bool(_UNSPACED_PHRASE.search(text[:200]))


def _is_nested(cells: Sequence[Any]) -> bool:
    lists = (cell for cell in cells if isinstance(cell, list))
    return any(len(cells) == 1 or dict in map(type, cell) for cell in lists)


def _is_name(cell: str) -> bool:
    is_short = len(cell.encode()) <= _MAX_NAME_BYTES and len(cell.split()) <= _MAX_NAME_WORDS
    return is_short and not cell.isdecimal()


def _position(name: str, names: list[str], source: DocumentSource) -> int:
    found = [column for column, other in enumerate(names) if other == name] or [
        column for column, other in enumerate(names) if _key(other) == _key(name)
    ]
    if len(found) == 1:
        return found[0]
    if name.isdecimal() and 1 <= int(name) <= len(names):
        return int(name) - 1
    raise GeflError(
        f"{source} has {'several columns' if found else 'no column'} named '{name}'. "
        f"Give one column's name, or its number from 1. {_listing(names)}"
    )


def _has(row: Row, keys: set[str]) -> bool:
    return any(_key(str(cell)) in keys for cell in row)


def _key(name: str) -> str:
    return name.strip().casefold()


def _listing(names: Sequence[str]) -> str:
    listed = ", ".join(f"'{name[:60]}'" for name in names[:_MAX_LISTED])
    more = f" and {len(names) - _MAX_LISTED:,} more" if len(names) > _MAX_LISTED else ""
    return f"The columns are: {listed}{more}."
