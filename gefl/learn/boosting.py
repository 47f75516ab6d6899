"""Boosting with prior knowledge (Schapire, Rochery, Rahim and Gupta, 2002).

Logistic-loss AdaBoost.MH over confidence-rated stumps, each asking whether one word is present.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from gefl.learn.kernels import kernel, softmax
from gefl.learn.linear import LinearModel
from gefl.support.arrays import Array, Matrix
from gefl.support.product import multiply
from gefl.text.constraint_weights import constraint_weights

_LEAST_PROBABILITY = 1e-6


@dataclass(frozen=True)
class KeywordPrior:
    """p(class | document) is proportional to the product of its keywords' distributions."""

    columns: Array
    distributions: Array

    def log_odds(self, counts: Matrix) -> Array:
        log_distributions = np.log(np.maximum(self.distributions, _LEAST_PROBABILITY))
        prior = softmax((counts[:, self.columns] > 0) @ log_distributions)
        return logit(prior.clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY))


@dataclass(frozen=True)
class Boosted:
    """A boosted model, whose scores start from the prior's if it has one."""

    stumps: LinearModel
    """A sum of word stumps is linear in word presence."""
    prior: KeywordPrior | None

    def log_odds(self, counts: Matrix) -> Array:
        scores = self.stumps.logits(constraint_weights(counts, "presence"))
        return scores + self.prior.log_odds(counts) if self.prior else scores

    def predict_proba(self, counts: Matrix) -> Array:
        """Each class against the rest, normalised."""
        return softmax(-np.logaddexp(0, -self.log_odds(counts)))


def boost(
    counts: Matrix, one_hot: Array, rounds: int = 1000, prior: KeywordPrior | None = None
) -> Boosted:
    """Boost word stumps on labelled documents.

    Args:
        counts: (documents, words) of the m labelled documents.
        one_hot: (documents, classes) their labels.
        rounds: How many stumps to add.
        prior: The relative entropy from this model joins the loss, with the weight 2000 m^-1.66.
    """
    n_classes = one_hot.shape[1]
    stumps = LinearModel(np.zeros((counts.shape[1], n_classes)), np.zeros(n_classes))
    if not counts.nnz:
        return Boosted(stumps, prior)

    # Each (document, class) is a weighted positive example and a weighted negative one.
    positive, negative, scores = one_hot, 1 - one_hot, np.zeros(one_hot.shape)
    if prior:
        eta, scores = 2000 * len(one_hot) ** -1.66, prior.log_odds(counts)
        positive, negative = positive + eta * expit(scores), negative + eta * expit(-scores)
    words, documents_of = _distinct_words(counts)
    smoothing = 1 / one_hot.size

    for _ in range(rounds):
        predicted = 1 / (1 + np.exp(-scores))
        weights = np.hstack([positive * (1 - predicted), negative * predicted])
        weights /= weights.sum()
        totals = weights.sum(axis=0)
        present = multiply(documents_of, weights.astype(np.float32))
        best = _normalisers(present, totals.astype(np.float32)).argmin()

        rows = documents_of.indices[documents_of.indptr[best] : documents_of.indptr[best + 1]]
        inside = weights[rows].sum(axis=0)
        if_present, if_absent = (
            np.log((side[:n_classes] + smoothing) / (side[n_classes:] + smoothing)) / 2
            for side in (inside, totals - inside)
        )
        scores += if_absent
        scores[rows] += if_present - if_absent
        stumps.intercept[:] += if_absent
        stumps.weights[words[best]] += if_present - if_absent
    return Boosted(stumps, prior)


def _distinct_words(counts: Matrix) -> tuple[Array, Matrix]:
    """Of words in exactly the same documents, only the first could ever be chosen."""
    by_word = constraint_weights(counts, "presence").T.tocsr()
    firsts: dict[bytes, int] = {}
    for word in np.flatnonzero(np.diff(by_word.indptr)):
        rows = by_word.indices[by_word.indptr[word] : by_word.indptr[word + 1]]
        firsts.setdefault(rows.tobytes(), int(word))
    words = np.array(list(firsts.values()))
    return words, by_word[words]


@kernel
def _normalisers(present: Array, totals: Array) -> Array:
    """Z / 2 for each word's stump, from the weights of its documents: positives, then negatives."""
    n_classes = len(totals) // 2
    normalisers = np.empty(len(present), np.float32)
    for word in range(len(present)):
        z = np.float32(0)
        for c in range(n_classes):
            positive, negative = present[word, c], present[word, n_classes + c]
            absent = (totals[c] - positive) * (totals[n_classes + c] - negative)
            z += np.sqrt(positive * negative) + np.sqrt(abs(absent))
        normalisers[word] = z
    return normalisers
