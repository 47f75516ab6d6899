"""A words file that the page changes a word at a time, while its owner may edit it too."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from gefl.corpora.documents import SUFFIXES, decode
from gefl.supervision.editing.line_edits import LineEdits
from gefl.supervision.editing.yaml_edits import YamlEdits
from gefl.supervision.words import Keyword, Words, read_words
from gefl.supervision.words.reader import text_format
from gefl.supervision.words.words import assemble
from gefl.support.errors import GeflError

Edits = YamlEdits | LineEdits

_HEADERS = {".csv": "word,class", ".tsv": "word\tclass"}


class WordsFile:
    """The `with` and `without` methods return the file's next content, and write nothing."""

    def __init__(self, path: Path) -> None:
        self.path, self._suffix = path, path.suffix.lower()
        if self._suffix in SUFFIXES["xlsx"]:
            raise GeflError(f"{path}: the page cannot add to a workbook. Save it as CSV.")
        self._content = b""
        self._words = self._none = Words((), origin=str(path))

    def read(self) -> Words:
        """As it is on disk now. A file that is absent or blank has no classes."""
        content = self.path.read_bytes() if self.path.exists() else b""
        if content != self._content:
            self._words = self._none if _is_blank(content) else read_words(self.path)
            self._content = content
        return self._words

    def with_class(self, label: str) -> bytes:
        words = self.read()
        wanted = assemble(words.origin, [*words.classes, label], words.keywords, words.shares)
        return self._edited(lambda edits: edits.add_class(label), wanted)

    def without_class(self, label: str) -> bytes:
        words = self.read()
        wanted = replace(words, classes=tuple(name for name in words.classes if name != label))
        return self._edited(lambda edits: edits.remove_class(label), wanted)

    def with_word(self, word: str, label: str) -> bytes:
        words = self.read()
        wanted = replace(words, keywords=(*words.keywords, Keyword(word, label)))
        return self._edited(lambda edits: edits.add_word(word, label), wanted)

    def without_word(self, word: str, label: str) -> bytes:
        words = self.read()
        kept = tuple(keyword for keyword in words.keywords if keyword != Keyword(word, label))
        return self._edited(lambda e: e.remove_word(word, label), replace(words, keywords=kept))

    def _edited(self, edit: Callable[[Edits], str], wanted: Words) -> bytes:
        if _meaning(wanted) == _meaning(self._words):
            return self._content
        old = decode(self._content)
        text = edit(self._edits(old.removeprefix("\ufeff").replace("\r\n", "\n")))
        # Without the mark, a spreadsheet would take UTF-8 for the file's former encoding.
        mark = "" if old.encode() == self._content and not old.startswith("\ufeff") else "\ufeff"
        content = (mark + text.replace("\n", "\r\n" if "\r\n" in old else "\n")).encode()
        words = self._as_read(content)
        if not words or _meaning(words) != _meaning(wanted):
            raise GeflError(
                f"{self.path}: that change does not fit the file's format or layout, so nothing "
                "was saved. Make it in an editor; the page will follow."
            )
        self._content, self._words = content, words  # spares reading it again once it is written
        return content

    def _edits(self, text: str) -> Edits:
        text += "\n" * bool(text and not text.endswith("\n"))
        kind = text_format(self._suffix, text)
        if not self._words.classes and (header := _HEADERS.get(self._suffix)):
            return LineEdits(text if header in text else f"{text}{header}\n", is_table=True)
        if kind == "yaml" or not self._words.classes:
            return YamlEdits(text)
        return LineEdits(text, is_table=kind == "table")

    def _as_read(self, content: bytes) -> Words | None:
        """As `gefl train` would read it; None if it could not."""
        with TemporaryDirectory() as folder:
            draft = Path(folder, self.path.name)
            draft.write_bytes(content)
            try:
                return replace(WordsFile(draft).read(), origin=str(self.path))
            except GeflError:
                return None


def _meaning(words: Words) -> object:
    return set(words.classes), set(words.keywords), words.shares


def _is_blank(content: bytes) -> bool:
    lines = map(str.strip, content.decode("utf-8-sig", errors="replace").splitlines())
    return all(line in ("", *_HEADERS.values()) or line.startswith("#") for line in lines)
