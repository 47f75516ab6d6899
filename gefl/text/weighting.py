"""How a document's counts become the features that the linear model sees."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse

from gefl.support.arrays import Array, Matrix

Frequency = Literal["count", "sublinear", "presence"]
Norm = Literal["none", "l1", "l2"]


@dataclass(frozen=True)
class Weighting:
    """Each step looks at one document alone. The defaults leave counts as they are."""

    frequency: Frequency = "count"
    """'sublinear' is 1 + log(count)."""
    idf: Array | None = None
    """(terms,) a factor for each column."""
    norm: Norm = "none"

    def apply(self, counts: Matrix) -> Matrix:
        values = counts.data
        if self.frequency != "count":
            values = 1 + np.log(values) if self.frequency == "sublinear" else np.ones_like(values)
        if self.idf is not None:
            values = values * self.idf.astype(values.dtype)[counts.indices]
        if self.norm != "none":
            power = 1 if self.norm == "l1" else 2
            lengths = _like(counts, np.abs(values) ** power).sum(axis=1) ** (1 / power)
            values = values / np.repeat(np.where(lengths, lengths, 1), np.diff(counts.indptr))
        return _like(counts, values)


def _like(counts: Matrix, values: Array) -> Matrix:
    return sparse.csr_array((values, counts.indices, counts.indptr), counts.shape)


def inverse_document_frequencies(counts: Matrix) -> Array:
    """(terms,) log((documents + 1) / frequency), or 0 for a term that is in no document.

    No constant is added, so a term that is in nearly every document counts for nearly nothing.
    """
    frequencies = np.bincount(counts.indices, minlength=counts.shape[1])
    idf = np.log((counts.shape[0] + 1) / np.maximum(frequencies, 1))
    return np.where(frequencies, idf, 0).astype(np.float32)


def tf_idf(counts: Matrix) -> Weighting:
    """Sublinear counts times the idf of these documents, at unit length."""
    return Weighting("sublinear", inverse_document_frequencies(counts), "l2")
