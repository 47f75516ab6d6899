"""What a training run says about the words: coverage, shares, and words worth a second look."""

from typing import NamedTuple

import numpy as np
import polars as pl

from gefl.model.text_model import Predictions
from gefl.model.training import Training
from gefl.support.arrays import Array
from gefl.text.constraint_weights import constraint_weights

_MIN_DOCUMENTS = 10
_ABOVE_CHANCE = 1.5
_WRONG = 2.0
_COMMON = 0.5


class ClassSummary(NamedTuple):
    name: str
    keywords: int
    """Those that occur."""
    coverage: float
    """The share of the documents that have one of them."""
    share: float
    """The share of the documents that the model gives to the class."""


class Doubt(NamedTuple):
    term: str
    reason: str


def summarise_classes(training: Training, predictions: Predictions) -> list[ClassSummary]:
    associations, classes = training.knowledge.associations, training.model.classes
    coverage = (associations.votes(training.counts) > 0).mean(axis=0)
    given = np.bincount(predictions.best[predictions.known], minlength=len(classes))
    figures = associations.classes.sum(axis=0), coverage, given / len(predictions.known)
    return list(map(ClassSummary, classes, *(figure.tolist() for figure in figures)))


def matched_forms(training: Training) -> dict[str, dict[str, int]]:
    """For each keyword's term, the documents that hold each of its forms, the commonest first."""
    patterns, index = training.model.vocabulary.patterns, training.counted.index
    if not (patterns and index):
        return {}
    tally = (
        index.matches(patterns)
        .filter(is_outdone=False)
        .group_by("pattern", "form")
        .agg(documents=pl.col("document").n_unique())
        .sort("documents", "form", descending=[True, False])
    )
    forms: dict[str, dict[str, int]] = {}
    for number, form, documents in tally.iter_rows():
        forms.setdefault(patterns.names[number], {})[form] = documents
    return forms


def doubtful_words(training: Training) -> list[Doubt]:
    """Words that are everywhere, or whose documents hold another class's keywords, worst first.

    The model cannot be the judge, since it was fitted to agree with every word.
    """
    associations, classes = training.knowledge.associations, training.model.classes
    presence = constraint_weights(training.counts[:, associations.columns], "presence")
    frequencies = presence.sum(axis=0)
    company = _company(training)
    doubts = []
    for word, own in enumerate(associations.classes):
        if not own.any() or frequencies[word] < _MIN_DOCUMENTS:
            continue
        term = training.model.vocabulary.terms[associations.columns[word]]
        rival = int(np.where(own, -1, company[word]).argmax())
        ratio = company[word, rival] / company[word, own].max()
        listed = f"listed under {', '.join(np.array(classes)[own])}"
        if ratio > 1 and company[word, rival] > _ABOVE_CHANCE:
            verdict = "looks wrong" if ratio > _WRONG else "looks ambiguous"
            how = "far more" if ratio > _WRONG else "as much"
            reason = f"{verdict}: {listed}, but found {how} with the words of {classes[rival]}"
            doubts.append((ratio, Doubt(term, reason)))
        elif (share := frequencies[word] / presence.shape[0]) > _COMMON:
            doubts.append(
                (0, Doubt(term, f"looks ambiguous: {listed}, but in {share:.0%} of the documents"))
            )
    return [doubt for _, doubt in sorted(doubts, reverse=True)]


def _company(training: Training) -> Array:
    """(words, classes) how many times more often than by chance a word meets a class's others."""
    associations = training.knowledge.associations
    presence = constraint_weights(training.counts[:, associations.columns], "presence")
    frequencies = presence.sum(axis=0)[:, None]
    itself = frequencies * associations.classes
    votes = associations.votes(training.counts)
    met = presence.T @ votes - itself
    # Long documents hold more of every class's words, so chance goes by all that a word meets.
    others = votes.sum(axis=0) - itself
    by_chance = (
        met.sum(axis=1, keepdims=True) * others / np.maximum(others.sum(axis=1, keepdims=True), 1)
    )
    return (met + _MIN_DOCUMENTS / 2) / (by_chance + _MIN_DOCUMENTS / 2)
