"""lda-features (section 4.1): the most prominent words of each topic, with no sight of labels."""

import math
import warnings
from importlib.util import find_spec

import numpy as np

from gefl.support.arrays import Array, Matrix
from gefl.support.cache import cached, digest
from gefl.support.errors import GeflError
from gefl.text.vocabulary import document_frequencies

_MAX_WORDS = 10_000
_DOCUMENT_VISITS = 20_000  # online LDA needs a number of updates, whatever the corpus's size
_MAX_PASSES = 5
_DOCUMENTS_PER_UPDATE = 500


def lda_candidates(counts: Matrix, topics: int = 50, seed: int = 0) -> Array:
    """Columns, round-robin over the topics by rank and without repeats."""
    if not find_spec("gensim"):
        raise GeflError(
            "LDA needs gensim, which has no build for Python 3.14 or later. Use Python 3.11 to "
            "3.13, or choose words in another way."
        )
    key = digest("lda", counts.shape, counts.indptr, counts.indices, counts.data, topics, seed)
    return cached(key, lambda: _fit(counts, topics, seed))


def round_robin(word_given_topic: Array) -> Array:
    by_rank = np.argsort(-word_given_topic, axis=1, kind="stable").T.ravel()
    return by_rank[np.sort(np.unique(by_rank, return_index=True)[1])]


def frequency_candidates(counts: Matrix) -> Array:
    """The columns that occur, those in most documents first."""
    frequencies = document_frequencies(counts)
    return np.argsort(-frequencies, kind="stable")[: np.count_nonzero(frequencies)]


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
