"""Which columns hold the text, the id and the label."""

from collections.abc import Sequence
from typing import NamedTuple, NoReturn

from gefl.corpora.documents.source import DocumentSource
from gefl.corpora.documents.table import Row, Table, as_text
from gefl.support.errors import GeflError

_TEXT_NAMES = frozenset(
    [
        "text",
        "texts",
        "body",
        "message",
        "content",
        "description",
        "comment",
        "comments",
        "review",
        "document",
        "tweet",
        "sentence",
        "abstract",
        "article",
        "feedback",
    ]
)
_LABEL_NAMES = ("label", "class", "category")
_PROSE_BYTES = 20
_MAX_NAME_BYTES = 24
_MAX_NAME_WORDS = 3


class Columns(NamedTuple):
    texts: list[int]
    id: int | None
    label: int | None


def names_a_text_column(row: Row, source: DocumentSource) -> bool:
    wanted = _TEXT_NAMES | {_key(name) for name in source.text_columns if not name.isdigit()}
    return any(_key(str(cell)) in wanted for cell in row)


def names_any_column(row: Row, source: DocumentSource) -> bool:
    keys = {_key(str(cell)) for cell in row}
    return names_a_text_column(row, source) or not keys.isdisjoint(["id", *_LABEL_NAMES])


def looks_like_names(row: Row) -> bool:
    return all(_is_name(as_text(cell).strip()) for cell in row)


def refuse_document_as_header(cell: str, source: DocumentSource) -> NoReturn:
    raise GeflError(
        f"{source}: the first row reads like a document ('{cell[:50]}'), not a header. "
        "Say which it is, with --no-header or --header."
    )


def choose_columns(
    table: Table, sample: Sequence[Row], source: DocumentSource, with_labels: bool
) -> Columns:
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
        texts = [_obvious_text(table, others, sample, source)]
    for column in texts:
        _check_text_column(table, column, sample, source)
    return Columns(texts, id_column, label if with_labels else None)


def _obvious_text(
    table: Table, candidates: list[int], sample: Sequence[Row], source: DocumentSource
) -> int:
    named = [column for column in candidates if _key(table.names[column]) in _TEXT_NAMES]
    prose = [column for column in candidates if _is_prose([row[column] for row in sample])]
    best = (
        [column for column in named if _key(table.names[column]) == "text"]
        or [column for column in named if column in prose]
        or prose
        or named
        or candidates
    )
    if len(best) != 1:
        raise GeflError(
            f"{source}: it is not clear which column holds the text. Name it with --text-column, "
            f"more than once to join several. {_listing(table.names)}"
        )
    return best[0]


def _check_text_column(
    table: Table, column: int, sample: Sequence[Row], source: DocumentSource
) -> None:
    name = table.names[column]
    if not (table.header_is_certain or name.isdecimal() or _is_name(name)):
        refuse_document_as_header(name, source)
    for cell in (row[column] for row in sample):
        is_list = isinstance(cell, list) and (len(sample) == 1 or dict in map(type, cell))
        if is_list or isinstance(cell, dict):
            raise GeflError(
                f"{source}: '{name}' holds nested values, not a text. Save one record for each "
                "document; in pandas, to_json(orient='records')."
            )


def _is_name(cell: str) -> bool:
    is_short = len(cell.encode()) <= _MAX_NAME_BYTES and len(cell.split()) <= _MAX_NAME_WORDS
    return is_short and not cell.isdecimal()


def _is_prose(cells: Sequence[object]) -> bool:
    """Long on average, and mostly several words, which addresses, times and codes are not."""
    texts = [as_text(cell) for cell in cells if isinstance(cell, str) and cell.strip()]
    wordy = [text for text in texts if text.count(" ") >= 2 or not text.isascii()]
    size = sum(len(text.encode()) for text in texts)
    return 2 * len(wordy) > len(texts) and size >= _PROSE_BYTES * len(texts)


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


def _key(name: str) -> str:
    return name.strip().casefold()


def _listing(names: Sequence[str]) -> str:
    return "The columns are: " + ", ".join(f"'{name[:40]}'" for name in names) + "."
