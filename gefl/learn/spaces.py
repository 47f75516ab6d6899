"""Two ways to hold a vector of weights. The optimiser takes the same steps in either."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np
from scipy import sparse

from gefl.learn.linear import LinearModel
from gefl.support.arrays import Array, Matrix
from gefl.support.product import multiply


class RowProducts(NamedTuple):
    """A space's two products, for a few of its documents."""

    add: Callable[[Array, Array], None]
    """Adds to a vector, in place, these documents times (rows, classes) coefficients."""
    logits: Callable[[Array], Array]


class Space(Protocol):
    """The operations on vectors of weights that the optimiser needs."""

    def from_documents(self, coefficients: Array) -> Array:
        """The vector X'A for (documents, classes) coefficients A, where X has a column of ones."""

    def logits(self, vector: Array) -> Array:
        """X times the vector."""

    def dot(self, left: Array, right: Array) -> float:
        """The inner product of the weights that two vectors stand for."""

    def rows(self, rows: Array) -> RowProducts: ...

    def model(self, vector: Array) -> LinearModel: ...


def smallest_space(features: Matrix | Array) -> Space:
    """The form in which vectors of weights for these features are shortest."""
    if isinstance(features, np.ndarray):
        return WeightSpace(features)
    frequencies = np.bincount(features.indices, minlength=features.shape[1])
    if 2 * features.shape[0] < np.count_nonzero(frequencies):
        return DocumentSpace(features)
    return WeightSpace(features)


class WeightSpace:
    """A vector is the intercept above the weights of the columns in use."""

    def __init__(self, features: Matrix | Array, min_documents: int = 1) -> None:
        self._n_features = features.shape[1]
        self._by_document: Matrix | Array
        self._by_feature: Matrix | Array
        ones = np.ones((1, features.shape[0]), np.float32)
        if isinstance(features, np.ndarray):
            self._columns = np.arange(self._n_features)
            self._by_document = np.hstack([ones.T, features])
            self._by_feature = self._by_document.T
            return
        by_feature = features.T.tocsr()
        frequencies = np.diff(by_feature.indptr)
        # Frequent words first, so that the rows that products read most share the CPU's cache.
        in_use = np.flatnonzero(frequencies >= min_documents)
        self._columns = in_use[np.argsort(-frequencies[in_use], kind="stable")]
        stacked = sparse.vstack([sparse.csr_array(ones), by_feature[self._columns]], "csr")
        self._by_feature, self._by_document = stacked, stacked.T.tocsr()
        self.left_out = by_feature[(frequencies > 0) & (frequencies < min_documents)]

    def from_documents(self, coefficients: Array) -> Array:
        return multiply(self._by_feature, coefficients)

    def logits(self, vector: Array) -> Array:
        return multiply(self._by_document, vector)

    def dot(self, left: Array, right: Array) -> float:
        return float(np.vdot(left, right))

    def rows(self, rows: Array) -> RowProducts:
        by_document = sparse.csr_array(self._by_document[rows])
        by_feature = by_document.T.tocsr()

        def add(vector: Array, coefficients: Array) -> None:
            vector += multiply(by_feature, coefficients)

        return RowProducts(add, partial(multiply, by_document))

    def model(self, vector: Array) -> LinearModel:
        weights = np.zeros((self._n_features, vector.shape[1]), np.float32)
        weights[self._columns] = vector[1:]
        return LinearModel(weights, vector[0].copy())


class DocumentSpace:
    """A vector is the pair (A, XX'A), standing for the weights X'A.

    Under a Gaussian prior and from a zero start, weights never leave that span, and the pair is
    the shorter form when there are more words than documents. A word that occurs in one document
    adds only to the diagonal of XX', so the products skip it at no loss.
    """

    def __init__(self, features: Matrix) -> None:
        self._features = features
        self._shared = WeightSpace(features, min_documents=2)
        self._diagonal = self._shared.left_out.power(2).sum(axis=0)[:, np.newaxis]

    def from_documents(self, coefficients: Array) -> Array:
        logits = self._shared.logits(self._shared.from_documents(coefficients))
        logits += self._diagonal * coefficients
        return np.stack([coefficients, logits])

    def logits(self, vector: Array) -> Array:
        return vector[1]

    def dot(self, left: Array, right: Array) -> float:
        return float(np.vdot(left[0], right[1]))

    def rows(self, rows: Array) -> RowProducts:
        own = np.equal.outer(np.arange(len(self._diagonal)), rows).astype(np.float32)
        kernel = self.from_documents(own)[1]  # These are the rows' columns of XX'.

        def add(vector: Array, coefficients: Array) -> None:
            vector[0, rows] += coefficients
            vector[1] += kernel @ coefficients

        return RowProducts(add, lambda vector: vector[1, rows])

    def model(self, vector: Array) -> LinearModel:
        return LinearModel(self._features.T @ vector[0], vector[0].sum(axis=0))
