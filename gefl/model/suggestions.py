"""Which words to ask a person about next."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import entr

from gefl.model.methods import DEFAULT_METHOD
from gefl.model.training import count_texts, train_on_counts
from gefl.supervision.lda import lda_candidates
from gefl.supervision.references import class_given_word
from gefl.supervision.words import Words
from gefl.support.arrays import Array, Matrix
from gefl.text.vocabulary import document_frequencies


class Suggestion(NamedTuple):
    word: str
    documents: int
    likely_class: str
    """Empty before there is a model."""


def suggest(
    texts: Sequence[str], words: Words | None, count: int, method: str = DEFAULT_METHOD
) -> list[Suggestion]:
    """By LDA while no keyword occurs; then by what the model would learn most from."""
    vocabulary, counts = counted = count_texts(texts, words, method)
    training = train_on_counts(counted, words, method, work_in_progress=True) if words else None
    if training and len(shown := training.knowledge.associations.columns):
        probabilities = training.model.predict_counts(counts).probabilities
        columns = informative_words(counts, probabilities, shown, count)
        leanings = class_given_word(counts[:, columns], probabilities, "presence")
        classes = [training.model.classes[number] for number in leanings.argmax(axis=1)]
    else:
        columns = lda_candidates(counts)[:count]
        classes = [""] * len(columns)
    terms = [vocabulary.terms[column] for column in columns]
    return list(map(Suggestion, terms, document_frequencies(counts)[columns].tolist(), classes))


def informative_words(
    counts: Matrix, probabilities: Array, shown: Collection[int], count: int = 10
) -> Array:
    """Columns that occur in many documents of which the model is unsure, best first."""
    presence, frequencies = counts > 0, document_frequencies(counts)
    doubt = presence.T @ entr(probabilities).sum(axis=1) / np.maximum(frequencies, 1)
    scores = np.log1p(frequencies) * doubt
    scores[list(shown)] = 0
    return np.argsort(-scores, kind="stable")[: min(count, np.count_nonzero(scores))]
