"""A preconditioner that keeps a few very long documents from setting everyone's step length.

Curvature along a document grows with its squared length: in 20 Newsgroups, a millionfold from the
median post to a uuencoded one. With L the longest documents' rows, L-BFGS starts each iteration
from I - L'(LL' + tI)⁻¹L, which treats them as if their squared length were t. The objective and
its minima stay the same.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from gefl.learn.spaces import RowProducts, Space
from gefl.support.arrays import Array, Matrix

_MAX_DOCUMENTS = 40
_TIMES_MEDIAN = 30
_MAX_FACTOR = 1e5  # Stronger damping would leave more rounding error than signal in float32.


@dataclass(frozen=True)
class Damping:
    """The preconditioner. With no long documents it is the identity."""

    long_documents: RowProducts | None = None
    inverse: Array | None = None

    @classmethod
    def of(cls, features: Matrix | Array, space: Space) -> "Damping":
        squared_lengths = (features * features).sum(axis=1, dtype=np.float64)
        if not squared_lengths.any():
            return cls()
        threshold = _TIMES_MEDIAN * np.median(squared_lengths[squared_lengths > 0])
        rows = np.argsort(-squared_lengths, kind="stable")[:_MAX_DOCUMENTS]
        if not len(rows := rows[squared_lengths[rows] > threshold]):
            return cls()
        longest = sparse.csr_array(features[rows], dtype=np.float64)
        # The 1 comes from the intercept's column of ones.
        gram = (longest @ longest.T).toarray() + 1
        usual = max(threshold, np.delete(squared_lengths, rows).max())
        shift = np.diag(np.maximum(usual, squared_lengths[rows] / _MAX_FACTOR))
        return cls(space.rows(rows), np.linalg.inv(gram + shift))

    def apply(self, vector: Array) -> None:
        if self.long_documents:
            excess = self.inverse @ self.long_documents.logits(vector)
            self.long_documents.add(vector, -excess.astype(np.float32))

    def reduction(self, vector: Array) -> float:
        """How much damping one factor lowers the vector's inner product with itself."""
        if not self.long_documents:
            return 0
        logits = self.long_documents.logits(vector)
        return float(np.vdot(logits, self.inverse @ logits))
