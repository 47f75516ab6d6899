"""The oracle of section 4: the only holder of the training documents' hidden labels."""

from functools import cached_property

import numpy as np
from scipy.special import entr

from gefl.supervision.associations import Associations
from gefl.supervision.references import class_given_word
from gefl.support.arrays import Array, Matrix
from gefl.text.constraint_weights import ConstraintWeighting
from gefl.text.vocabulary import document_frequencies


class Oracle:
    def __init__(
        self,
        counts: Matrix,
        labels: Array,
        n_classes: int,
        weighting: ConstraintWeighting = "presence",
    ) -> None:
        self._counts = counts
        self._labels = labels
        self._one_hot = np.eye(n_classes)[labels]
        self._weighting = weighting

    @cached_property
    def _class_given_word(self) -> Array:
        return class_given_word(self._counts, self._one_hot, self._weighting)

    @cached_property
    def _frequencies(self) -> Array:
        return document_frequencies(self._counts)

    def by_entropy(self, more_than: int) -> Array:
        """oracle-features: words in more than `more_than` documents, the purest first."""
        frequent = np.flatnonzero(self._frequencies > more_than)
        return self._ranked(frequent, entr(self._class_given_word[frequent]).sum(axis=1))

    def by_information_gain(self) -> Array:
        seen = np.flatnonzero(self._frequencies)
        present = (self._counts[:, seen] > 0).T @ self._one_hot
        absent = self._one_hot.sum(axis=0) - present
        sides = np.stack([present, absent])
        entropy_left = (entr(sides).sum(axis=2) - entr(sides.sum(axis=2))).sum(axis=0)
        return self._ranked(seen, entropy_left)

    def associations(self, candidates: Array, lift: float) -> Associations:
        """oracle-associations: each class above half of the word's highest p(class | word).

        With two classes only the higher one counts. A word is discarded unless its best class
        is above `lift` times uniform, or if it points to more than half of the classes.
        """
        distributions = self._class_given_word[candidates]
        n_classes = distributions.shape[1]
        best = distributions.max(axis=1, keepdims=True)
        classes = distributions == best if n_classes == 2 else distributions > best / 2
        kept = self.is_predictive(candidates, lift) & (classes.sum(axis=1) <= n_classes / 2)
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
