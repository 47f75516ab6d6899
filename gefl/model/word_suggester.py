"""The words that a model would learn most from, chosen as one designs an experiment.

Take a document's class to be a linear function of its position among the corpus's topics (LSA).
Labelling a word then measures that function, noisily, at the mean position of the word's documents.
A good word is one whose answer would most reduce the function's variance over the documents of
which the model is unsure: it is frequent, keeps to one topic, and lies where no earlier word did.
It must also be one that a person can place, so its documents should lean to a single class.
"""

from collections.abc import Collection, Sequence

import numpy as np
import polars as pl
from scipy import sparse
from scipy.special import entr

from gefl.keywords.patterns import Pattern, Patterns
from gefl.keywords.spelling import ENGLISH, word_families
from gefl.support.arrays import Array, Matrix
from gefl.text.constraint_weights import constraint_weights
from gefl.text.content_words import content_words
from gefl.text.latent import latent_space
from gefl.text.tokens import is_unspaced, overlaps
from gefl.text.vocabulary import document_frequencies
from gefl.text.weighting import tf_idf

_MAX_DOCUMENTS = 20_000
_MAX_WORDS = 10_000
_TOPICS = 50
_NOISE = 0.3
# A rare word's mean position and classes are shrunk as if it were in this many more documents.
_POSITION_SHRINKAGE = 20
_CLASS_SHRINKAGE = 5
_PURITY_POWER = 4


class WordSuggester:
    """Made once for a corpus; each word that it then chooses takes milliseconds.

    Args:
        counts: (documents, terms)
        terms: The term of each column. With them, it passes over stop words, numbers and pieces
            of words, and judges a word with all its forms, as a keyword would match them.
        texts: The documents, which show where words begin in a script without spaces.
        languages: The documents' languages, commonest first.
    """

    def __init__(
        self,
        counts: Matrix,
        terms: Sequence[str] = (),
        texts: Sequence[str] = (),
        languages: Sequence[str] = (ENGLISH,),
    ) -> None:
        self._rows = np.sort(np.random.default_rng(0).permutation(counts.shape[0])[:_MAX_DOCUMENTS])
        sample = counts[self._rows]
        frequencies = document_frequencies(sample)
        commonest_first = np.argsort(-frequencies, kind="stable")
        columns = commonest_first[: min(np.count_nonzero(frequencies), _MAX_WORDS)]
        sample, is_askable = sample[:, columns], np.ones(len(columns), bool)
        if terms:
            words = [terms[column] for column in columns.tolist()]
            is_askable = content_words(words, texts, languages)
            sample, kept = _forms_merged(sample, words, is_askable, languages[0])
            columns, is_askable = columns[kept], is_askable[kept]
        self._columns, self._is_askable = columns, is_askable
        self._terms = pl.Series([terms[c] for c in columns] if terms else [], dtype=pl.String)
        self._last_forms: dict[str, tuple[frozenset[str], Array]] = {}
        self._presence = constraint_weights(sample, "presence")
        self._frequencies = document_frequencies(self._presence).astype(np.float32)
        points = latent_space(tf_idf(self._presence).apply(self._presence), _TOPICS).coordinates()
        self._documents = points - points.mean(axis=0)
        sizes = self._frequencies + _POSITION_SHRINKAGE
        self._words = self._presence.T @ self._documents / sizes[:, None]

    def next_words(
        self,
        probabilities: Array | None,
        shown: Collection[int],
        count: int = 1,
        classes: Sequence[int] | None = None,
        language: str = ENGLISH,
        caution: float = 1,
    ) -> Array:
        """Up to `count` columns, best first. Each choice allows for those before it.

        Args:
            probabilities: The model's (documents, classes), or None if there is no model yet.
            shown: The columns that are keywords already, or were turned down.
            count: How many to choose.
            classes: Those to find words for; by default all, and the weakest most.
            language: Whose inflections make two terms one word.
            caution: From 0, to explore the topics, to 1, to keep to words of a single class.
        """
        probabilities = self._sampled(probabilities)
        doubt = entr(probabilities).sum(axis=1) + np.float32(1e-6)
        relevance = self._presence.T @ doubt / self._frequencies
        spread = (self._documents.T * doubt) @ self._documents
        purity, leaning = self._leanings(probabilities, classes)
        need, trust = weakness(probabilities)[leaning], caution * _trust(probabilities, classes)
        # The model is less sure of a weak class everywhere, which is no fault of its words.
        purity = purity / np.maximum(1 - need, 1e-3)

        taken = np.isin(self._columns, list(shown))
        is_open = self._is_askable & ~taken
        chosen: list[int] = []
        while len(chosen) < count and is_open.any():
            rivals = np.bincount(leaning[taken], minlength=probabilities.shape[1])[leaning]
            gain = relevance * _variance_removed(self._words, self._words[taken], spread)
            worth = np.sqrt(gain) * (purity**_PURITY_POWER * need / (1 + rivals)) ** trust
            chosen.append(best := int(np.where(is_open, worth, -1).argmax()))
            taken[best], is_open[best] = True, False
            if len(self._terms) and len(chosen) < count:
                is_open &= ~self._are_forms([self._terms[best]], language)
        return self._columns[chosen]

    def forms_of(self, words: Collection[str], language: str = ENGLISH) -> Array:
        """The candidate columns that one of `words` matches or, as in Chinese, overlaps."""
        # A session's answers only grow, so the words of the last call need no matching again.
        known, found = self._last_forms.get(language, (frozenset(), False))
        if not known.issubset(words):
            known, found = frozenset(), False
        found = found | self._are_forms([word for word in words if word not in known], language)
        if len(words) > 1:
            self._last_forms[language] = frozenset(words), found
        return self._columns[found]

    def _are_forms(self, words: Collection[str], language: str) -> Array:
        found = Patterns(map(Pattern, words), language).match_whole(self._terms)
        found |= self._terms.is_in(list(words)).to_numpy()  # An emoji is a term, but no word.
        for word in filter(is_unspaced, words):
            found |= [overlaps(term, word) for term in self._terms.to_list()]
        return found

    def _sampled(self, probabilities: Array | None) -> Array:
        if probabilities is None:
            return np.full((len(self._rows), 2), 0.5, np.float32)
        return probabilities[self._rows].astype(np.float32)

    def _leanings(self, probabilities: Array, classes: Sequence[int] | None) -> tuple[Array, Array]:
        """Each word's likeliest class of those wanted, and that class's share of its documents."""
        totals = self._presence.T @ probabilities + _CLASS_SHRINKAGE * probabilities.mean(axis=0)
        shares = totals / (self._frequencies + _CLASS_SHRINKAGE)[:, None]
        wanted = np.arange(shares.shape[1]) if classes is None else np.array(classes)
        return shares[:, wanted].max(axis=1), wanted[shares[:, wanted].argmax(axis=1)]


def weakness(probabilities: Array) -> Array:
    """(classes,) 1 less the mean probability of a class in its own documents."""
    return 1 - (probabilities**2).sum(axis=0) / (probabilities.sum(axis=0) + 1e-3)


def _trust(probabilities: Array, classes: Sequence[int] | None) -> float:
    """How far to follow the model, from 0 to 1. It is low if it finds only some of the classes."""
    if classes is not None and len(classes) == 1:
        return 1
    leads = probabilities > np.sort(probabilities, axis=1)[:, [-2]]
    return float(leads.any(axis=0).mean()) ** 4


def _variance_removed(points: Array, measured: Array, spread: Array) -> Array:
    """How much a measurement at each point w would reduce the variance over the documents.

    It is w'S C S w / (w'S w + noise), where S is the posterior covariance given the points that
    are `measured` already, and C is the `spread` of the documents.
    """
    precision = np.eye(len(spread), dtype=np.float32) + measured.T @ measured / _NOISE
    gains = points @ np.linalg.inv(precision)
    return np.abs(np.vecdot(gains @ spread, gains)) / (np.vecdot(gains, points) + _NOISE)


def _forms_merged(
    counts: Matrix, words: Sequence[str], is_content: Array, language: str
) -> tuple[Matrix, Array]:
    """Counts in which a content word's first form stands for all, and the columns that are left."""
    owners, content = np.arange(len(words)), np.flatnonzero(is_content)
    owners[content] = content[word_families([words[n] for n in content.tolist()], language)]
    kept, merged_columns = np.unique(owners, return_inverse=True)
    return counts @ sparse.eye_array(len(kept), dtype=np.float32, format="csr")[
        merged_columns
    ], kept
