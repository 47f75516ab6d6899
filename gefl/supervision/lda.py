"""Section 4.1's candidate words that need no labels: by LDA topic, or by frequency."""

import math
import warnings
from importlib.util import find_spec

import numpy as np

from gefl.support.arrays import Array, Matrix
from gefl.support.cache import cached, digest
from gefl.support.errors import GeflError
from gefl.text.vocabulary import document_frequencies

_MAX_WORDS = 10_000
# Online LDA needs about the same number of updates, whatever the corpus's size.
_DOCUMENT_VISITS = 20_000
_MAX_PASSES = 5
_DOCUMENTS_PER_UPDATE = 500


def lda_candidates(counts: Matrix, topics: int = 50, seed: int = 0) -> Array:
    """The words' columns: each topic's first word, then each one's second, without repeats.

    Args:
        counts: (documents, words) the documents that LDA is fitted to.
        topics: How many topics it finds.
        seed: For its random start and the order of the documents.
    """
    if not find_spec("gensim"):
        raise GeflError(
            "LDA needs gensim, which has no build for Python 3.14 or later. Use Python 3.11 to "
            "3.13, or choose words in another way."
        )
    key = digest("lda", counts.shape, counts.indptr, counts.indices, counts.data, topics, seed)
    return cached(key, lambda: _fit(counts, topics, seed))


def round_robin(word_given_topic: Array) -> Array:
    """The columns of a (topics, words) array, by their best rank in any topic."""
    by_rank = np.argsort(-word_given_topic, axis=1, kind="stable").T.ravel()
    return by_rank[np.sort(np.unique(by_rank, return_index=True)[1])]


def frequency_candidates(counts: Matrix) -> Array:
    """The columns that occur, those in most documents first."""
    frequencies = document_frequencies(counts)
    return np.argsort(-frequencies, kind="stable")[: np.count_nonzero(frequencies)]


def sampled_by_frequency(counts: Matrix, rng: np.random.Generator) -> Array:
    """The columns that occur, drawn without replacement in proportion to their occurrences."""
    occurrences = counts.sum(axis=0)
    columns = np.flatnonzero(occurrences)
    # Sorting exponential waiting times at these rates is the same as drawing one by one.
    return columns[np.argsort(rng.exponential(1 / occurrences[columns]))]


def _fit(counts: Matrix, topics: int, seed: int) -> Array:
    from gensim.matutils import Sparse2Corpus
    from gensim.models import LdaModel

    words = frequency_candidates(counts)[:_MAX_WORDS]
    if not len(words):
        return words
    # Corpora often come sorted by class, which online updates must not see.
    rows = np.random.default_rng(seed).permutation(counts.shape[0])[:_DOCUMENT_VISITS]
    documents = list(Sparse2Corpus(counts[rows][:, words], documents_columns=False))
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        model = LdaModel(
            documents,
            num_topics=topics,
            id2word=dict(enumerate(words)),
            passes=min(_MAX_PASSES, math.ceil(_DOCUMENT_VISITS / len(rows))),
            chunksize=_DOCUMENTS_PER_UPDATE,
            eval_every=None,
            random_state=seed,
        )
    return words[round_robin(model.get_topics())]
