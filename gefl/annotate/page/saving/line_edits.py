"""Add or remove one line of a words file that is a table or in MALLET's format."""

import csv
import io

from gefl.supervision.words.table_format import table_layout


class LineEdits:
    """Each method returns the new text. A class is a line with no word."""

    def __init__(self, text: str, is_table: bool) -> None:
        self._lines = text.splitlines(keepends=True)
        self._delimiter, self._word, self._label = " ", 0, 1
        if is_table:
            self._delimiter = max(",;\t", key=text.count)
            rows = [row for row in map(self._cells, self._lines) if any(row)]
            (self._word, self._label, _), _ = table_layout(list(enumerate(rows)), "the words file")

    def add_class(self, label: str) -> str:
        return self.add_word("", label)

    def remove_class(self, label: str) -> str:
        return self.remove_word("", label)

    def add_word(self, word: str, label: str) -> str:
        cells = [""] * (max(self._word, self._label) + 1)
        cells[self._word], cells[self._label] = word, label
        line = io.StringIO()
        csv.writer(line, delimiter=self._delimiter, lineterminator="\n").writerow(cells)
        return "".join(self._lines) + line.getvalue()

    def remove_word(self, word: str, label: str) -> str:
        def states_it(line: str) -> bool:
            cells = dict(enumerate(self._cells(line)))
            return (cells.get(self._word, ""), cells.get(self._label)) == (word, label)

        return "".join(line for line in self._lines if not states_it(line))

    def _cells(self, line: str) -> list[str]:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=self._delimiter))]
