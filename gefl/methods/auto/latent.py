"""Latent semantic analysis: the directions along which a corpus's documents differ most."""

from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from gefl.support.arrays import Array, Matrix
from gefl.support.product import multiply
from gefl.text.vocabulary import document_frequencies

_MOST_TERMS = 20_000
_NEGLIGIBLE = 1e-3


@dataclass(frozen=True)
class LatentSpace:
    columns: Array
    """The terms that take part: the most frequent."""
    axes: Array
    """(columns, directions) orthonormal, the strongest first."""
    singular_values: Array

    @classmethod
    def of(cls, features: Matrix, directions: int) -> "LatentSpace":
        """Has fewer directions than asked for where the documents span fewer."""
        from sklearn.utils.extmath import randomized_svd  # slow, and no other method needs it

        by_frequency = np.argsort(-document_frequencies(features), kind="stable")
        columns = np.sort(by_frequency[:_MOST_TERMS])
        directions = min(directions, features.shape[0], len(columns))
        kept = features[:, columns]
        with threadpool_limits(1, user_api="blas"):  # the import may have loaded another BLAS
            _, values, axes = randomized_svd(kept, directions, n_iter=4, random_state=0)
        return cls(columns, axes.T, values).strongest(np.sum(values > _NEGLIGIBLE * values[0]))

    def strongest(self, directions: int) -> "LatentSpace":
        axes = np.ascontiguousarray(self.axes[:, :directions])
        return LatentSpace(self.columns, axes, self.singular_values[:directions])

    def coordinates(self, features: Matrix) -> Array:
        return multiply(features[:, self.columns], self.axes)

    def unit_vectors(self, features: Matrix) -> Array:
        """Coordinates scaled so that the strongest directions do not drown the others."""
        points = self.coordinates(features) / np.sqrt(self.singular_values)
        return points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-12)
