"""What can be done on the page. Each action works out its changes from what is saved."""

import unicodedata
from collections.abc import Iterable, Iterator
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, Field

from gefl.annotate.editing.history import NO_CLASS, Change, History
from gefl.supervision.words import Keyword, Words
from gefl.supervision.words.words import split_list
from gefl.support.errors import GeflError

_MAX_NAME = 200
_MAX_DESCRIPTION = 2_000


class Saved(NamedTuple):
    words: Words
    history: History

    @property
    def lost(self) -> list[Change]:
        """What was added on the page and has left the words file, as an outdated editor does."""
        words = self.words
        spellings = {keyword.word for keyword in words.keywords}
        lost = [
            change
            for change in self.history.additions.values()
            if (change.kind == "class" and change.item not in words.classes)
            or (change.kind == "word" and change.item not in spellings)
            or (
                change.kind == "description"
                and change.item
                and change.label not in words.descriptions
            )
        ]
        return sorted(lost, key=lambda change: change.kind != "class")

    def keywords_of(self, label: str) -> list[Keyword]:
        self.require_classes([label])
        return [keyword for keyword in self.words.keywords if keyword.label == label]

    def require_classes(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self.words.classes:
                raise GeflError(f"{self.words.origin} has no class '{name}'. Add it first.")


class AddClasses(BaseModel):
    kind: Literal["class"] = "class"
    text: str
    """As typed: one name, or several with commas between."""

    def changes(self, saved: Saved) -> Iterator[Change]:
        for name in typed_names(self.text):
            is_known = name in saved.words.classes
            yield Change(kind="class", item=name, effect="repeat" if is_known else None)


class EditClass(BaseModel):
    """The name of another class merges the two."""

    kind: Literal["edited class"] = "edited class"
    label: str
    name: str
    description: str = ""

    def changes(self, saved: Saved) -> Iterator[Change]:
        saved.require_classes([self.label])
        name, description = typed_name(self.name), _one_line(self.description, _MAX_DESCRIPTION)
        if name != self.label and name in saved.words.classes:
            yield from self._merged_into(name, description, saved)
            return
        yield from _described(saved, self.label, description)
        if name != self.label:
            yield Change(kind="renamed class", item=self.label, label=name)

    def _merged_into(self, name: str, description: str, saved: Saved) -> Iterator[Change]:
        words, moved, present = saved.words, saved.keywords_of(self.label), saved.keywords_of(name)
        if {self.label, name} & words.shares.keys() or any(
            k.negative or k.bounds or k.probability is not None for k in moved + present
        ):
            raise GeflError(
                f"A share, a probability or a negative word of '{self.label}' or '{name}' would "
                f"not hold for the two together. Merge them in {words.origin}; labels will follow."
            )
        yield from _emptied(saved, self.label)
        for keyword in moved:
            if all(keyword.word != other.word for other in present):
                yield Change.of_keyword("word", keyword._replace(label=name))
        both = filter(None, [words.descriptions.get(name), description])
        yield from _described(saved, name, "; ".join(both))
        place = {"position": words.classes.index(self.label)}
        yield Change(kind="merged class", item=self.label, label=name, details=place)


class RemoveClass(BaseModel):
    kind: Literal["removed class"] = "removed class"
    label: str

    def changes(self, saved: Saved) -> Iterator[Change]:
        yield from _emptied(saved, self.label)
        position, share = saved.words.classes.index(self.label), saved.words.shares.get(self.label)
        details = {"position": position, "share": share}
        yield Change(kind="removed class", item=self.label, details=details)


class LabelWords(BaseModel):
    kind: Literal["word"] = "word"
    words: list[str]
    label: str | None
    """None skips them."""

    def changes(self, saved: Saved) -> Iterator[Change]:
        listed = {k.word: k for k in saved.keywords_of(self.label)} if self.label else {}
        for word in dict.fromkeys(map(typed_name, self.words)):
            if word in listed and listed[word].negative:
                raise GeflError(f"{saved.words.origin} lists '{word}' against '{self.label}'.")
            effect: Literal["repeat"] | None = "repeat" if word in listed else None
            yield Change(kind="word", item=word, label=self.label, effect=effect)


class RemoveWord(BaseModel):
    kind: Literal["removed word"] = "removed word"
    word: str
    label: str

    def changes(self, saved: Saved) -> Iterator[Change]:
        for keyword in saved.keywords_of(self.label):
            if keyword.word == self.word:
                yield Change.of_keyword("removed word", keyword)


class LabelDocument(BaseModel):
    """Replaces any earlier labels. A document that is in the audit stays there, out of training."""

    kind: Literal["document", "audit"] = "document"
    key: str
    labels: list[str] | None
    """None skips it; an empty list says that no class applies."""

    def changes(self, saved: Saved) -> Iterator[Change]:
        if self.labels is None:
            yield Change(kind=self.kind, item=self.key)
            return
        saved.require_classes(self.labels)
        kind = "audit" if self.key in saved.history.audit else self.kind
        for label in dict.fromkeys(self.labels or [NO_CLASS]):
            yield Change(kind=kind, item=self.key, label=label)


class RemoveLabel(BaseModel):
    kind: Literal["removed label"] = "removed label"
    key: str

    def changes(self, saved: Saved) -> Iterator[Change]:
        if self.key in saved.history.labels:
            yield Change(kind="removed label", item=self.key)


class SettleLost(BaseModel):
    """Put back what has left the words file, or accept that it is gone."""

    kind: Literal["lost"] = "lost"
    put_back: bool

    def changes(self, saved: Saved) -> Iterator[Change]:
        classes = {*saved.words.classes}
        for change in saved.lost:
            if not self.put_back:
                gone = {"kind": f"removed {change.kind}"}
                update = {"item": ""} if change.kind == "description" else gone
                yield change.model_copy(update=update | {"effect": "noticed"})
                continue
            if (name := change.label or change.item) not in classes:
                classes.add(name)
                yield Change(kind="class", item=name)
            if change.kind != "class":
                yield change


Action = Annotated[
    AddClasses
    | EditClass
    | RemoveClass
    | LabelWords
    | RemoveWord
    | LabelDocument
    | RemoveLabel
    | SettleLost,
    Field(discriminator="kind"),
]


def typed_names(text: str) -> list[str]:
    """Words or class names with commas between them. Quotes keep a comma inside one."""
    parts = text.split('"') if text.count('"') % 2 == 0 else [text]
    names = [n for at, part in enumerate(parts) for n in ([part] if at % 2 else split_list(part))]
    return list(dict.fromkeys(map(typed_name, names or [""])))


def typed_name(text: str) -> str:
    """A word, phrase or class name on one line."""
    if not (name := _one_line(text, _MAX_NAME)):
        raise GeflError("A word or class name cannot be empty.")
    return name


def _one_line(text: str, limit: int) -> str:
    line = " ".join(text.split())
    if len(line) > limit:
        raise GeflError(f"'{line[:40]}…' is over {limit:,} characters. Shorten it.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in line):
        raise GeflError(f"{line!r} holds a control character. Type it again.")
    return line


def _described(saved: Saved, label: str, text: str) -> Iterator[Change]:
    former = saved.words.descriptions.get(label, "")
    if text != " ".join(former.split()):
        yield Change(kind="description", item=text, label=label, details={"former": former})


def _emptied(saved: Saved, label: str) -> Iterator[Change]:
    yield from (Change.of_keyword("removed word", k) for k in saved.keywords_of(label))
    yield from _described(saved, label, "")
