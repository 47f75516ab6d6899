"""A words file that the page changes a word at a time, while its owner may edit it too."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import groupby
from operator import attrgetter, methodcaller
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from gefl.annotate.editing.line_edits import LineEdits
from gefl.annotate.editing.yaml_edits import YamlEdits
from gefl.corpora.documents import SUFFIXES, decode
from gefl.supervision.words import Keyword, Words, read_words
from gefl.supervision.words.reader import text_format
from gefl.supervision.words.words import assemble
from gefl.support.errors import GeflError

Edits = YamlEdits | LineEdits

_HEADERS = {".csv": "word,class", ".tsv": "word\tclass"}


class WordsFile:
    def __init__(self, path: Path) -> None:
        if path.suffix.lower() in SUFFIXES["xlsx"]:
            raise GeflError(f"{path}: the page cannot add to a workbook. Save it as CSV.")
        self.path = path
        self._content = b""
        self._words = Words((), origin=str(path))

    def read(self) -> Words:
        """As it is on disk now. A file that is absent or blank has no classes."""
        content = self.path.read_bytes() if self.path.exists() else b""
        if content != self._content:
            is_blank = _is_blank(content)
            self._words = Words((), origin=str(self.path)) if is_blank else read_words(self.path)
            self._content = content
        return self._words

    def draft(self) -> "Draft":
        words = self.read()
        return Draft(self.path, self._content, words)


class Draft:
    """Edits to the text of a words file, beside the `words` that the text should then mean.

    An edit does nothing if the file is so already, or if its class is gone.
    """

    def __init__(self, path: Path, content: bytes, words: Words) -> None:
        self._path, self._original, self.words = path, content, words
        self._text: str | None = None

    def add_class(
        self, label: str, position: int | None = None, share: float | None = None
    ) -> None:
        words = self.words
        if label not in words.classes:
            classes = list(words.classes)
            classes.insert(len(classes) if position is None else position, label)
            assemble(words.origin, classes, (), {})  # refuses a name that looks like another
            previous = classes[: classes.index(label)]
            self._edit(lambda e: e.add_class(label, previous), classes=tuple(classes))
            if share is not None:
                shares = words.shares | {label: share}
                self._edit(lambda e: e.set_field(label, "share", share), shares=shares)

    def remove_class(self, label: str) -> None:
        """One that has words or a description stays: nothing goes unless it is named."""
        words = self.words
        is_in_use = label in words.descriptions or any(k.label == label for k in words.keywords)
        if label in words.classes and not is_in_use:
            self._edit(
                lambda edits: edits.remove_class(label),
                classes=tuple(name for name in words.classes if name != label),
                shares={name: share for name, share in words.shares.items() if name != label},
            )

    def rename_class(self, old: str, new: str) -> None:
        words = self.words
        if old in words.classes and new not in words.classes:
            name = {name: name for name in words.classes} | {old: new}
            assemble(words.origin, name.values(), (), {})
            self._edit(
                lambda edits: edits.rename_class(old, new),
                classes=tuple(name.values()),
                keywords=tuple(k._replace(label=name[k.label]) for k in words.keywords),
                shares={name[label]: share for label, share in words.shares.items()},
                descriptions={name[label]: text for label, text in words.descriptions.items()},
            )

    def describe(self, label: str, text: str) -> None:
        """An empty text removes the description."""
        words = self.words
        if label in words.classes and text != words.descriptions.get(label, ""):
            given = words.descriptions | {label: text}
            self._edit(
                lambda edits: edits.set_field(label, "description", text or None),
                descriptions={name: text for name, text in given.items() if text},
            )

    def add_keywords(self, keywords: Iterable[Keyword]) -> None:
        present, classes = set(self.words.keywords), self.words.classes
        for run in _by_list(k for k in keywords if k.label in classes and k not in present):
            self._edit(methodcaller("add_keywords", run), keywords=(*self.words.keywords, *run))

    def remove_keywords(self, keywords: Iterable[Keyword]) -> None:
        """Also those that an editor has since given a strength or the like."""
        identity = attrgetter("word", "label", "negative")
        unwanted = set(map(identity, keywords))
        for run in _by_list(k for k in self.words.keywords if identity(k) in unwanted):
            gone = set(run)
            kept = tuple(keyword for keyword in self.words.keywords if keyword not in gone)
            self._edit(methodcaller("remove_keywords", run), keywords=kept)

    def content(self) -> bytes | None:
        """The file's next content, once it is seen to mean `words`. None if nothing was edited."""
        if self._text is None:
            return None
        old = decode(self._original)
        # Without the mark, a spreadsheet would take UTF-8 for the file's former encoding.
        mark = "" if old.encode() == self._original and not old.startswith("\ufeff") else "\ufeff"
        content = (mark + self._text.replace("\n", "\r\n" if "\r\n" in old else "\n")).encode()
        if self._meaning_of(content) != _meaning(self.words):
            raise self._misfit()
        return content

    def _edit(self, edit: Callable[[Edits], str], **wanted: Any) -> None:
        text = self._text
        if text is None:
            text = decode(self._original).removeprefix("\ufeff").replace("\r\n", "\n")
        try:
            self._text = edit(self._edits(text + "\n" * bool(text and not text.endswith("\n"))))
        except (GeflError, IndexError) as error:  # the layout is not one that edits know
            raise self._misfit() from error
        self.words = replace(self.words, **wanted)

    def _edits(self, text: str) -> Edits:
        suffix, is_new = self._path.suffix.lower(), not self.words.classes
        if is_new and (header := _HEADERS.get(suffix)):
            return LineEdits(text if header in text else f"{text}{header}\n", is_table=True)
        if is_new or (kind := text_format(suffix, text)) == "yaml":
            return YamlEdits(text)
        return LineEdits(text, is_table=kind == "table")

    def _meaning_of(self, content: bytes) -> object:
        """As `gefl train` would read it; None if it could not."""
        with TemporaryDirectory() as folder:
            (path := Path(folder, self._path.name)).write_bytes(content)
            try:
                return _meaning(WordsFile(path).read())
            except GeflError:
                return None

    def _misfit(self) -> GeflError:
        return GeflError(
            f"{self._path}: that change does not fit the file's format or layout, so nothing was "
            "saved. Make it in an editor, or keep your words in a YAML file; the page will follow."
        )


def _by_list(keywords: Iterable[Keyword]) -> list[list[Keyword]]:
    """Each edit parses the whole file, so the keywords of one list are edited together."""
    return [list(run) for _, run in groupby(keywords, attrgetter("label", "negative"))]


def _meaning(words: Words) -> object:
    return set(words.classes), set(words.keywords), words.shares, words.descriptions


def _is_blank(content: bytes) -> bool:
    lines = map(str.strip, content.decode("utf-8-sig", errors="replace").splitlines())
    return all(line in ("", "{}", *_HEADERS.values()) or line.startswith("#") for line in lines)
