"""The words that a model has learned for each class, and why a document got its label."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from gefl.model.text_model import NO_LABEL, TextModel
from gefl.support.arrays import Array
from gefl.text.tokens import overlaps

_SPARE = 6
"""How many terms are ranked for each one shown, since some are left out."""


class Evidence(NamedTuple):
    term: str
    weight: float
    """In log odds."""
    is_keyword: bool


class Explanation(NamedTuple):
    """The log odds of `label` over `runner_up` are `bias` plus the weights of all the words."""

    label: str
    confidence: float
    runner_up: str
    bias: float
    supporting: list[Evidence]
    opposing: list[Evidence]


def learned_words(model: TextModel, top: int = 10) -> dict[str, list[Evidence]]:
    """The words that do most for each class against the average class.

    Under tf-idf a rare word can weigh as much as a common one, so weights are discounted by the
    fourth root of the word's share of the documents; otherwise names and misspellings would lead.
    """
    weights, idf = model.scorer.linear.weights, model.scorer.weighting.idf
    mean, columns = weights.mean(axis=1), np.arange(len(weights))
    scale = 1 if idf is None else np.exp(-idf / 4)
    keywords = set(model.words.terms.values())
    learned = {}
    for number, name in enumerate(model.classes):
        lead = (weights[:, number] - mean) * scale
        found = _evidence(model, columns, lead, _SPARE * top, keywords)
        learned[name] = list(islice(_without_pieces(found, keywords), top))
    return learned


def explain(model: TextModel, texts: Sequence[str], top: int = 5) -> Iterator[Explanation]:
    counts = model.vocabulary.count(texts)
    predictions, features = model.predict_counts(counts), model.scorer.weighting.apply(counts)
    linear, keywords = model.scorer.linear, set(model.words.terms.values())
    ranked = np.argsort(-linear.logits(features), axis=1, kind="stable")[:, :2]
    for row, confidence in enumerate(predictions.confidence.tolist()):
        if not confidence:
            yield Explanation(NO_LABEL, 0, NO_LABEL, 0, [], [])
            continue
        best, second = ranked[row]
        cells = slice(*features.indptr[row : row + 2])
        columns = features.indices[cells]
        margins = linear.weights[columns, best] - linear.weights[columns, second]
        pulls = features.data[cells] * margins
        opposing = _evidence(model, columns, -pulls, top, keywords)
        yield Explanation(
            model.classes[best],
            confidence,
            model.classes[second],
            float(linear.intercept[best] - linear.intercept[second]),
            _evidence(model, columns, pulls, top, keywords),
            [evidence._replace(weight=-evidence.weight) for evidence in opposing],
        )


def _without_pieces(ranked: list[Evidence], keywords: set[str]) -> Iterator[Evidence]:
    """Leave out n-grams that are pieces of a keyword, or of a better term."""
    shown = [keyword for keyword in keywords if not keyword.isascii()]
    for evidence in ranked:
        if evidence.is_keyword or not any(overlaps(evidence.term, term) for term in shown):
            shown.append(evidence.term)
            yield evidence


def _evidence(
    model: TextModel, columns: Array, weights: Array, top: int, keywords: set[str]
) -> list[Evidence]:
    """The highest of the positive weights."""
    lowest = np.partition(weights, -top)[-top] if top < len(weights) else -np.inf
    contenders = np.flatnonzero(weights >= lowest)  # sorting a whole vocabulary is slow
    order = contenders[np.argsort(-weights[contenders], kind="stable")[:top]]
    terms = [model.vocabulary.terms[column] for column in columns[order]]
    return [
        Evidence(term, weight, term in keywords)
        for term, weight in zip(terms, weights[order].tolist(), strict=True)
        if weight > 0
    ]
