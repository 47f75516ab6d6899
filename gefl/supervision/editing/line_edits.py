"""Add or remove one line of a words file that is a table or in MALLET's format."""

import csv
import io
from pathlib import Path

from gefl.corpora.documents import SAMPLE_ROWS, DocumentSource, separator_of
from gefl.supervision.words.table_format import table_layout


class LineEdits:
    """Each method returns the new text. A class is a line with no word."""

    def __init__(self, text: str, is_table: bool) -> None:
        self._lines = text.splitlines(keepends=True)
        self._delimiter, self._word, self._label, self._width = " ", 0, 1, 2
        if is_table:
            self._delimiter = separator_of(self._lines[:SAMPLE_ROWS], DocumentSource(Path()))
            rows = [row for row in map(self._cells, self._lines) if any(row)]
            (self._word, self._label, *_), _ = table_layout(list(enumerate(rows)))
            self._width = max(2, *map(len, rows))

    def add_class(self, label: str) -> str:
        return self.add_word("", label)

    def remove_class(self, label: str) -> str:
        return "".join(line for line in self._lines if self._statement(line) != ("", label))

    def add_word(self, word: str, label: str) -> str:
        return "".join(self._lines) + self._line(word, label)

    def remove_word(self, word: str, label: str) -> str:
        kept = [line for line in self._lines if self._statement(line) != (word, label)]
        keeps_class = any(self._statement(line)[1] == label for line in kept)
        return "".join(kept) + ("" if keeps_class else self._line("", label))

    def _statement(self, line: str) -> tuple[str, str]:
        cells = dict(enumerate(self._cells(line)))
        return cells.get(self._word, ""), cells.get(self._label, "")

    def _line(self, word: str, label: str) -> str:
        cells = [""] * self._width
        cells[self._word], cells[self._label] = word, label
        line = io.StringIO()
        csv.writer(line, delimiter=self._delimiter, lineterminator="\n").writerow(cells)
        return line.getvalue()

    def _cells(self, line: str) -> list[str]:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=self._delimiter))]
