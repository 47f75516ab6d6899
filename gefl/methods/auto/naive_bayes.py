"""Naive Bayes word weights, smoothed toward the corpus so that they need no tuned prior."""

import numpy as np

from gefl.support.arrays import Array

_BACKGROUND = 0.5
"""The share of any document's words that are taken to come from the corpus, not from its class."""


def word_weights(totals: Array, pseudo_count: float) -> Array:
    """(terms, classes) log p(term | class) / p(term), from each class's sum of features.

    Every term gets `pseudo_count` more, divided as the classes divide the corpus, so a rare term
    says little, and smoothing favours neither large classes nor small ones.
    """
    class_totals = totals.sum(axis=0, dtype=np.float64) + 1e-9
    shares = (class_totals / class_totals.sum()).astype(np.float32)
    ratios = totals + pseudo_count * shares
    ratios /= ratios.sum(axis=1, keepdims=True)
    ratios *= (1 - _BACKGROUND) / shares
    ratios += _BACKGROUND
    return np.log(ratios, out=ratios)
