"""Class shares: the prior, holding predictions to known shares, and the catch-all's share."""

import numpy as np

from gefl.learn.kernels import softmax
from gefl.methods.auto.recipe import Recipe
from gefl.support.arrays import Array

SCARCE_SHARE = 0.03
"""The most that a class gets if the documents show no sign of it."""

_DOCUMENTS_TO_JUDGE = 100
_HITS_TO_JUDGE = 20
_NARROW = 0.72
_SELDOM = 0.5
_SCATTERED = 0.7
_LEAST_SHARE = 1e-6
_MAX_STEPS = 100
_CLOSE_ENOUGH = 1e-3
_NEARLY_EVEN = 0.15
_EXTRA_DOCUMENTS = 5
"""Added to every class, so that chance decides nothing in a tiny corpus."""


def class_prior(sizes: Array, keyword_counts: Array, recipe: Recipe) -> Array:
    """(classes,) logits, from the classes' current sizes and (documents, classes) keyword counts.

    Self-training evens out skewed classes, as a small one takes over a theme of a large one. The
    prior leans against that: a little always, and more where the keywords show the same skew.
    """
    if not recipe.skew:
        return _log_skew(sizes)
    prior, hits = recipe.leaning * _log_skew(sizes), keyword_counts.sum(axis=0)
    if (listed := hits > 0).any():
        found, by_keywords = _log_skew(sizes[listed]), _log_skew(hits[listed])
        clear = np.sign(found) * np.clip(np.abs(found) - _NEARLY_EVEN, 0, 1)
        confirmed = np.clip(clear, np.minimum(by_keywords, 0), np.maximum(by_keywords, 0))
        # Rare keywords say more about the choice of words than about the classes.
        prior[listed] += recipe.keyword_trust * keyword_counts.any(axis=1).mean() * confirmed
    return prior


def lack_evidence(
    logits: Array, by_other_words: Array, has_keyword: Array, similarities: Array | None
) -> Array:
    """(classes,) true where the documents show no sign of a class, though it is given some.

    A class that is really there spreads the documents out along its direction in the embeddings.
    Without those, its keywords are about as frequent in it as others' are in theirs, or else the
    other words of their documents point to it.
    """
    if similarities is not None:
        spreads = similarities.std(axis=0)
        enough = len(similarities) >= _DOCUMENTS_TO_JUDGE
        return enough & (spreads > 0) & (spreads < _NARROW * _usual_for_others(spreads))
    is_given, is_seconded = (
        scores.argmax(axis=1, keepdims=True) == np.arange(scores.shape[1])
        for scores in (logits, by_other_words)
    )
    hits = has_keyword.sum(axis=0)
    rates = (has_keyword & is_given).sum(axis=0) / np.maximum(is_given.sum(axis=0), 1)
    is_scattered = (has_keyword & is_seconded).sum(axis=0) < _SCATTERED * hits
    return (hits >= _HITS_TO_JUDGE) & is_scattered & (rates < _SELDOM * _usual_for_others(rates))


def offsets_for_shares(logits: Array, shares: Array, copies: Array) -> Array:
    """(classes,) added to `logits`, these bring the mean prediction to `shares` (Sinkhorn).

    Each row counts `copies` times. Classes whose share is NaN divide what is left as they like.
    """
    unknown, factors = np.isnan(shares), np.ones(len(shares))
    if unknown.all():
        return np.zeros(len(shares), np.float32)
    probabilities = softmax(logits).astype(np.float64)
    for _ in range(_MAX_STEPS):
        found = factors * ((copies / (probabilities @ factors)) @ probabilities) / copies.sum()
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


def _usual_for_others(values: Array) -> Array:
    """For each class, the median of the other classes' values, zeros aside."""
    others = [np.delete(values, number) for number in range(len(values))]
    return np.array([np.median(its[its > 0]) if its.any() else 0 for its in others])


def _log_skew(sizes: Array) -> Array:
    log_sizes = np.log(sizes + _EXTRA_DOCUMENTS)
    return log_sizes - log_sizes.mean()


def _log_likelihood(hits: Array, documents: Array) -> Array:
    """Of Poisson counts at their own rate, less what all cuts have in common."""
    return hits * np.log((hits + 0.5) / (documents + 1))
