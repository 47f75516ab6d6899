"""The documents that the dense stages look at, so that their cost stops growing with the corpus."""

import numpy as np

from gefl.model.knowledge import Knowledge
from gefl.support.arrays import Array, Matrix

SAMPLE_SIZE = 50_000
_PER_KEYWORD = 20


def sample_rows(counts: Matrix, knowledge: Knowledge, size: int = SAMPLE_SIZE) -> Array:
    """Sorted rows: a seeded sample, the labelled documents, and some for every keyword."""
    if counts.shape[0] <= size:
        return np.arange(counts.shape[0])
    order = np.random.default_rng(0).permutation(counts.shape[0])
    by_keyword = counts[:, knowledge.associations.columns][order].tocsc()
    firsts = [rows[:_PER_KEYWORD] for rows in np.split(by_keyword.indices, by_keyword.indptr[1:-1])]
    drawn = order[np.concatenate([np.arange(size), *firsts])]
    return np.union1d(drawn, knowledge.labelled_rows)
