"""What can be done on the page. Each action works out its changes from what is saved."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from gefl.annotate.editing.changes import (
    Change,
    ClassAdded,
    ClassRenamed,
    DocumentLabelled,
    DocumentSkipped,
    Entry,
    LabelRemoved,
    Repeated,
    Source,
    WordAdded,
    WordRemoved,
    WordSkipped,
)
from gefl.annotate.editing.class_changes import describing, merging, removing
from gefl.annotate.editing.draft import Draft
from gefl.annotate.editing.history import History
from gefl.supervision.words import Keyword, Words
from gefl.supervision.words.words import split_list
from gefl.support.errors import GeflError

_MAX_NAME = 200
_MAX_DESCRIPTION = 2_000


@dataclass(frozen=True, eq=False)
class Saved:
    """What the words file and the answers file hold at one moment."""

    words: Words
    history: History
    lost: Sequence[Change]
    """The changes that would put back what the page saved and the words file no longer holds."""
    undone: Sequence[Entry]
    """The entries that can be redone. The next one to redo comes last."""

    def draft_with(self, *classes: str) -> Draft:
        """A draft of the words, which must have these classes."""
        for name in classes:
            if name not in self.words.classes:
                raise GeflError(f"{self.words.origin} has no class '{name}'. Add it first.")
        return Draft(self.words)


class AddClasses(BaseModel):
    """Add the classes in `text`: one name, or several with commas between them."""

    kind: Literal["class"] = "class"
    text: str

    def changes(self, saved: Saved) -> Iterator[Change]:
        for name in typed_names(self.text):
            yield Repeated(ClassAdded(name)) if name in saved.words.classes else ClassAdded(name)


class AddTopic(BaseModel):
    """Add a class together with its first keywords."""

    kind: Literal["topic"] = "topic"
    name: str
    words: list[str]

    def changes(self, saved: Saved) -> Iterator[Change]:
        if (name := typed_name(self.name)) in saved.words.classes:
            raise GeflError(f"There is already a class '{name}'. Rename that one first.")
        yield ClassAdded(name)
        yield from (WordAdded(Keyword(word, name)) for word in _distinct_names(self.words))


class EditClass(BaseModel):
    """Describe or rename a class. Giving it the name of another class merges the two.

    A field that the user did not touch is None, so that a change from another tab survives.
    """

    kind: Literal["edited class"] = "edited class"
    label: str
    name: str | None = None
    description: str | None = None

    def changes(self, saved: Saved) -> Iterator[Change]:
        draft = saved.draft_with(self.label)
        name = self.label if self.name is None else typed_name(self.name)
        description = draft.description_of(self.label)
        if self.description is not None:
            description = _one_line(self.description, _MAX_DESCRIPTION)
        if name != self.label and name in draft.classes:
            _check_mergeable(saved.words, self.label, name)
            yield from merging(draft, self.label, name, description)
            return
        yield from describing(draft, self.label, description)
        if name != self.label:
            yield ClassRenamed(self.label, name)


class RemoveClass(BaseModel):
    """Remove a class with its words and labels."""

    kind: Literal["removed class"] = "removed class"
    label: str

    def changes(self, saved: Saved) -> Iterator[Change]:
        yield from removing(saved.draft_with(self.label), self.label)


class LabelWords(BaseModel):
    """Make words keywords of the class `label`, or skip them if that is None."""

    kind: Literal["word"] = "word"
    words: list[str]
    label: str | None

    def changes(self, saved: Saved) -> Iterator[Change]:
        if self.label is None:
            yield from map(WordSkipped, self.words)
            return
        listed = {k.word: k for k in saved.draft_with(self.label).keywords_of(self.label)}
        for word in _distinct_names(self.words):
            if word in listed and listed[word].negative:
                raise GeflError(
                    f"{saved.words.origin} lists '{word}' against '{self.label}'. "
                    "Remove it there first."
                )
            added = WordAdded(Keyword(word, self.label))
            yield Repeated(added) if word in listed else added


class RemoveWord(BaseModel):
    """Take a keyword from a class."""

    kind: Literal["removed word"] = "removed word"
    word: str
    label: str

    def changes(self, saved: Saved) -> Iterator[Change]:
        keywords = saved.draft_with(self.label).keywords_of(self.label)
        yield from (WordRemoved(keyword) for keyword in keywords if keyword.word == self.word)


class LabelDocument(BaseModel):
    """Give a document `labels`, which may be empty, or skip it if they are None.

    Correcting an answer does not change its source, so an audited document stays out of training.
    """

    kind: Literal["document"] = "document"
    key: str
    labels: list[str] | None
    source: Source = "picked"

    def changes(self, saved: Saved) -> Iterator[Change]:
        if self.labels is None:
            yield DocumentSkipped(self.key, in_audit=self.source == "audit")
            return
        saved.draft_with(*self.labels)
        earlier = saved.history.answers.get(self.key)
        source = earlier.source if earlier and self.source != "audit" else self.source
        yield DocumentLabelled(self.key, tuple(dict.fromkeys(self.labels)), source)


class RemoveLabel(BaseModel):
    """Make a document unlabelled again."""

    kind: Literal["removed label"] = "removed label"
    key: str

    def changes(self, saved: Saved) -> Iterator[Change]:
        if self.key in saved.history.answers:
            yield LabelRemoved(self.key)


class PutBack(BaseModel):
    """Make again the changes that the words file has lost."""

    kind: Literal["put back"] = "put back"

    def changes(self, saved: Saved) -> Iterator[Change]:
        yield from saved.lost


Action = Annotated[
    AddClasses
    | AddTopic
    | EditClass
    | RemoveClass
    | LabelWords
    | RemoveWord
    | LabelDocument
    | RemoveLabel
    | PutBack,
    Field(discriminator="kind"),
]


def typed_names(text: str) -> list[str]:
    """Split words or class names at their commas. Quotes keep a comma inside a name."""
    parts = text.split('"') if text.count('"') % 2 == 0 else [text]
    names = [n for at, part in enumerate(parts) for n in ([part] if at % 2 else split_list(part))]
    return _distinct_names(names or [""])


def typed_name(text: str) -> str:
    """Put a word, phrase or class name on one line, and refuse one that cannot be saved."""
    if not (name := _one_line(text, _MAX_NAME)):
        raise GeflError("A word or class name cannot be empty.")
    return name


def _distinct_names(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(map(typed_name, texts)))


def _one_line(text: str, limit: int) -> str:
    line = " ".join(text.split())
    if len(line) > limit:
        raise GeflError(f"'{line[:40]}…' is over {limit:,} characters. Shorten it.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in line):
        raise GeflError(f"{line!r} holds a control character. Type it again.")
    return line


def _check_mergeable(words: Words, one: str, other: str) -> None:
    keywords = (keyword for keyword in words.keywords if keyword.label in (one, other))
    if {one, other} & words.shares.keys() or any(
        keyword.negative or keyword.bounds or keyword.probability is not None
        for keyword in keywords
    ):
        raise GeflError(
            f"A share, a probability or a negative word of '{one}' or '{other}' would not hold "
            f"for the two together. Merge them in {words.origin}, and the labels will follow."
        )
