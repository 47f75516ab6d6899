"""A trained classifier. This module and all that it imports load quickly."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gefl.encoder.embeddings import embed, knows_the_words, reads_any_language
from gefl.encoder.record import EncoderRecord
from gefl.encoder.runtime import MULTILINGUAL_ENCODER
from gefl.learn.linear import sigmoid, softmax
from gefl.methods.scorer import Scorer, familiar_shares, term_sizes
from gefl.supervision.knowledge import catch_all_of, classes_in, joined_labels
from gefl.supervision.words import Words
from gefl.support.arrays import Array, Matrix
from gefl.text.boilerplate import without_boilerplate
from gefl.text.digests import text_digest
from gefl.text.languages import UNKNOWN, detect_languages
from gefl.text.profile import Profile
from gefl.text.vocabulary import TextSettings, Vocabulary

NO_LABEL = ""

_SURELY_READABLE = 0.7
"""A text with this share of known terms is in a language of the model's, and is not checked."""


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
    foreign: Array = field(default_factory=lambda: np.zeros(0, int), kw_only=True)
    """The rows that are not `known` because they are in a language that the model cannot read."""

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
    """(documents,) whether the model can make anything of the document."""
    foreign: Array
    """The rows that are in a language that the model cannot read."""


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
    known_labels: Mapping[str, str] = field(default_factory=dict)
    """The label that the user gave each of those texts, by its digest. The model gives it back."""
    languages: tuple[str, ...] = ()
    """Those that it was trained on, commonest first. With none, no text's language is checked."""

    def predict(self, texts: Sequence[str]) -> Predictions:
        """Classify raw texts."""
        digests = map(text_digest, texts) if self.known_labels else ()
        given = {
            row: self.known_labels[d] for row, d in enumerate(digests) if d in self.known_labels
        }
        texts = without_boilerplate(texts, self.boilerplate)
        return self.predict_counted(texts, self.vocabulary.count(texts), given=given)

    def predict_counted(
        self,
        texts: Sequence[str],
        counts: Matrix,
        embeddings: Array | None = None,
        given: Mapping[int, str] | None = None,
    ) -> Predictions:
        """Classify texts that have been counted already.

        Args:
            texts: The texts, without their boilerplate.
            counts: Their counts in the model's vocabulary.
            embeddings: Their embeddings, if those are at hand.
            given: The labels that some rows must get.
        """
        return self.predictions(self.scores(texts, counts, embeddings), given)

    def predictions(self, scores: Scores, given: Mapping[int, str] | None = None) -> Predictions:
        """Turn logits into probabilities. The rows in `given` get those labels, with certainty."""
        logits = scores.logits.astype(np.float64)
        if self.multi_label:
            probabilities = sigmoid(logits) * scores.known[:, np.newaxis]
            # The catch-all never stands beside another class.
            if (catch_all := catch_all_of(self.words)) in self.classes:
                own = probabilities[:, number := self.classes.index(catch_all)]
                rival = np.delete(probabilities, number, axis=1).max(axis=1, initial=0)
                np.minimum(own, 1 - rival, out=own, where=rival > 0.5)
        else:
            probabilities = softmax(logits)
            probabilities[~scores.known] = 1 / len(self.classes)
        known = scores.known.copy()
        for row, label in (given or {}).items():
            names = classes_in(label, self.multi_label)
            probabilities[row], known[row] = [name in names for name in self.classes], True
        foreign = scores.foreign[~known[scores.foreign]]
        return Predictions(self.classes, probabilities, known, self.multi_label, foreign=foreign)

    def scores(
        self, texts: Sequence[str], counts: Matrix, embeddings: Array | None = None
    ) -> Scores:
        """The logits of counted texts, with their parts. The arguments are `predict_counted`'s."""
        scorer, features = self.scorer, self.scorer.weighting.apply(counts)
        logits = scorer.linear.logits(features)
        familiar = familiar_shares(texts, counts, self._sizes)
        meaning, known = np.broadcast_to(np.float32(0), logits.shape), familiar > 0
        scales = np.ones(len(known), np.float32)
        if scorer.least_familiar:
            is_strange = (familiar < scorer.least_familiar) & (counts @ self._is_keyword == 0)
            scales[is_strange] = (familiar[is_strange] / scorer.least_familiar) ** 2

        languages = self._languages_of(texts, familiar)
        is_foreign = ~np.isin(languages, [UNKNOWN, *self.languages])
        if scorer.meaning and self.encoder and len(texts):
            encoder = self.encoder.load()
            vectors = embed(texts, encoder) if embeddings is None else embeddings
            logits += (meaning := scorer.meaning.logits(vectors))
            is_foreign &= not reads_any_language(encoder)
            # The encoder understands real language, even where the model knows none of its words.
            strange = np.flatnonzero(scales < 1)
            has_words = knows_the_words([texts[row] for row in strange.tolist()], encoder)
            understood = strange[has_words | (languages[strange] != UNKNOWN)]
            scales[understood], known[understood] = 1, True
        scales[is_foreign], known[is_foreign] = 0, False
        logits *= scales[:, np.newaxis]
        return Scores(features, meaning, scales, logits, known, np.flatnonzero(is_foreign))

    def describe_foreign(self, count: int) -> str:
        """The note on `count` documents that are in a language that the model cannot read."""
        documents = "1 document is" if count == 1 else f"{count:,} documents are"
        return (
            f"{documents} not in {' or '.join(map(str.title, self.languages))}, and got no label. "
            "To label other languages, train on documents in them with "
            f"--encoder {MULTILINGUAL_ENCODER}."
        )

    def _languages_of(self, texts: Sequence[str], familiar: Array) -> Array:
        """(texts,) the language of each that has many unknown terms, if it is clear."""
        languages = np.full(len(texts), UNKNOWN, object)
        if self.languages:
            rows = np.flatnonzero(familiar < _SURELY_READABLE)
            languages[rows] = detect_languages(texts[row] for row in rows.tolist())
        return languages

    @cached_property
    def _sizes(self) -> Array:
        return term_sizes(self.vocabulary, self.scorer.weighting)

    @cached_property
    def _is_keyword(self) -> Array:
        keywords = set(self.words.terms.values())
        return np.array([term in keywords for term in self.vocabulary.terms], np.float32)
