"""Labelled documents, and the choice of classes among their labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from gefl.support.cache import digest
from gefl.support.errors import GeflError, did_you_mean


class LabelledText(NamedTuple):
    """A document with its true label."""

    text: str
    label: str
    in_test_set: bool = False
    """By the publisher's own split, where there is one."""


ClassChoice = Sequence[str] | Mapping[str, Sequence[str]]
"""Labels to keep, or classes with the labels that each gathers.

A name also stands for every label that has it between dots: 'rec.sport' covers 'rec.sport.hockey'.
"""


@dataclass(frozen=True)
class Corpus:
    """Labelled documents. Messages call them by `name`."""

    name: str
    documents: list[LabelledText]

    @property
    def texts(self) -> list[str]:
        return [document.text for document in self.documents]

    @property
    def labels(self) -> list[str]:
        return [document.label for document in self.documents]

    @property
    def classes(self) -> list[str]:
        """Sorted. A document with several has them joined by '|' in its label."""
        return sorted({name for label in set(self.labels) for name in label.split("|")})

    @property
    def digest(self) -> str:
        """A hash of the texts and labels. An archive and its unpacked folder have the same."""
        return digest(*("\0".join(map(str, document)).encode() for document in self.documents))

    def with_classes(self, choice: ClassChoice) -> "Corpus":
        """Keep the documents of the chosen classes, labelled with those."""
        groups = choice if isinstance(choice, Mapping) else {name: [name] for name in choice}
        labels = set(self.labels)
        class_of: dict[str, str] = {}
        for name, members in groups.items():
            for member in members:
                for label in self._covered_by(member, labels):
                    if class_of.setdefault(label, name) != name:
                        raise GeflError(
                            f"{self.name}: '{label}' falls under both '{class_of[label]}' and "
                            f"'{name}'. Give each label one class."
                        )
        kept = [d._replace(label=class_of[d.label]) for d in self.documents if d.label in class_of]
        return replace(self, documents=kept)

    def without_duplicates(self) -> "Corpus":
        """Keeps the first of the documents that have the same words."""
        firsts: dict[str, LabelledText] = {}
        for document in self.documents:
            firsts.setdefault(" ".join(document.text.split()), document)
        return replace(self, documents=list(firsts.values()))

    def _covered_by(self, name: str, labels: set[str]) -> list[str]:
        covered = [name] if name in labels else [x for x in labels if f".{name}." in f".{x}."]
        if not covered:
            raise GeflError(f"{self.name} has no class '{name}'. {did_you_mean(name, labels)}")
        return covered
