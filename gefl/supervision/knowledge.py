"""All that is known before training, in terms of one matrix's rows and columns."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from gefl.supervision.associations import Associations
from gefl.supervision.words import Words
from gefl.support.arrays import Array
from gefl.support.errors import GeflError, did_you_mean
from gefl.text.vocabulary import Vocabulary

REST = "other"
"""The class that a single class is set against."""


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
    catch_all: int | None
    shares: Array
    """(classes,) NaN where unknown."""
    labelled_rows: Array
    labels: Array
    """The class of each labelled row."""


def keyword_terms(words: Words) -> dict[str, str]:
    """The term that each spelling stands for."""
    return {keyword.word: term for keyword, term in words.terms.items()}


def catch_all_of(words: Words, labelled: Collection[str] = ()) -> str | None:
    """The one class with no words or description.

    Of several such, it is the one that is not `labelled` either, or else the one named 'other'.
    """
    if added := set(classes_of(words)).difference(words.classes):
        return added.pop()
    blank = [name for name in words.wordless_classes if name not in words.descriptions]
    if len(blank) > 1:
        blank = [name for name in blank if name not in labelled]
    if len(blank) > 1:
        blank = [name for name in blank if name.casefold() == REST]
    return blank[0] if len(blank) == 1 else None


def gather_knowledge(words: Words, vocabulary: Vocabulary, labels: Mapping[int, str]) -> Knowledge:
    """Keywords that are not in `vocabulary` are left out. `labels` maps rows to classes."""
    classes = classes_of(words)
    position = {name: number for number, name in enumerate(classes)}
    if strangers := sorted(set(labels.values()) - set(classes)):
        raise GeflError(
            f"The label '{strangers[0]}' is not a class of {words.origin}. Add it there or "
            f"correct it. {did_you_mean(strangers[0], classes)}"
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
    rows, even = sorted(labels), 1 / len(classes)
    return Knowledge(
        classes,
        Associations(columns, listed & ~(stated <= even) & ~(bounds[..., 0] < even)),
        against,
        strengths,
        stated,
        bounds,
        tuple(words.descriptions.get(name, "") for name in classes),
        position.get(catch_all_of(words, set(labels.values())) or ""),
        np.array([words.shares.get(name, np.nan) for name in classes]),
        np.array(rows, dtype=np.intp),
        np.array([position[labels[row]] for row in rows], dtype=np.intp),
    )


def classes_of(words: Words) -> tuple[str, ...]:
    if len(words.classes) > 1:
        return tuple(sorted(words.classes))
    (only,) = words.classes
    return tuple(sorted([only, f"not {REST}" if only == REST else REST]))
