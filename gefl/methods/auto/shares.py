"""Class sizes: the prior, and holding predictions to known shares."""

import numpy as np

from gefl.learn.kernels import softmax
from gefl.methods.auto.start import Problem
from gefl.support.arrays import Array

_LEAST_SHARE = 1e-6
_MAX_STEPS, _TOLERANCE = 100, 1e-3


def class_prior(problem: Problem, soft_labels: Array) -> Array:
    """(classes,) log prior, from the current soft labels.

    Left alone, a small class takes over a theme of a large one. Its keywords then become rarer in
    it than those of other classes are in theirs, and the prior holds it back accordingly. It also
    holds back a class of which neither the keywords nor the embeddings show much sign.
    """
    recipe, has_keyword = problem.recipe, problem.has_keyword
    sizes = soft_labels.sum(axis=0) + recipe.extra_documents
    is_listed, coverage = has_keyword.any(axis=0), has_keyword.any(axis=1).mean()
    if not (recipe.skew and coverage):
        return np.log(sizes)
    hits = np.einsum("dc,dc->c", soft_labels, has_keyword) + recipe.extra_documents * coverage
    usual_rate = hits[is_listed].sum() / sizes[is_listed].sum()
    outgrowth = is_listed * np.maximum(np.log(usual_rate * sizes / hits), 0)
    # Rare keywords say more about the choice of words than about the sizes of the classes.
    penalty = recipe.outgrowth_penalty * coverage * outgrowth**2
    has_few_hits = is_listed & (hits < hits[is_listed].mean())
    penalty += recipe.absence_penalty * has_few_hits * problem.narrowness**2
    return (1 + recipe.leaning * problem.encoder_trust) * np.log(sizes) - penalty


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
