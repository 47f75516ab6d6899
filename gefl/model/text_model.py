"""A trained classifier. This module and all that it imports load quickly."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gefl.methods.scorer import Scorer
from gefl.supervision.words import Words
from gefl.support.arrays import Array, Matrix
from gefl.text.vocabulary import TextSettings, Vocabulary

NO_LABEL = ""


@dataclass(frozen=True)
class Predictions:
    classes: tuple[str, ...]
    probabilities: Array
    """(documents, classes), uniform where `known` is false."""
    known: Array
    """(documents,) whether the document has any word that the model knows."""

    @property
    def best(self) -> Array:
        return self.probabilities.argmax(axis=1)

    @property
    def confidence(self) -> Array:
        return self.probabilities.max(axis=1) * self.known

    def labels(self, min_confidence: float = 0) -> list[str]:
        """NO_LABEL for a document with no known word, or with less than `min_confidence`."""
        chosen = np.where(self.known & (self.confidence >= min_confidence), self.best, -1)
        return np.array([*self.classes, NO_LABEL], dtype=object)[chosen].tolist()


@dataclass(frozen=True)
class TextModel:
    classes: tuple[str, ...]
    """Sorted, so that the order of a words file does not matter."""
    vocabulary: Vocabulary
    scorer: Scorer
    words: Words
    method: str
    settings: TextSettings

    def predict(self, texts: Sequence[str]) -> Predictions:
        return self.predict_counts(self.vocabulary.count(texts))

    def predict_counts(self, counts: Matrix) -> Predictions:
        probabilities = self.scorer.linear.predict_proba(self.scorer.weighting.apply(counts))
        known = np.diff(counts.indptr) > 0
        probabilities[~known] = 1 / len(self.classes)
        return Predictions(self.classes, probabilities, known)
