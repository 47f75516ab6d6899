"""Class sizes: the prior, the catch-all's share, and holding predictions to known shares."""

import numpy as np

from gefl.learn.kernels import softmax
from gefl.methods.auto.start import Problem
from gefl.support.arrays import Array

EXTRA_DOCUMENTS = 5
"""Counts of documents are smoothed by this many, so that chance decides nothing in a tiny corpus."""
_LEAST_SHARE = 1e-6
_MAX_STEPS, _TOLERANCE = 100, 1e-3


def class_prior(problem: Problem, soft_labels: Array) -> Array:
    """(classes,) log prior, from the current soft labels.

    Left alone, a small class takes over a theme of a large one. Its keywords then become rarer in
    it than those of other classes are in theirs, and the prior holds it back accordingly.
    """
    sizes, has_keyword = soft_labels.sum(axis=0) + EXTRA_DOCUMENTS, problem.has_keyword
    is_listed, coverage = has_keyword.any(axis=0), has_keyword.any(axis=1).mean()
    if not (problem.recipe.skew and coverage):
        return np.log(sizes)
    hits = np.einsum("dc,dc->c", soft_labels, has_keyword) + EXTRA_DOCUMENTS * coverage
    usual_rate = hits[is_listed].sum() / sizes[is_listed].sum()
    outgrowth = is_listed * np.maximum(np.log(usual_rate * sizes / hits), 0)
    # Rare keywords say more about the choice of words than about the sizes of the classes.
    penalty = problem.recipe.outgrowth_penalty * coverage * outgrowth**2
    return problem.recipe.leaning * np.log(sizes) - penalty


def catch_all_share(problem: Problem, found: float) -> float:
    """Estimate the catch-all's share, given the share that it `found` when it was left free.

    The keywords bound the listed classes, and the catch-all may have the documents beyond that
    bound. Beside one or two classes it gets them all. Beside many, which may well cover the corpus,
    it gets them as far as it has shown themes of its own.
    """
    recipe, copies, has_keyword = problem.recipe, problem.sample.copies, problem.has_keyword
    n_listed, n_with_keywords = has_keyword.shape[1] - 1, has_keyword.any(axis=0).sum()
    # A class that is known only by its name or description is expected to be of an even size.
    listed = np.average(has_keyword.any(axis=1), weights=copies) / recipe.keyword_recall
    listed += (n_listed - n_with_keywords) / (n_listed + 1)
    share = (1 - listed) * min(
        1, recipe.theme_gain ** ((1 + problem.encoder_trust) / 2) * found + recipe.kb / n_listed
    )
    share = max(share, min(found, 1 - np.average(has_keyword.any(axis=1), weights=copies)))
    return min(share, 1 - np.nansum(problem.knowledge.shares))


def offsets_for_shares(logits: Array, shares: Array, copies: Array) -> Array:
    """(classes,) offsets that bring the mean prediction to `shares`, by Sinkhorn's iteration.

    Args:
        logits: (documents, classes)
        shares: (classes,) Classes whose share is NaN divide what is left as they like.
        copies: How many times each document counts.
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
        if np.abs(steps - 1).max() < _TOLERANCE:
            break
    return np.log(factors).astype(np.float32)
