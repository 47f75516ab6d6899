"""Latent semantic analysis: the directions along which a corpus's documents differ most."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse
from threadpoolctl import threadpool_limits

from gefl.support.arrays import Array, Matrix, unit_length

_SPARE_DIRECTIONS = 10
_POWER_STEPS = 4
_NEGLIGIBLE = 1e-3
_NGRAM_LENGTHS = (3, 4, 5)
_NGRAM_STARTS = range(14)
_WHOLE_WORD = 0.55
"""The weight of the whole term beside its n-grams, which keeps 'who' and 'where' apart."""


class LatentSpace(NamedTuple):
    """The leading part of a singular value decomposition, the strongest direction first."""

    left: Array
    """(documents, directions) with orthonormal columns."""
    singular_values: Array

    def coordinates(self, directions: int | None = None, power: float = 1) -> Array:
        """(documents, directions) unit vectors. A `power` under 1 evens out the directions."""
        return unit_length(self.left[:, :directions] * self.singular_values[:directions] ** power)


def latent_space(features: Matrix, directions: int, ngrams: Matrix | None = None) -> LatentSpace:
    """A truncated singular value decomposition of the documents.

    It is found by randomised subspace iteration (Halko, Martinsson and Tropp, 2011), from a fixed
    seed.

    Args:
        features: (documents, terms)
        directions: How many to find. There are fewer where the documents span fewer.
        ngrams: (terms, n-grams) If given, the space is that of `features @ ngrams`.
    """
    # This is imported late, since numba is slow to import.
    from gefl.support.product import multiply

    factors = [features] if ngrams is None else [features, ngrams]
    steps = [*(factor.T.tocsr() for factor in factors), *reversed(factors)]

    def times_gram(block: Array) -> Array:
        return reduce(lambda product, step: multiply(step, product), steps, block)

    shape = features.shape[0], min(directions + _SPARE_DIRECTIONS, features.shape[0])
    basis = np.random.default_rng(0).standard_normal(shape, np.float32)
    # With more threads, the result would depend on the number of cores.
    with threadpool_limits(1, user_api="blas"):
        for _ in range(_POWER_STEPS):
            basis = _orthonormal(times_gram(basis))
            if not basis.size:
                return LatentSpace(np.zeros((len(basis), 1), np.float32), np.ones(1, np.float32))
        squares, rotation = np.linalg.eigh(basis.T @ times_gram(basis))
        order = np.flatnonzero(squares > _NEGLIGIBLE**2 * squares[-1])[::-1][:directions]
        return LatentSpace(basis @ rotation[:, order], np.sqrt(squares[order]))


def character_ngrams(terms: Sequence[str]) -> Matrix:
    """(terms, n-grams) each term itself and its runs of 3 to 5 characters, at unit length."""
    term = pl.col("term")
    marked = pl.DataFrame({"term": [f"<{t}>" for t in terms]}, {"term": pl.String})
    marked = marked.with_row_index("row")
    runs = [
        marked.filter(term.str.len_chars() >= start + n).select("row", term.str.slice(start, n))
        for n in _NGRAM_LENGTHS
        for start in _NGRAM_STARTS
    ]
    share = ((1 - _WHOLE_WORD) / pl.len().over("row")).cast(pl.Float32)
    cells = pl.concat(runs).select(share.sqrt(), "row", term.rank("dense"))
    values, rows, columns = (column.to_numpy() for column in cells)
    parts = sparse.csr_array((values, (rows, columns)), (len(terms), columns.max(initial=0) + 1))
    wholes = sparse.eye_array(len(terms), dtype=np.float32) * np.float32(_WHOLE_WORD**0.5)
    return sparse.hstack([wholes, parts], format="csr")


def _orthonormal(block: Array) -> Array:
    """A basis of its columns, by their Gram matrix: several times quicker than QR."""
    wide = block.astype(np.float64)
    squares, rotation = np.linalg.eigh(wide.T @ wide)
    kept = squares > 1e-12 * squares[-1]
    return block @ (rotation[:, kept] / np.sqrt(squares[kept])).astype(np.float32)
