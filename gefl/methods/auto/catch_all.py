"""How large the catch-all is. No keyword marks its documents, so this is read from two signs."""

import numpy as np
from scipy.special import expit

from gefl.methods.auto.start import Problem
from gefl.support.arrays import Array

_TINY = 1e-6


def catch_all_share(problem: Problem, start: Array) -> float:
    """A logistic function of the log of the listed classes' reach and of their vagueness.

    `gefl run catch-all` shows what it is worth.

    Args:
        problem: The documents, and what is known of their classes.
        start: (documents, classes) The logits of the first guess.
    """
    recipe, knowledge = problem.recipe, problem.knowledge
    marked = np.flatnonzero(problem.has_keyword.any(axis=0))
    # A class that is known only by its name or description is taken to be of an even size.
    share = even = 1 / len(knowledge.classes)
    if len(marked):
        has_keyword = problem.has_keyword[:, marked]
        topics = problem.sample.latent.coordinates(recipe.start_directions, power=0.5)
        reach = _reach(start, marked, np.flatnonzero(has_keyword.any(axis=1)))
        intercept, *slopes = recipe.catch_all_coefficients
        share = expit(intercept + np.dot(slopes, np.log([reach, _vagueness(topics, has_keyword)])))
        share *= even * (len(marked) + 1)
    return float(min(share, 1 - np.nansum(knowledge.shares)))


def _reach(start: Array, marked: Array, covered: Array) -> float:
    """The mean evidence for the `marked` classes, as a part of that in the `covered` rows.

    If keywords fell at random on a class's documents, this would be about the classes' share.
    """
    logits = start - start.mean(axis=0)
    logits -= logits.mean(axis=1, keepdims=True)
    evidence = (logits[:, marked].clip(0) ** 2).sum(axis=1) + _TINY
    return float(evidence.mean() / evidence[covered].mean())


def _vagueness(topics: Array, has_keyword: Array) -> float:
    """How little the documents with a class's keywords stand out, summed over the classes.

    Each term is Cantelli's bound on the share of documents that lie as far out along their own
    direction. Vague keywords seem to reach everywhere, and this sign corrects for that.
    """
    centred = topics - topics.mean(axis=0)
    scores = centred @ (centred.T @ has_keyword)
    standard_scores = np.average(scores, 0, has_keyword) / (scores.std(axis=0) + _TINY)
    return float(np.sum(1 / (1 + standard_scores**2)))
