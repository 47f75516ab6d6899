"""How sure the model may be. Self-training is always sure, so its own confidence is no guide."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit

from gefl.learn.kernels import softmax
from gefl.learn.linear import sigmoid
from gefl.methods.auto.self_training import SelfTraining
from gefl.support.arrays import Array
from gefl.support.product import multiply

_SUREST = 0.99
_LEAST_SCALE, _GREATEST_SCALE = 1e-2, 4.0


def expected_accuracy(training: SelfTraining) -> float:
    """A logistic function of the `agreements`, fitted across tasks by scripts/fit_confidence.py."""
    intercept, *slopes = training.problem.recipe.confidence_coefficients
    return float(expit(intercept + np.dot(slopes, agreements(training))))


def agreements(training: SelfTraining) -> Array:
    """The log odds of two rates of agreement, which say how far the labels can be trusted.

    The first is how often the last guess is still the first one. The second is how often a
    document's other words point to a class of its keywords, by what the other half of them teach.
    """
    problem, rows = training.problem, np.arange(len(training.logits))
    kept = np.mean(training.first_logits().argmax(axis=1) == training.logits.argmax(axis=1))
    soft_labels, confirmed = training.soft_labels(training.logits), 0
    is_other_word = np.ones(problem.words.shape[1], bool)
    is_other_word[problem.knowledge.associations.columns] = False
    for is_held_out in rows % 2 == 0, rows % 2 == 1:
        weights = training.experts[0](soft_labels * ~is_held_out[:, np.newaxis]).word_weights
        logits = multiply(problem.words, weights * is_other_word[:, np.newaxis])
        guesses = (logits + np.log(soft_labels.sum(axis=0) + 1)).argmax(axis=1)
        confirmed += problem.has_keyword[rows, guesses][is_held_out].sum()
    holders, extra = problem.has_keyword.any(axis=1).sum(), problem.recipe.extra_documents
    confirmed = (confirmed + extra / 2) / (holders + extra)
    return logit(np.clip([kept, confirmed], 1 - _SUREST, _SUREST))


def scale_for(logits: Array, accuracy: float, multi_label: bool = False) -> float:
    """The factor on (documents, classes) logits at which the mean confidence is `accuracy`.

    To get all of several labels right is no easier than to get the main one, so there the factor
    only ever lowers the confidence.
    """

    def excess(scale: float) -> float:
        if multi_label:
            return sigmoid(scale * np.abs(logits)).prod(axis=1).mean() - accuracy
        return softmax(np.float32(scale) * logits).max(axis=1).mean() - accuracy

    low, high = _LEAST_SCALE, 1 if multi_label else _GREATEST_SCALE
    if excess(low) >= 0:
        return low
    return high if excess(high) <= 0 else brentq(excess, low, high, rtol=1e-3)
