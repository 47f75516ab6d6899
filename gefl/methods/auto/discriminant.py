"""A second opinion beside naive Bayes: the nearest class mean in the whitened latent space.

Naive Bayes counts correlated words many times over, and so drifts toward the corpus's loudest
themes. After whitening, a loud theme counts no more than a quiet one.
"""

from dataclasses import dataclass

import numpy as np

from gefl.learn.linear import LinearModel
from gefl.methods.auto.latent import LatentSpace
from gefl.support.arrays import Array, Matrix

_DOCUMENTS_PER_DIRECTION = 10  # with fewer, the discriminant only repeats the labels it is given
_NEGLIGIBLE_VARIANCE = 1e-6


@dataclass(frozen=True)
class Discriminant:
    columns: Array
    whitening: Array
    """(columns, directions) takes features to coordinates with the identity as covariance."""
    centre: Array
    """(directions,) the mean of those coordinates."""

    @classmethod
    def of(cls, features: Matrix, space: LatentSpace) -> "Discriminant":
        space = space.strongest(max(1, features.shape[0] // _DOCUMENTS_PER_DIRECTION))
        points = space.coordinates(features)
        centre = points.mean(axis=0, dtype=np.float64).astype(np.float32)
        points -= centre
        variances, rotation = np.linalg.eigh(points.T @ points / len(points))
        varies = variances > _NEGLIGIBLE_VARIANCE
        rotation = rotation[:, varies] / np.sqrt(variances[varies])
        return cls(space.columns, space.axes @ rotation, centre @ rotation)

    @property
    def directions(self) -> int:
        return len(self.centre)

    def fit(self, totals: Array, class_sizes: Array) -> LinearModel:
        """Over all terms, from each class's sum of features and its number of documents."""
        means = (totals[self.columns] / class_sizes).T @ self.whitening - self.centre
        weights = np.zeros_like(totals)
        weights[self.columns] = self.whitening @ means.T
        return LinearModel(weights, -means @ self.centre - np.square(means).sum(axis=1) / 2)
