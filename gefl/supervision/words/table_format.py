"""A table with a row for each word and class, or with a column of words for each class."""

from itertools import dropwhile, zip_longest

from gefl.corpora.documents import NumberedRows, as_text
from gefl.keywords.spelling import AUTO_LANGUAGE
from gefl.supervision.words.words import (
    Keyword,
    Words,
    assemble,
    parse_flag,
    parse_fraction,
    parse_language,
    parse_strength,
    split_list,
)
from gefl.support.errors import GeflError
from gefl.support.progress import note

_HEADINGS = (
    {"word", "words", "keyword", "keywords", "term", "phrase", "feature"},
    {"class", "label", "category", "topic"},
    {"strength", "weight"},
    {"probability"},
    {"exact"},
    {"description"},
    {"language"},
    {"note", "notes", "comment", "comments"},
)
_ABSENT = -1
_DISTINCT = 0.8
"""A list of words may repeat a few by a slip."""

_Rows = list[tuple[int, list[str]]]


def table_words(grid: NumberedRows, origin: str) -> Words:
    """The words in the rows of a table, which messages call `origin`."""
    cells = [(number, [as_text(cell).strip() for cell in row]) for number, row in grid]
    filled = [(number, row) for number, row in cells if any(row)]
    if not _under_header(filled) and _has_class_columns(filled):
        return _words_in_columns(_class_columns(filled), origin)
    columns, rows = table_layout(filled)
    if len(rows) == len(filled):  # Messages should say how a table with no header was understood.
        origin += f" (words in column {columns[0] + 1}, classes in column {columns[1] + 1})"
    return _words_in_rows(columns, rows, origin)


def table_layout(rows: _Rows) -> tuple[list[int], _Rows]:
    """The columns that hold each kind in `_HEADINGS`, and the rows below any header."""
    if layout := _under_header(rows):
        return layout
    others = [_ABSENT] * (len(_HEADINGS) - 2)
    # One familiar heading of two will do, unless a cell recurs as a class's name does.
    if rows and len(top := rows[0][1]) == 2 and all(set(top).isdisjoint(r) for _, r in rows[1:]):
        word, label = (_find(names, top) for names in _HEADINGS[:2])
        if word != label:
            return [*([1, 0] if word == 1 or label == 0 else [0, 1]), *others], rows[1:]
    first, second = ({row[column] for _, row in rows if row[column:]} for column in (0, 1))
    # Classes repeat, so their column is the one with fewer distinct values.
    return [*([1, 0] if len(first) < len(second) else [0, 1]), *others], rows


def is_header(row: list[str]) -> bool:
    """Whether the row has headings for both the words and the classes."""
    return all(_find(names, row) != _ABSENT for names in _HEADINGS[:2])


def _under_header(rows: _Rows) -> tuple[list[int], _Rows] | None:
    for position, (_, row) in enumerate(rows):
        if is_header(row):
            return [_find(names, row) for names in _HEADINGS], rows[position + 1 :]
    return None


def _words_in_rows(columns: list[int], rows: _Rows, origin: str) -> Words:
    classes, keywords, languages = [], [], set()
    descriptions: dict[str, dict[str, None]] = {}
    for number, row in rows:
        place = f"{origin}, row {number}"
        if unused := [cell for column, cell in enumerate(row) if cell and column not in columns]:
            raise GeflError(
                f"{place}: '{unused[0]}' would not be used. Give each word and class a row of its "
                "own, under the header 'word,class'; other columns are strength, probability, "
                "exact, description, language and note. Negative words need a YAML file."
            )
        cells = (dict(enumerate(row)).get(at, "") for at in columns)
        words, label, strength, probability, exact, description, language, _ = cells
        if language:
            languages.add(parse_language(language, place))
        if len(languages) > 1:
            raise GeflError(f"{place}: a second language, '{language}'. A file can have only one.")
        if not label:
            raise GeflError(f"{place}: '{words}' has no class. Put one in the next column.")
        classes.append(label)
        if description:
            descriptions.setdefault(label, {})[description] = None
        said = Keyword(
            words,
            label,
            strength=parse_strength(strength or "1", place),
            probability=parse_fraction(probability, place) if probability else None,
            exact=parse_flag(exact, place),
        )
        keywords += [said._replace(word=word) for word in split_list(words)]
    described = {label: " ".join(sentences) for label, sentences in descriptions.items()}
    return assemble(origin, classes, keywords, {}, described, min(languages, default=AUTO_LANGUAGE))


def _words_in_columns(columns: list[tuple[str, ...]], origin: str) -> Words:
    classes = [column[0] for column in columns]
    note(
        f"{origin}: read as a column of words for each class ({', '.join(classes)}). "
        "If that is wrong, give each word a row of its own, under the header 'word,class'."
    )
    keywords = (
        Keyword(word, label) for label, *cells in columns for word in split_list("\n".join(cells))
    )
    return assemble(origin, classes, keywords, {})


def _class_columns(rows: _Rows) -> list[tuple[str, ...]]:
    """The columns that are not empty, below any title."""
    below = dropwhile(lambda row: sum(map(bool, row)) < 2, (row for _, row in rows))
    return [column for column in zip_longest(*below, fillvalue="") if any(column)]


def _has_class_columns(rows: _Rows) -> bool:
    """Whether each column is a name above a list. One that held classes would repeat itself."""
    columns = _class_columns(rows)
    # The word 'feature' is as often a class as a heading.
    headings = (_HEADINGS[0] | _HEADINGS[1]) - {"feature"}
    if not columns or any(not name or name.casefold() in headings for name, *_ in columns):
        return False
    lists = [[cell.casefold() for cell in column if cell] for column in columns]
    if len(columns) == 2 and len(lists[0]) == len(lists[1]):
        return len(lists[0]) > 2 and all(len(set(cells)) == len(cells) for cells in lists)
    return len(columns[0]) > 2 and all(
        len(set(cells)) > _DISTINCT * len(cells) and all(column[: len(cells)])
        for column, cells in zip(columns, lists, strict=True)
    )


def _find(names: set[str], row: list[str]) -> int:
    return next((column for column, cell in enumerate(row) if cell.casefold() in names), _ABSENT)
