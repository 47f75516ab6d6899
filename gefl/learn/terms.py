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
    means = _Means(weights)
    pull = means.of_matched(strengths) * targets[means.matched]
    log_targets = np.log(np.where(targets > 0, targets, 1))[means.matched]
    pool = pooled[means.matched] if pooled is not None and pooled.any() else None

    def divergence(expected: Array) -> tuple[float, Array]:
        if pool is not None:
            pool_means = (expected * pool).sum(axis=1) / np.maximum(pool.sum(axis=1), 1)
            expected = np.where(pool, pool_means[:, None], expected)
        return float(np.sum(pull * (log_targets - np.log(expected)))), -pull / expected

    return means.term(divergence)


def squared_expectation(weights: Matrix, targets: Array, strengths: Array | float = 1.0) -> Term:
    """As `generalized_expectation`, with |targets[k] - expected[k]|² in place of KL."""
    return expectation_ranges(weights, targets, targets, strengths)


def expectation_ranges(
    weights: Matrix, low: Array, high: Array, strengths: Array | float = 1.0
) -> Term:
    """The squared distance by which each expectation lies outside its range; nothing inside it.

    `low` and `high` are (constraints, classes), with NaN where there is no bound. `weights` and
    `strengths` are those of `generalized_expectation`.
    """
    means = _Means(weights)
    low, high, strength = low[means.matched], high[means.matched], means.of_matched(strengths)

    def distance(expected: Array) -> tuple[float, Array]:
        excess = expected - np.fmin(np.fmax(expected, low), high)
        return float(np.sum(strength * excess**2)), 2 * strength * excess

    return means.term(distance)


def posterior_regularization(
    weights: Matrix, targets: Array, strengths: Array | float = 1.0
) -> Term:
    """Ganchev et al. (2010): how far the predictions p are from any q that suits the targets.

        min over q of  sum_d KL(q(. | d) || p(. | d)) + squared_expectation of q

    The best q is p with its logits tilted by one multiplier for each constraint and class. Each
    call finds the multipliers from the dual problem, starting where the last call ended.
    """
    from scipy.optimize import minimize  # It is slow to import, and no other term needs it.

    means = _Means(weights)
    targets, strength = targets[means.matched], means.of_matched(strengths)
    # The dual's curvature differs by constraint; in these units it is near 1 for all.
    unit = (1 / (4 * means.totals[:, None]) + 1 / (2 * strength)) ** -0.5
    start = np.zeros(targets.size)

    def term(logits: Array) -> tuple[float, Array]:
        log_p, p = log_softmax(logits.astype(np.float64))

        def project(multipliers: Array) -> tuple[float, Array]:
            tilted = log_p + multiply(means.spreading, multipliers)
            log_q, q = log_softmax(tilted)
            log_normaliser = np.vdot(q, tilted - log_q)
            slack = np.sum(multipliers**2 / (4 * strength))
            return float(np.vdot(multipliers, targets) - log_normaliser - slack), q

        def negative_dual(scaled: Array) -> tuple[float, Array]:
            multipliers = unit * scaled.reshape(targets.shape)
            value, q = project(multipliers)
            slope = targets - multiply(means.averaging, q) - multipliers / (2 * strength)
            return -value, -(unit * slope).ravel()

        tolerance = {"ftol": np.finfo(logits.dtype).eps, "gtol": 0}
        start[:] = minimize(negative_dual, start, jac=True, method="L-BFGS-B", options=tolerance).x
        value, q = project(unit * start.reshape(targets.shape))
        return value, (p - q).astype(logits.dtype)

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
    """The sum of one or more terms."""

    def term(logits: Array) -> tuple[float, Array]:
        value, gradient = terms[0](logits)
        for other in terms[1:]:
            other_value, other_gradient = other(logits)
            value += other_value
            gradient += other_gradient
        return value, gradient

    return term


class _Means:
    """The mean prediction for each constraint's documents, leaving out those that have none."""

    def __init__(self, weights: Matrix) -> None:
        totals = weights.sum(axis=0, dtype=np.float64)
        self.matched = totals != 0
        self.totals = totals[self.matched]
        averaging = sparse.diags_array(1 / self.totals) @ weights.T.tocsr()[self.matched]
        self.averaging = averaging.tocsr().astype(np.float32)
        self.spreading = self.averaging.T.tocsr()

    def of_matched(self, values: Array | float) -> Array:
        """One value, or one for each constraint, as a column."""
        return np.broadcast_to(values, self.matched.shape)[self.matched, None]

    def term(self, penalty: Callable[[Array], tuple[float, Array]]) -> Term:
        """`penalty` gives a value and its gradient for the (constraints, classes) means."""

        def term(logits: Array) -> tuple[float, Array]:
            probabilities = softmax(logits)
            value, slope = penalty(multiply(self.averaging, probabilities).astype(np.float64))
            gradient = multiply(self.spreading, slope.astype(logits.dtype))
            return value, through_softmax(probabilities, gradient)

        return term
