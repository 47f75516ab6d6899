"""Change single lines of a words file that is a table, and leave the others as typed."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from gefl.corpora.documents import SAMPLE_ROWS, DocumentSource, separator_of
from gefl.supervision.words import Keyword
from gefl.supervision.words.table_format import table_layout
from gefl.supervision.words.words import split_list
from gefl.support.errors import GeflError

_DETAILS = "strength", "probability", "exact"


class TableEdits:
    """Each method returns the new text. A line with no word stands for its class."""

    def __init__(self, text: str) -> None:
        self._lines = text.splitlines(keepends=True)
        self._delimiter = separator_of(self._lines[:SAMPLE_ROWS], DocumentSource(Path()))
        rows = {at: cells for at, line in enumerate(self._lines) if any(cells := self._cells(line))}
        (self._word, self._label, *_), body = table_layout(list(rows.items()))
        self._rows = dict(body)
        self._header = max(rows.keys() - self._rows.keys(), default=None)
        self._width = max(2, *map(len, rows.values()))

    def add_class(self, label: str, previous: Sequence[str]) -> str:
        """The class goes before the first line of any class that is not among `previous`."""
        others = (at for at in self._rows if self._cell(at, self._label) not in previous)
        line = self._line({self._label: label})
        self._lines.insert(next(others, len(self._lines)), line)
        return "".join(self._lines)

    def remove_class(self, label: str) -> str:
        """A line with a note is not thrown away."""
        for at in self._lines_of(label):
            if sum(map(bool, self._rows[at])) == 1:
                self._lines[at] = ""
        return "".join(self._lines)

    def rename_class(self, old: str, new: str) -> str:
        for at in self._lines_of(old):
            self._change(at, {self._label: new})
        return "".join(self._lines)

    def set_field(self, label: str, name: str, value: str | float | None) -> str:
        """The value goes on the class's first line. None removes it."""
        column, lines = self._column(name), self._lines_of(label)
        for at in lines:
            self._change(at, {column: str(value or "") if at == lines[0] else ""})
        return "".join(self._lines)

    def add_keywords(self, keywords: Sequence[Keyword]) -> str:
        for keyword in keywords:
            cells = {self._word: keyword.word, self._label: keyword.label}
            for name in _DETAILS:
                if (value := getattr(keyword, name)) != Keyword._field_defaults[name]:
                    cells[self._column(name)] = str(value).lower()
            self._lines.append(self._line(cells))
        return "".join(self._lines)

    def remove_keywords(self, keywords: Sequence[Keyword]) -> str:
        """They are all of one class. Its first line stays, as does a line with a note."""
        unwanted, lines = {keyword.word for keyword in keywords}, self._lines_of(keywords[0].label)
        details = [column for name in _DETAILS if (column := self._find(name)) is not None]
        for at in lines:
            if unwanted.intersection(listed := split_list(self._cell(at, self._word))):
                others = ", ".join(word for word in listed if word not in unwanted)
                self._change(
                    at, dict.fromkeys([] if others else details, "") | {self._word: others}
                )
                if sum(map(bool, self._rows[at])) == 1 and at != lines[0]:
                    self._lines[at] = ""
        return "".join(self._lines)

    def _lines_of(self, label: str) -> list[int]:
        return [at for at in self._rows if self._cell(at, self._label) == label]

    def _cell(self, at: int, column: int) -> str:
        return "".join(self._rows[at][column : column + 1])

    def _find(self, heading: str) -> int | None:
        headings = [] if self._header is None else self._cells(self._lines[self._header].lower())
        headings = ["strength" if name == "weight" else name for name in headings]
        return headings.index(heading) if heading in headings else None

    def _column(self, heading: str) -> int:
        """The column with this heading, which is added to the header if need be."""
        if self._header is None:
            raise GeflError(f"The table has no header to add '{heading}' to.")
        if (column := self._find(heading)) is None:
            column, self._width = self._width, self._width + 1
            headings = enumerate(self._cells(self._lines[self._header]))
            self._lines[self._header] = self._line(dict(headings) | {column: heading})
        return column

    def _change(self, at: int, cells: dict[int, str]) -> None:
        if any(self._cell(at, column) != cell for column, cell in cells.items()):
            self._lines[at] = self._line(dict(enumerate(self._rows[at])) | cells)
            self._rows[at] = self._cells(self._lines[at])

    def _line(self, cells: dict[int, str]) -> str:
        row = [cells.get(column, "") for column in range(max(self._width, max(cells) + 1))]
        line = io.StringIO()
        csv.writer(line, delimiter=self._delimiter, lineterminator="\n").writerow(row)
        return line.getvalue()

    def _cells(self, line: str) -> list[str]:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=self._delimiter))]
