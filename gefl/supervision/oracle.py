"""The oracle of section 4: the only holder of the training documents' hidden labels."""

from functools import cached_property
from typing import Literal

import numpy as np
from scipy.special import entr

from gefl.supervision.associations import Associations
from gefl.supervision.references import class_given_word
from gefl.support.arrays import Array, Matrix
from gefl.text.constraint_weights import ConstraintWeighting
from gefl.text.vocabulary import document_frequencies

Discard = Literal["lift", "halfway", "information-gain"]
"""What a word needs, besides its lift, for the oracle to keep it.

'lift': nothing more. 'halfway': a p(class | word) that is at least halfway from uniform to certain.
'information-gain': MALLET's rule, at least the mean gain of the best 100 words for each class.
"""
_INFORMATIVE_WORDS_PER_CLASS = 100


class Oracle:
    """Chooses and labels words, and labels documents, from the true labels.

    Args:
        counts: (documents, words) the training documents.
        labels: The class number of each, or (documents, classes) true where it has the class.
        n_classes: How many classes there are.
        weighting: Whether p(class | word) counts documents or occurrences.
    """

    def __init__(
        self,
        counts: Matrix,
        labels: Array,
        n_classes: int,
        weighting: ConstraintWeighting = "presence",
    ) -> None:
        self._counts = counts
        self._labels = labels
        self._one_hot = np.eye(n_classes)[labels] if labels.ndim == 1 else labels.astype(float)
        self._weighting = weighting

    @cached_property
    def _class_given_word(self) -> Array:
        return class_given_word(self._counts, self._one_hot, self._weighting)

    @cached_property
    def _frequencies(self) -> Array:
        return document_frequencies(self._counts)

    @cached_property
    def _information_gain(self) -> Array:
        """Of each word's presence, in nats, times the number of documents."""

        def entropy(class_counts: Array) -> Array:
            return entr(class_counts).sum(axis=-1) - entr(class_counts.sum(axis=-1))

        totals, present = self._one_hot.sum(axis=0), (self._counts > 0).T @ self._one_hot
        return entropy(totals) - entropy(present) - entropy(totals - present)

    def by_entropy(self, more_than: int) -> Array:
        """oracle-features: words in more than `more_than` documents, the purest first."""
        frequent = np.flatnonzero(self._frequencies > more_than)
        return self._ranked(frequent, entr(self._class_given_word[frequent]).sum(axis=1))

    def by_entropy_in_turn(self, more_than: int) -> Array:
        """The same words: each class's purest, then each class's second purest, and so on."""
        ranked = self.by_entropy(more_than)
        classes = self._class_given_word[ranked].argmax(axis=1)
        turns = np.eye(self._one_hot.shape[1], dtype=int)[classes].cumsum(axis=0)
        return ranked[np.argsort(turns[np.arange(len(ranked)), classes], kind="stable")]

    def by_information_gain(self) -> Array:
        seen = np.flatnonzero(self._frequencies)
        return self._ranked(seen, -self._information_gain[seen])

    def associations(
        self, candidates: Array, lift: float, discard: Discard = "lift"
    ) -> Associations:
        """oracle-associations: each class above half of the word's highest p(class | word).

        With two classes only the higher one counts. A word is discarded unless its best class
        is above `lift` times uniform, if it points to more than half of the classes, or by the
        rule `discard`.
        """
        distributions = self._class_given_word[candidates]
        n_classes = distributions.shape[1]
        best = distributions.max(axis=1, keepdims=True)
        classes = distributions == best if n_classes == 2 else distributions > best / 2
        kept = self.is_predictive(candidates, lift) & (classes.sum(axis=1) <= n_classes / 2)
        if discard == "halfway":
            kept &= best[:, 0] >= (1 + 1 / n_classes) / 2
        elif discard == "information-gain":
            informative = self.by_information_gain()[: _INFORMATIVE_WORDS_PER_CLASS * n_classes]
            kept &= self._information_gain[candidates] >= self._information_gain[informative].mean()
        return Associations(candidates, classes)[kept]

    def is_predictive(self, columns: Array, lift: float) -> Array:
        return self._class_given_word[columns].max(axis=1) > lift / self._one_hot.shape[1]

    def distributions(self, columns: Array) -> Array:
        """oracle-distributions: the true p(class | word)."""
        return self._class_given_word[columns]

    def class_shares(self) -> Array:
        return self._one_hot.mean(axis=0)

    def labels(self, rows: Array) -> Array:
        return self._labels[rows]

    def sample_by_class(self, per_class: int, rng: np.random.Generator) -> Array:
        """The rows of `per_class` random documents of each class, or all that it has."""
        order = rng.permutation(len(self._labels))
        classes = range(self._one_hot.shape[1])
        return np.concatenate([order[self._labels[order] == c][:per_class] for c in classes])

    def _ranked(self, columns: Array, costs: Array) -> Array:
        """Ties, to rounding error, go to the more frequent word."""
        return columns[np.lexsort((-self._frequencies[columns], costs.round(9)))]
