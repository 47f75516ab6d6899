"""Change single lines of a words file in MALLET's format, and leave the others as typed."""

import re
from collections.abc import Callable, Sequence

from gefl.supervision.words import Keyword
from gefl.support.errors import GeflError

_FIELD = re.compile(r"([ \t]+)(\S+?)(:[^\s:]*)?(?!\S)")
"""What follows a line's word: a space, a class, and perhaps a probability."""


class MalletEdits:
    """Each method returns the new text. A class exists only while a line names it.

    Args:
        text: The file's text.
        classes: The order that the classes should have.
    """

    def __init__(self, text: str, classes: Sequence[str]) -> None:
        self._text, self._classes = text, classes
        self._lines = text.splitlines(keepends=True)

    def add_class(self, label: str, previous: Sequence[str]) -> str:
        return self._text

    def remove_class(self, label: str) -> str:
        return self._text

    def rename_class(self, old: str, new: str) -> str:
        def rename(field: re.Match[str]) -> str:
            return f"{field[1]}{new}{field[3] or ''}" if field[2] == old else field[0]

        return "".join(_with_fields(line, rename) for line in self._lines)

    def set_field(self, label: str, name: str, value: str | float | None) -> str:
        raise GeflError(f"MALLET's format has no {name}.")

    def add_keywords(self, keywords: Sequence[Keyword]) -> str:
        """They go to the end, unless they are the first of a class that comes before others."""
        label, named = keywords[0].label, list(map(_classes_in, self._lines))
        at = len(named)
        if label in self._classes and not any(label in classes for classes in named):
            later = set(self._classes[self._classes.index(label) :])
            at = next((n for n, classes in enumerate(named) if later & classes), at)
        return "".join([*self._lines[:at], *map(_line, keywords), *self._lines[at:]])

    def remove_keywords(self, keywords: Sequence[Keyword]) -> str:
        """They are all of one class. A line that also names other classes keeps those."""
        label, unwanted = keywords[0].label, {keyword.word for keyword in keywords}
        kept = []
        for line in self._lines:
            if label in _classes_in(line) and line.split()[0] in unwanted:
                line = _with_fields(line, lambda field: "" if field[2] == label else field[0])
                if not _classes_in(line):
                    continue
            kept.append(line)
        return "".join(kept)


def _fields_start(line: str) -> int:
    """The place after a line's word. A comment has no fields."""
    word = None if line.startswith("# ") else re.match(r"\s*\S+", line)
    return word.end() if word else len(line)


def _classes_in(line: str) -> set[str]:
    return {field[2] for field in _FIELD.finditer(line, _fields_start(line))}


def _with_fields(line: str, rewrite: Callable[[re.Match[str]], str]) -> str:
    start = _fields_start(line)
    return line[:start] + _FIELD.sub(rewrite, line[start:])


def _line(keyword: Keyword) -> str:
    numbers = keyword.bounds or ([] if keyword.probability is None else [keyword.probability])
    suffix = ":" + ",".join(map(str, numbers)) if numbers else ""
    return f"{keyword.word} {keyword.label}{suffix}\n"
