"""The smallest steps that the page saves. Merging two classes, for example, takes several."""

from dataclasses import dataclass, replace
from typing import Literal, Self

from gefl.annotate.editing.draft import Draft
from gefl.supervision.words import Keyword

Source = Literal["sampled", "picked", "audit"]
"""How a document came to be labelled.

A sampled one was put to the user by gefl, whatever its class. A picked one was found by the user,
by search, by class or as an error. An audit's was drawn at random, and is never trained on.
"""


@dataclass(frozen=True)
class Change:
    """Something that the user did. Unless a subclass says otherwise, the words file stays as is."""

    def apply(self, draft: Draft) -> None:
        """Make the change to the words file."""

    def inverse(self) -> "Change":
        """The change that puts the words file back as it was."""
        return self

    def renamed(self, old: str, new: str) -> Self:
        """The same change, after the class `old` has been renamed to `new`."""
        return self


@dataclass(frozen=True)
class KeywordChange(Change):
    """A keyword was added or removed."""

    keyword: Keyword

    def renamed(self, old: str, new: str) -> Self:
        is_affected = self.keyword.label == old
        return replace(self, keyword=self.keyword._replace(label=new)) if is_affected else self


class WordAdded(KeywordChange):
    """A word became a keyword of a class."""

    def apply(self, draft: Draft) -> None:
        draft.add_keyword(self.keyword)

    def inverse(self) -> Change:
        return WordRemoved(self.keyword)


class WordRemoved(KeywordChange):
    """A keyword was taken from a class."""

    def apply(self, draft: Draft) -> None:
        draft.remove_keyword(self.keyword)

    def inverse(self) -> Change:
        return WordAdded(self.keyword)


@dataclass(frozen=True)
class WordSkipped(Change):
    """A word is not to be suggested again."""

    word: str


@dataclass(frozen=True)
class ClassAdded(Change):
    """A class was added, by default at the end of the file."""

    name: str
    position: int | None = None
    share: float | None = None

    def apply(self, draft: Draft) -> None:
        draft.add_class(self.name, self.position, self.share)

    def inverse(self) -> Change:
        return ClassRemoved(self.name, self.position, self.share)

    def renamed(self, old: str, new: str) -> Self:
        return replace(self, name=new) if self.name == old else self


@dataclass(frozen=True)
class ClassRemoved(Change):
    """An emptied class was removed, and with it the labels that name it."""

    name: str
    position: int | None = None
    share: float | None = None

    def apply(self, draft: Draft) -> None:
        draft.remove_class(self.name)

    def inverse(self) -> Change:
        return ClassAdded(self.name, self.position, self.share)


@dataclass(frozen=True)
class ClassReplaced(Change):
    """The labels of the class `name` went to the class `successor`."""

    name: str
    successor: str

    def renamed(self, old: str, new: str) -> Self:
        return replace(self, successor=new) if self.successor == old else self


class ClassRenamed(ClassReplaced):
    """A class got another name."""

    def apply(self, draft: Draft) -> None:
        draft.rename_class(self.name, self.successor)

    def inverse(self) -> Change:
        return ClassRenamed(self.successor, self.name)


@dataclass(frozen=True)
class ClassMerged(ClassReplaced):
    """A class was removed after its words had moved to another."""

    position: int | None = None

    def apply(self, draft: Draft) -> None:
        draft.remove_class(self.name)

    def inverse(self) -> Change:
        return ClassAdded(self.name, self.position)


@dataclass(frozen=True)
class ClassDescribed(Change):
    """The description of a class changed from `former` to `text`. Either may be empty."""

    name: str
    text: str
    former: str = ""

    def apply(self, draft: Draft) -> None:
        draft.describe(self.name, self.text)

    def inverse(self) -> Change:
        return ClassDescribed(self.name, self.former, self.text)

    def renamed(self, old: str, new: str) -> Self:
        return replace(self, name=new) if self.name == old else self


@dataclass(frozen=True)
class Repeated(Change):
    """The user added a word or class that the file already had, so undoing must leave it there."""

    change: WordAdded | ClassAdded


@dataclass(frozen=True)
class DocumentLabelled(Change):
    """A document was given classes, in place of any that it had. It may be given none."""

    key: str
    classes: tuple[str, ...]
    source: Source

    def renamed(self, old: str, new: str) -> Self:
        names = dict.fromkeys(new if name == old else name for name in self.classes)
        return replace(self, classes=tuple(names)) if old in self.classes else self


@dataclass(frozen=True)
class DocumentSkipped(Change):
    """The user could not tell a document's class."""

    key: str
    in_audit: bool


@dataclass(frozen=True)
class LabelRemoved(Change):
    """A document is unlabelled again."""

    key: str


@dataclass(frozen=True)
class Entry:
    """The changes of one action, which are undone together."""

    id: str
    changes: tuple[Change, ...]
    by_editor: bool = False
    """The changes were found in the words file. The page did not make them, nor undoes them."""
