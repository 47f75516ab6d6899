"""The answers file: every change made on the page, from which the labels of documents follow.

Version 1 had no header, and only the kinds `word`, `removed word`, `class` and `document`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, Literal

from pydantic import Field

from gefl.supervision.answers import (
    BaseAnswer,
    FileHeader,
    as_line,
    parse_answers,
    parse_header,
    split_lines,
)
from gefl.supervision.words import Keyword

Labels = dict[str, tuple[str, ...]]
"""The classes of each document, under a digest of its text. Empty where no class applies."""

NO_CLASS = ""
RENAMINGS = ("renamed class", "merged class")


class HistoryHeader(FileHeader, frozen=True):
    format: Literal["gefl-answers-file"] = "gefl-answers-file"
    version: int = 2
    classes: dict[str, list[str]] = Field(default_factory=dict)
    """The keywords of each class at the last change, by which an editor's renamings are known."""


class Change(BaseAnswer, frozen=True):
    """One step of an action. A merge, for one, moves each word and then drops a class."""

    kind: Literal[
        "word",
        "removed word",
        "class",
        "removed class",
        "renamed class",
        "merged class",
        "description",
        "document",
        "removed label",
        "audit",
    ]
    item: str
    """The word, the class (by its old name), the description, or the document's digest."""
    label: str | None = None
    """The class (by its new name). None skips a word or a document."""
    id: str = ""
    """Shared by the steps of one action."""
    details: dict[str, Any] | None = None
    """What else undoing needs: a keyword's strength, a class's place, the former description."""
    effect: Literal["repeat", "noticed"] | None = None
    """Set where the words file was so already: by an earlier answer, or by an editor."""

    @classmethod
    def of_keyword(cls, kind: Literal["word", "removed word"], keyword: Keyword) -> "Change":
        defaults = Keyword._field_defaults
        details = {n: value for n in defaults if (value := getattr(keyword, n)) != defaults[n]}
        return cls(kind=kind, item=keyword.word, label=keyword.label, details=details or None)

    @property
    def keyword(self) -> Keyword:
        # JSON has made lists of the tuples.
        details: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in (self.details or {}).items()
        }
        return Keyword(self.item, str(self.label), **details)

    def inverse(self) -> "Change":
        """The change to the words file that takes this one back."""
        updates: dict[str, dict[str, Any]] = {
            "word": {"kind": "removed word"},
            "removed word": {"kind": "word"},
            "class": {"kind": "removed class"},
            "removed class": {"kind": "class"},
            "merged class": {"kind": "class"},
            "renamed class": {"item": self.label, "label": self.item},
            "description": {"item": (self.details or {}).get("former", "")},
        }
        return self.model_copy(update=updates.get(self.kind))

    def after(self, later: Iterable["Change"]) -> "Change":
        """With its class under the name that the `later` changes have given it."""
        name = "item" if self.kind == "class" else "label"
        current = getattr(self, name)
        for change in later:
            if change.kind in RENAMINGS and change.item == current:
                current = change.label
        return self.model_copy(update={name: current})


@dataclass(eq=False)
class History:
    """The changes in order, and what they add up to, with classes under their present names."""

    header: HistoryHeader = field(default_factory=HistoryHeader)
    changes: Sequence[Change] = ()

    def __post_init__(self) -> None:
        self.labels: Labels = {}
        self.audit: Labels = {}
        self.skipped: dict[str, set[str]] = {"word": set(), "document": set(), "audit": set()}
        self.additions: dict[tuple[str, str, str | None], Change] = {}
        """What the page has put in the words file and not taken out."""
        for _, steps in groupby(self.changes, lambda change: change.id):
            answered: set[str] = set()
            for change in steps:
                self._follow(change, is_further_label=change.item in answered)
                answered.add(change.item)

    @property
    def last_action(self) -> list[Change]:
        own = [change for change in self.changes if change.effect != "noticed"]
        return [change for change in own if change.id == own[-1].id]

    def _follow(self, change: Change, is_further_label: bool) -> None:
        kind, item, label = change.kind, change.item, change.label
        if label is None and kind in self.skipped:
            self.skipped[kind].add(item)
        elif kind in ("document", "audit"):
            labels = self.audit if kind == "audit" else self.labels
            earlier = labels.pop(item, ())  # so that the latest comes last
            labels[item] = earlier * is_further_label + ((label,) if label else ())
        elif kind == "removed label":
            self.labels.pop(item, None)
        elif kind == "removed word":
            self.additions.pop(("word", item, label), None)
            self.skipped["word"].add(item)
        elif kind in RENAMINGS:
            self._rename(item, label)
            renamed = [addition.after([change]) for addition in self.additions.values()]
            self.additions = {_subject(addition): addition for addition in renamed}
        elif kind == "removed class":
            self.additions.pop(("class", item, None), None)
            if not change.effect:  # one that an editor took out may come back
                self._rename(item, None)
        elif change.effect != "repeat":
            self.additions[_subject(change)] = change

    def _rename(self, old: str, new: str | None) -> None:
        """A document that is left with no class is unlabelled again."""
        for labels in (self.labels, self.audit):
            for key in [key for key, names in labels.items() if old in names]:
                names = (new if name == old else name for name in labels[key])
                labels[key] = tuple(dict.fromkeys(filter(None, names)))
                if not labels[key]:
                    del labels[key]

    def to_bytes(self) -> bytes:
        return b"".join(map(as_line, [self.header, *self.changes]))


def parse_history(content: bytes, origin: str) -> History:
    lines = split_lines(content)
    has_header = b'"format":' in lines[0]
    header = (
        parse_header(lines.pop(0), HistoryHeader, origin)
        if has_header
        else HistoryHeader(version=1)
    )
    changes = parse_answers(lines, Change, origin, start=1 + has_header)
    return History(header, [change for _, change in changes])


def _subject(addition: Change) -> tuple[str, str, str | None]:
    """A class has one description, so a new one takes the place of the old."""
    return addition.kind, "" if addition.kind == "description" else addition.item, addition.label
