"""The contents of a words file while they are being changed."""

from collections.abc import Callable
from dataclasses import replace
from operator import methodcaller
from typing import Any

from gefl.supervision.words import Keyword, Words


class Draft:
    """Classes and keywords that can be changed, with the edits that their file will need.

    A method does nothing if the draft is already as asked, or if the class does not exist.

    Args:
        words: What the file holds now.

    Attributes:
        edits: In order, each takes a format's editor, such as `YamlEdits`, and returns new text.
    """

    def __init__(self, words: Words) -> None:
        self._original = words
        self.classes = list(words.classes)
        self.keywords = dict.fromkeys(words.keywords)
        self.shares, self.descriptions = dict(words.shares), dict(words.descriptions)
        self.edits: list[Callable[[Any], str]] = []
        self._batch: list[Keyword] = []
        self._batch_key: object = None

    @property
    def words(self) -> Words:
        """What the file should hold after the edits."""
        return replace(
            self._original,
            classes=tuple(self.classes),
            keywords=tuple(self.keywords),
            shares=dict(self.shares),
            descriptions=dict(self.descriptions),
        )

    def keywords_of(self, label: str) -> list[Keyword]:
        return [keyword for keyword in self.keywords if keyword.label == label]

    def listed_as(self, keyword: Keyword) -> list[Keyword]:
        """The keyword as the draft has it, which may be with another strength or the like."""
        if keyword in self.keywords:
            return [keyword]
        return [
            other
            for other in self.keywords
            if other.word == keyword.word
            and (other.label, other.negative) == (keyword.label, keyword.negative)
        ]

    def description_of(self, label: str) -> str:
        """On one line, and empty if the class has none."""
        return " ".join(self.descriptions.get(label, "").split())

    def add_class(
        self, label: str, position: int | None = None, share: float | None = None
    ) -> None:
        if label in self.classes:
            return
        previous = self.classes[:position]
        self.classes.insert(len(previous), label)
        self._edit("add_class", label, previous)
        if share is not None:
            self.shares[label] = share
            self._edit("set_field", label, "share", share)

    def remove_class(self, label: str) -> None:
        """A class that still has words or a description stays, since an editor gave it those."""
        if label in self.classes and not (label in self.descriptions or self.keywords_of(label)):
            self.classes.remove(label)
            self.shares.pop(label, None)
            self._edit("remove_class", label)

    def rename_class(self, old: str, new: str) -> None:
        if old not in self.classes or new in self.classes:
            return
        name = {label: label for label in self.classes} | {old: new}
        self.classes = list(name.values())
        self.keywords = dict.fromkeys(k._replace(label=name[k.label]) for k in self.keywords)
        self.shares = {name[label]: share for label, share in self.shares.items()}
        self.descriptions = {name[label]: text for label, text in self.descriptions.items()}
        self._edit("rename_class", old, new)

    def describe(self, label: str, text: str) -> None:
        """An empty text removes the description."""
        if label in self.classes and text != self.descriptions.get(label, ""):
            self.descriptions[label] = text
            if not text:
                del self.descriptions[label]
            self._edit("set_field", label, "description", text or None)

    def add_keyword(self, keyword: Keyword) -> None:
        if keyword.label in self.classes and keyword not in self.keywords:
            self.keywords[keyword] = None
            self._edit_in_batch("add_keywords", keyword)

    def remove_keyword(self, keyword: Keyword) -> None:
        for listed in self.listed_as(keyword):
            del self.keywords[listed]
            self._edit_in_batch("remove_keywords", listed)

    def _edit(self, method: str, *arguments: object) -> None:
        self.edits.append(methodcaller(method, *arguments))
        self._batch_key = None

    def _edit_in_batch(self, method: str, keyword: Keyword) -> None:
        """Each edit parses the whole file, so successive keywords of one list share an edit."""
        if (key := (method, keyword.label, keyword.negative)) != self._batch_key:
            self._batch = []
            self._edit(method, self._batch)
            self._batch_key = key
        self._batch.append(keyword)
