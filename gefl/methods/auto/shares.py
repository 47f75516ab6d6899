"""Class shares: the prior, holding predictions to known shares, and the catch-all's share."""

import numpy as np

from gefl.learn.kernels import softmax
from gefl.methods.auto.recipe import Recipe
from gefl.supervision.knowledge import Knowledge
from gefl.support.arrays import Array

SCARCE_SHARE = 0.03
"""The most that a class gets if the documents show no sign of it."""

_MARKED_CLASSES = 0.75
_MINOR = 0.8
_MOST_CLASSES_TO_JUDGE = 13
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


class Shares:
    """Holds self-training to the known shares, the catch-all's and those of scarce classes.

    Parameters
    ----------
    knowledge : the known shares, the catch-all and any labels
    holds : (documents, classes) whether the document has a keyword of the class
    similarities : (documents read, classes) cosines to the classes' vectors, with an encoder
    copies : how many of the user's documents each row stands for
    recipe : the stages
    """

    def __init__(
        self,
        knowledge: Knowledge,
        holds: Array,
        similarities: Array | None,
        copies: Array,
        recipe: Recipe,
    ) -> None:
        self._known, self._holds, self._similarities = knowledge.shares, holds, similarities
        self._copies, is_open = copies, np.isnan(knowledge.shares)
        is_catch_all = np.arange(len(is_open)) == knowledge.catch_all
        can_choose = is_open.sum() > 1
        hits, labels = holds.sum(axis=0), knowledge.labels.sum(axis=0)
        # Where keywords run out says nothing about the classes that have none.
        is_marked = np.mean(hits[~is_catch_all] > 0) >= _MARKED_CLASSES
        self._estimated = (
            is_catch_all & is_open & (can_choose and is_marked and recipe.catch_all_share)
        )

        is_minor = (hits <= _MINOR * hits.mean()) & (labels <= 2 * SCARCE_SHARE * labels.sum())
        # Among many classes, one that is not there gets few labels anyway.
        applies = recipe.scarce_classes and can_choose and len(hits) <= _MOST_CLASSES_TO_JUDGE
        self._may_be_scarce = is_minor & is_open & ~is_catch_all & applies
        self.is_scarce = np.zeros(len(is_open), bool)
        """(classes,) those of which the documents have shown no sign."""

    def offsets(self, logits: Array, by_other_words: Array) -> Array:
        """(classes,) to add to `logits`.

        A keyword always speaks for its own class, so the evidence is what the other words say.
        """
        shares = self._known.copy()
        if self._may_be_scarce.any():
            self.is_scarce |= self._may_be_scarce & self._lack_evidence(logits, by_other_words)
            found = self._copies @ softmax(logits) / self._copies.sum()
            shares[self.is_scarce & (found > SCARCE_SHARE)] = SCARCE_SHARE
        for catch_all in np.flatnonzero(self._estimated):
            rivals = np.delete(by_other_words, catch_all, axis=1).max(axis=1)
            margins = by_other_words[:, catch_all] - rivals
            estimate = catch_all_share(margins, self._holds.sum(axis=1) > 0)
            shares[catch_all] = min(estimate, 1 - np.nansum(shares))
        return offsets_for_shares(logits, shares, self._copies)

    def _lack_evidence(self, logits: Array, by_other_words: Array) -> Array:
        """A class that is really there spreads the documents out along its vector.

        With no encoder, its keywords are about as frequent in it as others' are in theirs, or else
        the other words of their documents point to it.
        """
        if self._similarities is not None:
            spreads = self._similarities.std(axis=0)
            enough = len(self._similarities) >= _DOCUMENTS_TO_JUDGE
            return enough & (spreads > 0) & (spreads < _NARROW * _usual_for_others(spreads))
        is_given, is_seconded = (
            np.equal.outer(scores.argmax(axis=1), np.arange(scores.shape[1]))
            for scores in (logits, by_other_words)
        )
        hits = self._holds.sum(axis=0)
        rates = (self._holds & is_given).sum(axis=0) / np.maximum(is_given.sum(axis=0), 1)
        is_seldom = rates < _SELDOM * _usual_for_others(rates)
        is_scattered = (self._holds & is_seconded).sum(axis=0) < _SCATTERED * hits
        return (hits >= _HITS_TO_JUDGE) & is_seldom & is_scattered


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
