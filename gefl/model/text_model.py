"""A trained classifier. This module and all that it imports load quickly."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gefl.encoder.embeddings import EncoderRecord, embed, is_readable
from gefl.learn.linear import own_probabilities, rival_probabilities
from gefl.methods.scorer import Scorer, familiar_shares, term_sizes
from gefl.supervision.knowledge import catch_all_of, joined_labels
from gefl.supervision.words import Words
from gefl.support.arrays import Array, Matrix
from gefl.text.boilerplate import without_boilerplate
from gefl.text.profile import Profile
from gefl.text.vocabulary import TextSettings, Vocabulary

NO_LABEL = ""


@dataclass(frozen=True)
class Predictions:
    """What a model says of some documents."""

    classes: tuple[str, ...]
    probabilities: Array
    """(documents, classes). Where `known` is false they are equal, and 0 with several labels."""
    known: Array
    """(documents,) whether the model can make anything of the document."""
    multi_label: bool = False
    """Each probability is its class's own, and they need not add up to 1."""

    @property
    def best(self) -> Array:
        """(documents,) the number of the likeliest class."""
        return self.probabilities.argmax(axis=1)

    @property
    def chosen(self) -> Array:
        """(documents, classes) whether the document gets the class."""
        if self.multi_label:
            return self.probabilities > 0.5
        return np.equal.outer(np.where(self.known, self.best, -1), np.arange(len(self.classes)))

    @property
    def confidence(self) -> Array:
        """(documents,) the probability of the label; with several, of just that set of classes."""
        if self.multi_label:
            return np.maximum(self.probabilities, 1 - self.probabilities).prod(axis=1) * self.known
        return self.probabilities.max(axis=1) * self.known

    def labels(self, min_confidence: float = 0) -> list[str]:
        """Each document's class, or its classes joined by |.

        The label is blank where `known` is false, or the confidence is under `min_confidence`.
        """
        is_given = self.known & (self.confidence >= min_confidence)
        if not self.multi_label:
            names = np.array([*self.classes, NO_LABEL], dtype=object)
            return names[np.where(is_given, self.best, -1)].tolist()
        return joined_labels(self.chosen & is_given[:, np.newaxis], self.classes)


class Scores(NamedTuple):
    """The parts of logits: `scales * (features @ weights + intercept + meaning)`."""

    features: Matrix
    meaning: Array
    """(documents, classes) what the embeddings add; zeros if the model has no encoder."""
    scales: Array
    """(documents,) under 1 for a text that is mostly unknown words."""
    logits: Array
    known: Array


@dataclass(frozen=True)
class TextModel:
    """A classifier of raw texts, with all that its file holds."""

    classes: tuple[str, ...]
    """Sorted, so that the order of a words file does not matter."""
    vocabulary: Vocabulary
    scorer: Scorer
    words: Words
    method: str
    settings: TextSettings
    multi_label: bool = False
    boilerplate: tuple[str, ...] = ()
    """Passages that are taken out of a text before it is read."""
    encoder: EncoderRecord | None = None
    """The encoder that prediction needs, if any."""
    profile: Profile | None = None
    """What the training documents look like."""
    labelled_digests: frozenset[str] = frozenset()
    """Of the texts whose labels were trained on, which an audit must leave out."""
    class_values: tuple[bool | int | float, ...] = ()
    """What a Python program called each class, if not by a string."""

    def predict(self, texts: Sequence[str]) -> Predictions:
        """Classify raw texts."""
        texts = without_boilerplate(texts, self.boilerplate)
        return self.predict_counted(texts, self.vocabulary.count(texts))

    def predict_counted(
        self, texts: Sequence[str], counts: Matrix, embeddings: Array | None = None
    ) -> Predictions:
        """Classify texts without boilerplate, given their counts and perhaps their embeddings."""
        return self.predictions(self.scores(texts, counts, embeddings))

    def predictions(self, scores: Scores) -> Predictions:
        logits = scores.logits.astype(np.float64)
        if self.multi_label:
            probabilities = own_probabilities(logits) * scores.known[:, np.newaxis]
            if (catch_all := catch_all_of(self.words)) in self.classes:  # never beside a class
                own = probabilities[:, number := self.classes.index(catch_all)]
                rival = np.delete(probabilities, number, axis=1).max(axis=1, initial=0)
                np.minimum(own, 1 - rival, out=own, where=rival > 0.5)
        else:
            probabilities = rival_probabilities(logits)
            probabilities[~scores.known] = 1 / len(self.classes)
        return Predictions(self.classes, probabilities, scores.known, self.multi_label)

    def scores(
        self, texts: Sequence[str], counts: Matrix, embeddings: Array | None = None
    ) -> Scores:
        scorer, features = self.scorer, self.scorer.weighting.apply(counts)
        logits, familiar = (
            scorer.linear.logits(features),
            familiar_shares(texts, counts, self._sizes),
        )
        meaning, known = np.broadcast_to(np.float32(0), logits.shape), familiar > 0
        scales = np.ones(len(known), np.float32)
        if scorer.least_familiar:
            is_strange = (familiar < scorer.least_familiar) & (counts @ self._is_keyword == 0)
            scales[is_strange] = (familiar[is_strange] / scorer.least_familiar) ** 2
        if scorer.meaning and self.encoder and len(texts):
            encoder = self.encoder.load()
            meaning = scorer.meaning.logits(
                embed(texts, encoder) if embeddings is None else embeddings
            )
            strange = np.flatnonzero(scales < 1)
            understood = strange[is_readable([texts[row] for row in strange.tolist()], encoder)]
            scales[understood], known[understood] = 1, True
            logits += meaning
        logits *= scales[:, np.newaxis]
        return Scores(features, meaning, scales, logits, known)

    @cached_property
    def _sizes(self) -> Array:
        return term_sizes(self.vocabulary, self.scorer.weighting)

    @cached_property
    def _is_keyword(self) -> Array:
        keywords = set(self.words.terms.values())
        return np.array([term in keywords for term in self.vocabulary.terms], np.float32)
