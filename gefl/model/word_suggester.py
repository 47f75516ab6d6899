"""The words that a model would learn most from, chosen as one designs an experiment.

Take a document's class to be a linear function of its place among the corpus's topics (LSA).
Labelling a word then measures that function, noisily, at the mean place of the word's documents.
The best next word is the one whose answer would most reduce the function's variance over the
documents of which the model is unsure. So a word scores when it is frequent, keeps to one topic,
and lies where no earlier word did. The classes that the model predicts play no part: following
them would only confirm its mistakes.
"""

from collections.abc import Collection

import numpy as np
from scipy.special import entr
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from gefl.supervision.lda import frequency_candidates
from gefl.support.arrays import Array, Matrix
from gefl.text.constraint_weights import constraint_weights

_MAX_DOCUMENTS = 20_000
_MAX_WORDS = 10_000
_TOPICS = 50
_SHRINKAGE = 20  # in documents; the mean place of a rare word says little
_NOISE = 0.3


class WordSuggester:
    """Made once for a corpus; each call of `next_words` then takes milliseconds."""

    def __init__(self, counts: Matrix) -> None:
        self._rows = np.sort(np.random.default_rng(0).permutation(counts.shape[0])[:_MAX_DOCUMENTS])
        sample = counts[self._rows]
        self._columns = frequency_candidates(sample)[:_MAX_WORDS]
        self._presence = constraint_weights(sample[:, self._columns], "presence")
        self._frequencies = self._presence.sum(axis=0)
        self._documents = _places(self._presence, self._frequencies)
        self._words = self._presence.T @ self._documents / (self._frequencies + _SHRINKAGE)[:, None]

    def next_words(
        self, probabilities: Array | None, shown: Collection[int], count: int = 1
    ) -> Array:
        """Up to `count` columns not yet `shown`, best first; each allows for those before it.

        `probabilities` is the model's (documents, classes), or None if there is no model yet.
        """
        doubt = np.ones(len(self._rows), np.float32)
        if probabilities is not None:
            doubt = entr(probabilities[self._rows]).sum(axis=1).astype(np.float32)
        relevance = self._presence.T @ doubt / self._frequencies
        spread = (self._documents.T * doubt) @ self._documents
        taken = np.isin(self._columns, list(shown))
        chosen = []
        for _ in range(min(count, int(np.count_nonzero(~taken)))):
            gains = relevance * self._variance_removed(self._words[taken], spread)
            chosen.append(np.where(taken, -np.inf, gains).argmax())
            taken[chosen[-1]] = True
        return self._columns[chosen]

    def _variance_removed(self, measured: Array, spread: Array) -> Array:
        """By each word: w'S C S w / (w'S w + noise), for posterior covariance S and `spread` C."""
        precision = np.eye(len(spread), dtype=np.float32) + measured.T @ measured / _NOISE
        reach = self._words @ np.linalg.inv(precision)
        return np.vecdot(reach @ spread, reach) / (np.vecdot(reach, self._words) + _NOISE)


def _places(presence: Matrix, frequencies: Array) -> Array:
    """(documents, topics) unit vectors, less their mean."""
    if not presence.nnz:
        return np.zeros((presence.shape[0], 1), np.float32)
    weighted = normalize((presence * np.log(presence.shape[0] / frequencies)).tocsr())
    left, values, _ = randomized_svd(weighted, _TOPICS, n_iter=3, random_state=0)
    places = normalize(left * values).astype(np.float32)
    return places - places.mean(axis=0)
