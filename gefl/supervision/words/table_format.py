"""A table with a row for each word and class, and perhaps a strength or a probability."""

from gefl.corpora.documents import NumberedRows, as_text
from gefl.supervision.words.words import (
    Keyword,
    Words,
    assemble,
    parse_fraction,
    parse_strength,
    split_list,
)
from gefl.support.errors import GeflError

_HEADINGS = (
    {"word", "words", "keyword", "keywords", "term", "phrase", "feature"},
    {"class", "label", "category", "topic"},
    {"strength", "weight"},
    {"probability"},
    {"note", "notes", "comment", "comments"},
)
_ABSENT = -1

_Rows = list[tuple[int, list[str]]]


def table_words(grid: NumberedRows, origin: str) -> Words:
    cells = [(number, [as_text(cell).strip() for cell in row]) for number, row in grid]
    filled = [(number, row) for number, row in cells if any(row)]
    columns, rows = table_layout(filled)
    classes, keywords = [], []
    for number, row in rows:
        place = f"{origin}, row {number}"
        if unused := [cell for column, cell in enumerate(row) if cell and column not in columns]:
            raise GeflError(
                f"{place}: '{unused[0]}' would not be used. Give each word and class a row of its "
                "own, under the header 'word,class'; other columns are strength, probability "
                "and note. Negative words need a YAML file."
            )
        words, label, strength, share, _ = (dict(enumerate(row)).get(at, "") for at in columns)
        if not label:
            raise GeflError(f"{place}: '{words}' has no class. Put one in the next column.")
        classes.append(label)
        numbers = (
            parse_strength(strength or "1", place),
            parse_fraction(share, place) if share else None,
        )
        keywords += [Keyword(word, label, False, *numbers) for word in split_list(words)]
    if len(rows) == len(filled):  # messages should say how a table with no header was understood
        origin += f" (words in column {columns[0] + 1}, classes in column {columns[1] + 1})"
    return assemble(origin, classes, keywords, {})


def table_layout(rows: _Rows) -> tuple[list[int], _Rows]:
    """The columns that hold each kind in `_HEADINGS`, and the rows below any header."""
    for position, (_, row) in enumerate(rows):
        columns = [_find(names, row) for names in _HEADINGS]
        # One familiar heading of two will do, unless a cell recurs as a class's name does.
        is_half_named = position == 0 and len(row) == 2 and columns[:2].count(_ABSENT) == 1
        if is_half_named and all(set(row).isdisjoint(other) for _, other in rows[1:]):
            columns[columns.index(_ABSENT)] = 1 - max(columns[:2])
        if _ABSENT not in columns[:2]:
            return columns, rows[position + 1 :]
    first, second = ({row[column] for _, row in rows if row[column:]} for column in (0, 1))
    pair = [1, 0] if len(first) < len(second) else [0, 1]  # classes repeat
    return pair + [_ABSENT] * (len(_HEADINGS) - 2), rows


def _find(names: set[str], row: list[str]) -> int:
    return next((column for column, cell in enumerate(row) if cell.casefold() in names), _ABSENT)
