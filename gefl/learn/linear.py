"""The linear softmax model that nearly every trainer returns. Quick to import."""

from dataclasses import dataclass

import numpy as np

from gefl.support.arrays import Array, Matrix


@dataclass(frozen=True)
class LinearModel:
    """Logits are `features @ weights + intercept`."""

    weights: Array
    """(features, classes), the layout in which a sparse product needs no copy."""
    intercept: Array
    """(classes,)"""

    def logits(self, features: Matrix | Array) -> Array:
        return features @ self.weights + self.intercept

    def predict_proba(self, features: Matrix | Array) -> Array:
        return softmax(self.logits(features).astype(np.float64))


def softmax(logits: Array) -> Array:
    """Each row as a distribution. SciPy has this too, but is slow to import."""
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def sigmoid(logits: Array) -> Array:
    """The logistic function, written with tanh so that it cannot overflow."""
    return (1 + np.tanh(logits / 2)) / 2
