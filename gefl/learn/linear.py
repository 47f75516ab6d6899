"""The linear softmax model that nearly every trainer returns. Quick to import."""

from dataclasses import dataclass

import numpy as np

from gefl.support.arrays import Array, Matrix


@dataclass(frozen=True)
class LinearModel:
    weights: Array
    """(features, classes), the layout in which a sparse product needs no copy."""
    intercept: Array
    """(classes,)"""

    def logits(self, features: Matrix | Array) -> Array:
        return features @ self.weights + self.intercept

    def predict_proba(self, features: Matrix | Array) -> Array:
        return rival_probabilities(self.logits(features).astype(np.float64))


def rival_probabilities(logits: Array) -> Array:
    """The softmax of each row, for classes of which a document has one."""
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def own_probabilities(logits: Array) -> Array:
    """The logistic function, for classes that each have their own yes or no."""
    return (1 + np.tanh(logits / 2)) / 2
