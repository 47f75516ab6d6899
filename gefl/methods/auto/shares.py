"""Class shares: holding predictions to those that are known, and estimating the catch-all's."""

import numpy as np

from gefl.learn.kernels import softmax
from gefl.support.arrays import Array

_LEAST_SHARE = 1e-6
_MAX_STEPS = 100
_CLOSE_ENOUGH = 1e-3


def offsets_for_shares(logits: Array, shares: Array) -> Array:
    """(classes,) added to `logits`, these bring the mean prediction to `shares` (Sinkhorn).

    Classes whose share is NaN divide what is left as they like.
    """
    unknown, factors = np.isnan(shares), np.ones(len(shares))
    if unknown.all():
        return np.zeros(len(shares), np.float32)
    probabilities = softmax(logits).astype(np.float64)
    for _ in range(_MAX_STEPS):
        found = factors * ((1 / (probabilities @ factors)) @ probabilities) / len(logits)
        wanted = shares.copy()
        wanted[unknown] = (1 - np.nansum(shares)) * found[unknown] / found[unknown].sum()
        wanted = np.maximum(wanted, _LEAST_SHARE)
        steps = wanted / wanted.sum() / found
        factors *= steps
        if np.abs(steps - 1).max() < _CLOSE_ENOUGH:
            break
    return np.log(factors).astype(np.float32)


def catch_all_share(margins: Array, has_keyword: Array) -> float:
    """The share of the documents that lie beyond the point where keywords become scarce.

    `margins` say how much more each document resembles the catch-all than any other class, judged
    without its keywords. In that order, keywords are taken to occur at one rate up to a cut and at
    a lower one after it. The estimate is the mean over the cuts, weighted by their likelihood.
    """
    n_before = np.arange(1, len(margins) + 1)
    n_after = len(margins) - n_before
    hits_before = np.cumsum(has_keyword[np.argsort(margins, kind="stable")])
    hits_after = hits_before[-1] - hits_before
    # Most of a catch-all has no keyword, so where every document has one it stays empty.
    possible = (hits_after * n_before <= hits_before * n_after) & (2 * hits_after <= n_after)
    fit = _log_likelihood(hits_before, n_before) + _log_likelihood(hits_after, n_after)
    weights = np.exp(fit[possible] - fit[possible].max())
    return float(np.average(n_after[possible], weights=weights)) / len(margins)


def _log_likelihood(hits: Array, documents: Array) -> Array:
    """Of Poisson counts at their own rate, less what all cuts have in common."""
    return hits * np.log((hits + 0.5) / (documents + 1))
