"""Loss terms: functions from (documents, classes) logits to a value and its gradient."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from gefl.learn.kernels import log_softmax, softmax, through_softmax
from gefl.support.arrays import Array, Matrix
from gefl.support.product import multiply

Term = Callable[[Array], tuple[float, Array]]


def generalized_expectation(
    weights: Matrix, targets: Array, strengths: Array | float = 1.0, pooled: Array | None = None
) -> Term:
    """GE-FL: the sum over constraints k of strengths[k] * KL(targets[k] || expected[k]).

        expected[k] = sum_d weights[d, k] p(. | d) / sum_d weights[d, k]

    `weights` is (documents, constraints), the paper's x_k; `targets` is (constraints, classes).
    A constraint that matches no document adds nothing. `pooled` marks classes with equal targets
    of which only the sum is asked for, however it divides among them.
    """
    totals = weights.sum(axis=0, dtype=np.float64)
    matched = np.flatnonzero(totals)
    averaging = (sparse.diags_array(1 / totals[matched]) @ weights.T.tocsr()[matched]).tocsr()
    averaging = averaging.astype(np.float32)
    spreading = averaging.T.tocsr()
    pull = (np.reshape(strengths, (-1, 1)) * targets)[matched]
    log_targets = np.log(np.where(targets > 0, targets, 1))[matched]
    pool = pooled[matched] if pooled is not None and pooled.any() else None

    def term(logits: Array) -> tuple[float, Array]:
        probabilities = softmax(logits)
        expected = multiply(averaging, probabilities).astype(np.float64)
        if pool is not None:
            pool_means = (expected * pool).sum(axis=1) / np.maximum(pool.sum(axis=1), 1)
            expected = np.where(pool, pool_means[:, None], expected)
        divergence = float(np.sum(pull * (log_targets - np.log(expected))))
        gradient = multiply(spreading, (-pull / expected).astype(logits.dtype))
        return divergence, through_softmax(probabilities, gradient)

    return term


def label_regularization(shares: Array, strength: float = 1.0) -> Term:
    """Mann and McCallum (2007): strength * KL(shares || the mean prediction of all documents)."""
    log_shares = np.log(np.where(shares > 0, shares, 1))

    def term(logits: Array) -> tuple[float, Array]:
        probabilities = softmax(logits)
        expected = probabilities.mean(axis=0, dtype=np.float64)
        slope = (-strength * shares / expected / len(logits)).astype(logits.dtype)
        divergence = strength * float(shares @ (log_shares - np.log(expected)))
        return divergence, through_softmax(probabilities, np.tile(slope, (len(logits), 1)))

    return term


def likelihood(soft_labels: Array, rows: Array | slice = slice(None)) -> Term:
    """-sum soft_labels * log p, over the distinct documents `rows`, one for each soft label.

    A soft label's sum is its document's weight. The labels' own entropy is subtracted, so that a
    perfect fit costs nothing and a relative tolerance means the same for soft and hard labels.
    """
    soft_labels = np.asarray(soft_labels, np.float32)
    document_weights = soft_labels.sum(axis=1, keepdims=True)
    shares = np.divide(
        soft_labels, document_weights, np.ones_like(soft_labels), where=soft_labels > 0
    )
    least = -float(np.sum(soft_labels * np.log(shares), dtype=np.float64))

    def term(logits: Array) -> tuple[float, Array]:
        log_probabilities, probabilities = log_softmax(logits[rows])
        gradient = np.zeros_like(logits)
        gradient[rows] = probabilities * document_weights - soft_labels
        return -float(np.sum(soft_labels * log_probabilities, dtype=np.float64)) - least, gradient

    return term


def entropy(weight: float, rows: Array | slice = slice(None)) -> Term:
    """Grandvalet and Bengio (2004): weight * the summed entropy of the predictions for `rows`."""

    def term(logits: Array) -> tuple[float, Array]:
        log_probabilities, probabilities = log_softmax(logits[rows])
        value = -weight * float(np.sum(probabilities * log_probabilities, dtype=np.float64))
        gradient = np.zeros_like(logits)
        gradient[rows] = through_softmax(probabilities, -weight * log_probabilities)
        return value, gradient

    return term


def total(*terms: Term) -> Term:
    def term(logits: Array) -> tuple[float, Array]:
        value, gradient = terms[0](logits)
        for other in terms[1:]:
            other_value, other_gradient = other(logits)
            value += other_value
            gradient += other_gradient
        return value, gradient

    return term
