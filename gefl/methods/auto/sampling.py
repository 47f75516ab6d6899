"""The documents that the dense stages look at, so that their cost stops growing with the corpus."""

import numpy as np

from gefl.supervision.knowledge import Knowledge
from gefl.support.arrays import Array, Matrix

_SIZE = 50_000
_PER_KEYWORD = 20


def sample_rows(counts: Matrix, knowledge: Knowledge) -> Array:
    """Sorted rows: a seeded sample, the labelled documents, and some for every keyword."""
    order = np.random.default_rng(0).permutation(np.flatnonzero(np.diff(counts.indptr)))
    by_keyword = counts[:, knowledge.associations.columns][order].tocsc()
    firsts = [rows[:_PER_KEYWORD] for rows in np.split(by_keyword.indices, by_keyword.indptr[1:-1])]
    drawn = np.concatenate([order[:_SIZE], *(order[rows] for rows in firsts)])
    return np.union1d(drawn, knowledge.labelled_rows)
