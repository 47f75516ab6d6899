"""The words that a model has learned for each class, and why a document got its label."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from gefl.model.text_model import NO_LABEL, TextModel
from gefl.support.arrays import Array
from gefl.text import stop_words
from gefl.text.boilerplate import without_boilerplate
from gefl.text.digests import text_digest
from gefl.text.tokens import is_unspaced, overlaps

_SPARE = 6
"""How many terms are ranked for each one shown, since some are left out."""


class Evidence(NamedTuple):
    """What one term adds for or against a class."""

    term: str
    weight: float
    """In log odds."""
    is_keyword: bool


class Explanation(NamedTuple):
    """The log odds of `label` over `runner_up` are `bias`, `meaning` and all the words' weights.

    With several labels, each class is set against its absence, which is NO_LABEL.
    """

    label: str
    confidence: float
    runner_up: str
    bias: float
    supporting: list[Evidence]
    opposing: list[Evidence]
    meaning: float = 0
    """What the encoder's reading of the whole text adds, which no one word accounts for."""
    further: tuple["Explanation", ...] = ()
    """Of the document's other labels, if it has several."""
    given: str | None = None
    """The label that the user gave this text in training. It overrules the model's."""


def learned_words(model: TextModel, top: int = 10) -> dict[str, list[Evidence]]:
    """The words that do most for each class against the average class.

    Under tf-idf a rare word can weigh as much as a common one, so weights are discounted by the
    fourth root of the word's share of the documents; otherwise names and misspellings would lead.
    """
    weights, idf = model.scorer.linear.weights, model.scorer.weighting.idf
    mean, columns = weights.mean(axis=1) * (not model.multi_label), np.arange(len(weights))
    scale = 1 if idf is None else np.exp(-idf / 4) * (idf > 0)
    keywords = set(model.words.terms.values())
    function_words = stop_words.of(model.words.language, *model.languages) - keywords
    is_telling = [term not in function_words for term in model.vocabulary.terms]
    scale = scale * np.array(is_telling)
    learned = {}
    for number, name in enumerate(model.classes):
        lead = (weights[:, number] - mean) * scale
        found = _evidence(model, columns, lead, _SPARE * top, keywords)
        learned[name] = list(islice(_without_pieces(found, keywords), top))
    return learned


def explain(model: TextModel, texts: Sequence[str], top: int = 5) -> Iterator[Explanation]:
    """Why each text gets its label.

    Args:
        model: The classifier.
        texts: Raw texts.
        top: How many words to list for the label, and how many against it.
    """
    for text, why in zip(texts, _by_the_model(model, texts, top), strict=True):
        yield why._replace(given=model.known_labels.get(text_digest(text)))


def _by_the_model(model: TextModel, texts: Sequence[str], top: int) -> Iterator[Explanation]:
    texts = without_boilerplate(texts, model.boilerplate)
    scores = model.scores(texts, model.vocabulary.count(texts))
    predictions, keywords = model.predictions(scores), set(model.words.terms.values())
    features, linear, unit = scores.features, model.scorer.linear, np.eye(len(model.classes))

    def explained(row: int, sides: Array, label: str, rival: str, chance: float) -> Explanation:
        """`sides` is 1 for the class that wins, and -1 for the one that loses."""
        cells, sides = slice(*features.indptr[row : row + 2]), sides * scores.scales[row]
        columns = features.indices[cells]
        pulls = features.data[cells] * (linear.weights[columns] @ sides)
        opposing = _evidence(model, columns, -pulls, top, keywords)
        return Explanation(
            label,
            float(chance),
            rival,
            float(linear.intercept @ sides),
            _evidence(model, columns, pulls, top, keywords),
            [evidence._replace(weight=-evidence.weight) for evidence in opposing],
            float(scores.meaning[row] @ sides),
        )

    for row, chances in enumerate(predictions.probabilities):
        best, *rest = np.argsort(-scores.logits[row], kind="stable")
        name = model.classes[best]
        if not predictions.known[row]:
            yield Explanation(NO_LABEL, 0, NO_LABEL, 0, [], [])
        elif not model.multi_label:
            sides = unit[best] - unit[rest[0]]
            yield explained(row, sides, name, model.classes[rest[0]], chances[best])
        elif chances[best] <= 0.5:
            yield explained(row, -unit[best], NO_LABEL, name, 1 - chances[best])
        else:
            first, *further = (
                explained(row, unit[c], model.classes[c], NO_LABEL, chances[c])
                for c in (best, *rest)
                if chances[c] > 0.5
            )
            yield first._replace(further=tuple(further))


def _without_pieces(ranked: list[Evidence], keywords: set[str]) -> Iterator[Evidence]:
    """Leave out n-grams that are pieces of a keyword, or of a better term."""
    shown = [keyword for keyword in keywords if not keyword.isascii()]
    longer = "".join(evidence.term for evidence in ranked if len(evidence.term) > 1)
    for evidence in ranked:
        is_character = len(evidence.term) == 1 and is_unspaced(evidence.term)
        if is_character and evidence.term in longer and not evidence.is_keyword:
            continue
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
