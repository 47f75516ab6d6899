"""All that is known before training, in terms of one matrix's rows and columns."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from gefl.supervision.associations import Associations
from gefl.supervision.words import Words
from gefl.support.arrays import Array
from gefl.support.errors import GeflError, did_you_mean
from gefl.text.vocabulary import Vocabulary

REST = "other"
"""The class that a single class is set against."""
SEPARATOR = "|"
"""What joins the classes of a document that has several."""


@dataclass(frozen=True)
class Knowledge:
    """Words are in the order of their columns, and classes in that of their names."""

    classes: tuple[str, ...]
    associations: Associations
    """Every keyword that occurs. One that only speaks against a class has no class here."""
    against: Array
    """(words, classes) true where the word speaks against the class."""
    strengths: Array
    """(words,)"""
    stated: Array
    """(words, classes) the probabilities that the user gave; NaN elsewhere."""
    bounds: Array
    """(words, classes, 2) the least and most probability, where a range is given; NaN elsewhere."""
    descriptions: tuple[str, ...]
    """Of each class; empty where there is none."""
    spellings: tuple[Mapping[str, int | None], ...]
    """Each class's keywords as typed, with their columns. One that occurs nowhere has None."""
    catch_all: int | None
    shares: Array
    """(classes,) NaN where unknown."""
    labelled_rows: Array
    labels: Array
    """(labelled rows, classes) true where the document has the class."""
    multi_label: bool = False
    """A document has any number of the classes, where otherwise it has one."""

    def with_labels(self, labels: Mapping[int, str], origin: str) -> "Knowledge":
        """The same, with these labels by row. `origin` names the words file in an error."""
        named = {c for label in set(labels.values()) for c in classes_in(label, self.multi_label)}
        if strangers := sorted(named - set(self.classes)):
            raise GeflError(
                f"The label '{strangers[0]}' is not a class of {origin}. Add it there or "
                f"correct it. {did_you_mean(strangers[0], self.classes)}"
            )
        named_by = indicators(list(labels.values()), self.classes, self.multi_label)
        return replace(self, labelled_rows=np.array(list(labels), np.intp), labels=named_by)

    def against_the_rest(self, number: int) -> "Knowledge":
        """One class as a task of its own, in which the second class is every other document."""
        own = self.associations.classes[:, number]
        words = own | self.against[:, number] | ~np.isnan(self.stated[:, number])
        words |= ~np.isnan(self.bounds[:, number, 0])

        def paired(values: Array, rest: float) -> Array:
            column = values[words][:, number : number + 1]
            return np.concatenate([column, np.full_like(column, rest)], axis=1)

        return Knowledge(
            (self.classes[number], REST),
            Associations(self.associations.columns[words], paired(self.associations.classes, 0)),
            paired(self.against, 0),
            self.strengths[words],
            paired(self.stated, np.nan),
            paired(self.bounds, np.nan),
            (self.descriptions[number], ""),
            (self.spellings[number], {}),
            1,
            np.array([self.shares[number], 1 - self.shares[number]]),
            self.labelled_rows,
            np.column_stack([self.labels[:, number], ~self.labels[:, number]]),
        )


def catch_all_of(words: Words) -> str | None:
    """The one class with no words or description; of several such, the one named 'other'."""
    if added := set(classes_of(words)).difference(words.classes):
        return added.pop()
    blank = [name for name in words.wordless_classes if name not in words.descriptions]
    if len(blank) > 1:
        blank = [name for name in blank if name.casefold() == REST]
    return blank[0] if len(blank) == 1 else None


def gather_knowledge(
    words: Words, vocabulary: Vocabulary, labels: Mapping[int, str], multi_label: bool = False
) -> Knowledge:
    """Compile the words for one vocabulary. Keywords that are not in it are left out.

    Args:
        words: The classes, and what the user says about them.
        vocabulary: The columns of the documents' counts.
        labels: The labels of some documents, by row.
        multi_label: A label may join several classes with |, or be blank for none.
    """
    classes = classes_of(words, multi_label)
    position = {name: number for number, name in enumerate(classes)}
    if multi_label and (joined := [name for name in classes if SEPARATOR in name]):
        raise GeflError(
            f"{words.origin}: the class '{joined[0]}' holds {SEPARATOR}, which joins labels. "
            "Rename it."
        )
    column_of = {
        keyword: vocabulary.columns[term]
        for keyword, term in words.terms.items()
        if term in vocabulary.columns
    }
    columns = np.array(sorted(set(column_of.values())), dtype=np.intp)
    row_of = dict(zip(column_of, np.searchsorted(columns, list(column_of.values())), strict=True))
    listed, against = np.zeros((2, len(columns), len(classes)), dtype=bool)
    stated, strengths = np.full(listed.shape, np.nan), np.zeros(len(columns))
    bounds = np.full((*listed.shape, 2), np.nan)
    # Sorted, so that of two statements about one term the same one wins in any order.
    for keyword in sorted(words.keywords, key=lambda k: (k.probability or 0, k.bounds or ())):
        if (row := row_of.get(keyword)) is None:
            continue
        cell = row, position[keyword.label]
        (against if keyword.negative else listed)[cell] = True
        if listed[cell] and against[cell]:
            raise GeflError(
                f"{words.origin}: '{keyword.word}' is both for and against '{keyword.label}'. "
                "Remove one."
            )
        strengths[row] = max(strengths[row], keyword.strength)
        if keyword.probability is not None:
            stated[cell] = keyword.probability
        if keyword.bounds:
            bounds[cell] = keyword.bounds
    spellings: dict[str, dict[str, int | None]] = {name: {} for name in classes}
    for keyword in sorted(words.keywords, key=lambda k: (k.word, k.exact)):
        if not keyword.negative and (keyword.probability is None or keyword.probability > 0.5):
            spellings[keyword.label][keyword.word] = column_of.get(keyword)
    even = 1 / max(2, len(classes))
    knowledge = Knowledge(
        classes,
        Associations(columns, listed & ~(stated <= even) & ~(bounds[..., 0] < even)),
        against,
        strengths,
        stated,
        bounds,
        tuple(words.descriptions.get(name, "") for name in classes),
        tuple(spellings.values()),
        position.get(catch_all_of(words) or ""),
        np.array([words.shares.get(name, np.nan) for name in classes]),
        np.zeros(0, np.intp),
        np.zeros((0, len(classes)), bool),
        multi_label,
    )
    return knowledge.with_labels(dict(sorted(labels.items())), words.origin)


def classes_of(words: Words, multi_label: bool = False) -> tuple[str, ...]:
    """A model's classes, sorted. With one label for a document, a single class gets a rival."""
    if len(words.classes) > 1 or multi_label:
        return tuple(sorted(words.classes))
    (only,) = words.classes
    return tuple(sorted([only, f"not {REST}" if only == REST else REST]))


def name_in_words(name: str) -> str:
    """'late flight' for `late_flight` or `LateFlight`; '' for a mere code, such as `2` or `B`."""
    words = re.sub(r"[_.\-\s]+|(?<=[a-z])(?=[A-Z][a-z])", " ", name).strip().lower()
    return words if len(re.findall(r"[^\W\d]", words)) > words.isascii() else ""


def classes_in(label: str, multi_label: bool = True) -> list[str]:
    """The classes that a label names: none if it is blank."""
    names = map(str.strip, label.split(SEPARATOR)) if multi_label else [label]
    return [name for name in names if name]


def indicators(labels: Sequence[str], classes: Sequence[str], multi_label: bool = True) -> Array:
    """(labels, classes) whether each label names each class."""
    column = {name: number for number, name in enumerate(classes)}
    named = np.zeros((len(labels), len(classes)), bool)
    for row, label in enumerate(labels):
        named[row, [column[name] for name in classes_in(label, multi_label)]] = True
    return named


def joined_labels(named: Array, classes: Sequence[str]) -> list[str]:
    """The label of each row of (documents, classes) indicators: its classes joined by |."""
    return [SEPARATOR.join(compress(classes, row)) for row in named.tolist()]
