"""The three kinds of opinion that self-training adds up: of words, of geometry, of keywords."""

from functools import cached_property

import numpy as np
from scipy import sparse

from gefl.learn.linear import LinearModel
from gefl.methods.auto.recipe import Recipe
from gefl.methods.constraints import keyword_targets
from gefl.supervision.knowledge import Knowledge
from gefl.support.arrays import Array, Matrix, unit_length
from gefl.support.product import multiply
from gefl.text.constraint_weights import constraint_weights
from gefl.text.weighting import inverse_document_frequencies

_BACKGROUND = 0.5
"""The share of any document's words that are taken to come from the corpus, not from its class."""
_LEAST_LIFT = 1e-3


def naive_bayes_weights(totals: Array, pseudo_count: float, sizes: Array | None = None) -> Array:
    """(terms, classes) log p(term | class) / p(term), from each class's sum of features.

    Every term gets `pseudo_count` more, divided as the classes divide the corpus, so a rare term
    says little, and smoothing favours neither large classes nor small ones. `sizes` are the sums
    over all terms, if `totals` holds only some.
    """
    class_totals = (totals.sum(axis=0, dtype=np.float64) if sizes is None else sizes) + 1e-9
    shares = (class_totals / class_totals.sum()).astype(np.float32)
    ratios = totals + pseudo_count * shares
    ratios /= ratios.sum(axis=1, keepdims=True)
    ratios *= (1 - _BACKGROUND) / shares
    ratios += _BACKGROUND
    return np.log(ratios, out=ratios)


class NaiveBayes:
    """Naive Bayes on fixed (documents, terms) features, for labels that change."""

    def __init__(self, words: Matrix, n_classes: int, smoothing: float) -> None:
        self._words, self._by_term = words, words.T.tocsr()
        self._pseudo_count = smoothing * n_classes * float(words.data.mean())

    def fit(self, soft_labels: Array) -> Array:
        """(terms, classes) weights."""
        return naive_bayes_weights(multiply(self._by_term, soft_labels), self._pseudo_count)

    def logits(self, soft_labels: Array, keywords: Array) -> tuple[Array, Array]:
        """Of the documents, from all their words and from those outside the columns `keywords`."""
        weights = self.fit(soft_labels)
        logits = multiply(self._words, weights)
        return logits, logits - multiply(self._by_term[keywords].T.tocsr(), weights[keywords])

    def left_out_logits(self, soft_labels: Array, keywords: Array) -> tuple[Array, Array]:
        """The same, where each document is judged by what the others teach."""
        words, totals = self._words, multiply(self._by_term, soft_labels)
        own = soft_labels.repeat(np.diff(words.indptr), axis=0) * words.data[:, np.newaxis]
        others = np.maximum(totals[words.indices] - own, 0)
        weights = naive_bayes_weights(others, self._pseudo_count, totals.sum(axis=0))
        cells = sparse.csr_array((words.data, np.arange(words.nnz), words.indptr))
        is_other = ~np.isin(words.indices, keywords)[:, np.newaxis]
        return multiply(cells, weights), multiply(cells, weights * is_other)


class Discriminant:
    """Fisher's linear discriminant on fixed points, for labels that change.

    Naive Bayes counts correlated words many times over, and so drifts toward the corpus's loudest
    themes. Here a loud theme counts no more than a quiet one.
    """

    def __init__(self, points: Array, shrinkage: float) -> None:
        self.points, self._shrinkage = points, shrinkage
        self._second_moment = points.T @ points

    def fit(self, soft_labels: Array) -> LinearModel:
        """Each class's log likelihood, up to a constant, with one shrunken covariance for all."""
        sizes = soft_labels.sum(axis=0) + 1e-6
        means = self.points.T @ soft_labels / sizes
        # Only the few documents that do not count exactly once change the second moment.
        excess = soft_labels.sum(axis=1) - 1
        is_unusual = np.abs(excess) > 0.01
        unusual = self.points[is_unusual]
        moment = self._second_moment + unusual.T * excess[is_unusual] @ unusual
        mean_variance = max(np.trace(self._second_moment) / self.points.size, 1e-9)
        within = (1 - self._shrinkage) * (moment - means * sizes @ means.T) / sizes.sum()
        within += self._shrinkage * mean_variance * np.eye(len(means), dtype=np.float32)
        weights = np.linalg.solve(within, means)
        return LinearModel(weights, -(means * weights).sum(axis=0) / 2)


class Votes:
    """What the keywords say by themselves, which keeps self-training from drifting from them."""

    def __init__(self, words: Matrix, knowledge: Knowledge, recipe: Recipe) -> None:
        associations = knowledge.associations
        self.features = words[:, associations.columns]
        """(documents, keywords) tf-idf."""
        self.holds = associations.votes(words) > 0
        """(documents, classes) whether the document has a keyword of the class."""
        idf = inverse_document_frequencies(self.features)
        self.matches = unit_length(associations.classes.T * idf).T.astype(np.float32)
        """(keywords, classes) each class's keywords as a unit vector, however many they are."""

        lifts = keyword_targets(knowledge)[0] * len(knowledge.classes)
        log_odds = np.log(np.maximum(lifts, _LEAST_LIFT))
        log_odds -= log_odds.mean(axis=1, keepdims=True)
        log_odds *= recipe.votes * recipe.vote_weight * knowledge.strengths[:, np.newaxis]
        self._by_presence = log_odds.astype(np.float32)
        self._by_match = recipe.votes * recipe.match_weight * self.matches

    @cached_property
    def logits(self) -> Array:
        """(documents, classes) part of a vote is the same in a long text as in a short one."""
        by_presence = multiply(constraint_weights(self.features, "presence"), self._by_presence)
        return by_presence + multiply(self.features, self._by_match)

    def weights(self) -> Array:
        """(keywords, classes) weights on tf-idf that cast the same votes on average."""
        scales = self.features.count_nonzero(axis=0) / np.maximum(self.features.sum(axis=0), 1e-9)
        return (self._by_presence * scales[:, np.newaxis] + self._by_match).astype(np.float32)
