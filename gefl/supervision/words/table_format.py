"""A table with a row for each word and class, and perhaps a strength."""

from gefl.corpora.documents.table import NumberedRows, as_text
from gefl.supervision.words.words import Keyword, Words, assemble, parse_strength
from gefl.support.errors import GeflError

_WORD_NAMES = {"word", "words", "keyword", "keywords", "term", "phrase", "feature"}
_CLASS_NAMES = {"class", "label", "category", "topic"}
_STRENGTH_NAMES = {"strength", "weight"}

_Rows = list[tuple[int, list[str]]]


def table_words(grid: NumberedRows, origin: str) -> Words:
    rows = [(number, [as_text(cell).strip() for cell in row]) for number, row in grid]
    columns, rows = table_layout([(number, row) for number, row in rows if any(row)], origin)
    classes, keywords = [], []
    for number, row in rows:
        place = f"{origin}, row {number}"
        word, label, strength = (dict(enumerate(row)).get(column, "") for column in columns)
        if not label:
            raise GeflError(f"{place}: '{word}' has no class. Put one in the next column.")
        classes.append(label)
        if word:
            keywords.append(Keyword(word, label, strength=parse_strength(strength or "1", place)))
    return assemble(origin, classes, keywords, {})


def table_layout(rows: _Rows, origin: str) -> tuple[list[int], _Rows]:
    """The columns of word, class and strength (-1 for none), and the rows below any header."""
    for position, (_, row) in enumerate(rows):
        columns = [_find(names, row) for names in (_WORD_NAMES, _CLASS_NAMES, _STRENGTH_NAMES)]
        if min(columns[:2]) >= 0:
            return columns, rows[position + 1 :]
    for number, row in rows:
        if any(row[2:]):
            raise GeflError(
                f"{origin}, row {number}: more than two columns. Give each word a row of its "
                "own, under the header 'word,class'."
            )
    first, second = ({row[column] for _, row in rows if row[column:]} for column in (0, 1))
    return [1, 0, -1] if len(first) < len(second) else [0, 1, -1], rows  # classes repeat


def _find(names: set[str], row: list[str]) -> int:
    return next((column for column, cell in enumerate(row) if cell.casefold() in names), -1)
