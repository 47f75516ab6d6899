"""A words file that the page changes a word at a time, while its owner may edit it too."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from gefl.annotate.editing.draft import Draft
from gefl.annotate.editing.mallet_edits import MalletEdits
from gefl.annotate.editing.table_edits import TableEdits
from gefl.annotate.editing.yaml_edits import YamlEdits
from gefl.corpora.documents import SUFFIXES, decode
from gefl.supervision.words import Words, read_words
from gefl.supervision.words.reader import text_format
from gefl.supervision.words.words import assemble
from gefl.support.errors import GeflError

_HEADERS = {".csv": "word,class", ".tsv": "word\tclass"}
_BYTE_ORDER_MARK = "\ufeff"


class WordsFile:
    """Reads the file at `path`, and works out its next content without writing it."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() in SUFFIXES["xlsx"]:
            raise GeflError(f"{path}: the page cannot add to a workbook. Save it as CSV.")
        self.path = path
        self._content = b""
        self._words = Words((), origin=str(path))

    def read(self) -> Words:
        """What is on disk now. A file that is absent or blank has no classes."""
        content = self.path.read_bytes() if self.path.exists() else b""
        if content != self._content:
            is_blank = _is_blank(content)
            self._words = Words((), origin=str(self.path)) if is_blank else read_words(self.path)
            self._content = content
        return self._words

    def edited(self, draft: Draft) -> bytes:
        """The content that was last read, with the draft's edits made.

        Raises:
            GeflError: If `gefl train` would not read the result as the draft's words.
        """
        if draft.classes:  # This refuses two names that look alike.
            assemble(str(self.path), draft.classes, (), {})
        old = decode(self._content)
        text = old.removeprefix(_BYTE_ORDER_MARK).replace("\r\n", "\n")
        text += "\n" * bool(text and not text.endswith("\n"))
        start, editor = self._editor(text, draft)
        text = start
        try:
            for edit in draft.edits:
                text = edit(editor(text))
        except (GeflError, IndexError) as error:  # The layout is not one that the editor knows.
            raise self._misfit() from error
        # A change after which the file is read as another format could not be undone.
        formats = {text_format(self.path.suffix.lower(), each) for each in (start, text)}
        if len(formats) > 1 and draft.classes and self._words.classes:
            raise self._misfit()
        # Without the mark, a spreadsheet would take UTF-8 for the file's former encoding.
        is_plain = old.encode() == self._content and not old.startswith(_BYTE_ORDER_MARK)
        text = text.replace("\n", "\r\n" if "\r\n" in old else "\n")
        content = (text if is_plain else _BYTE_ORDER_MARK + text).encode()
        if self._meaning_of(content) != _meaning(draft.words):
            raise self._misfit()
        return content

    def _editor(self, text: str, draft: Draft) -> tuple[str, Callable[[str], object]]:
        """The text to start from, and what edits its format. A new file is YAML or a table."""
        suffix, is_new = self.path.suffix.lower(), not self._words.classes
        if is_new and (header := _HEADERS.get(suffix)):
            return (text if header in text else f"{text}{header}\n"), TableEdits
        if is_new or (kind := text_format(suffix, text)) == "yaml":
            return text, YamlEdits
        return text, TableEdits if kind == "table" else lambda t: MalletEdits(t, draft.classes)

    def _meaning_of(self, content: bytes) -> object:
        """How `gefl train` would read this content, or None if it could not."""
        with TemporaryDirectory() as folder:
            (path := Path(folder, self.path.name)).write_bytes(content)
            try:
                return _meaning(WordsFile(path).read())
            except GeflError:
                return None

    def _misfit(self) -> GeflError:
        return GeflError(
            f"{self.path}: that change does not fit the file's format or layout, so nothing was "
            "saved. Make it in an editor, or keep your words in a YAML file."
        )


def _meaning(words: Words) -> object:
    return set(words.classes), set(words.keywords), words.shares, words.descriptions


def _is_blank(content: bytes) -> bool:
    lines = map(str.strip, content.decode("utf-8-sig", errors="replace").splitlines())
    return all(line in ("", "{}", *_HEADERS.values()) or line.startswith("#") for line in lines)
