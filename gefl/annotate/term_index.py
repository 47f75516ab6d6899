"""Find any word or phrase in the documents, without counting them all again."""

from collections.abc import Collection

import numpy as np
from scipy import sparse

from gefl.annotate.preview import PREVIEW_METHOD
from gefl.model.training import CountedTexts, count_texts
from gefl.supervision.knowledge import keyword_terms
from gefl.supervision.words import Words
from gefl.support.arrays import Array
from gefl.text.vocabulary import Vocabulary


class TermIndex:
    def __init__(self, texts: list[str]) -> None:
        self._texts = texts
        self.counted = count_texts(texts, None, PREVIEW_METHOD)
        self._by_column = self.counted.counts.tocsc()
        self._extra_columns: dict[str, sparse.csc_array] = {}
        """Of phrases, numbers and stop words, which are counted only on request."""

    def rows_with(self, term: str) -> Array:
        if (column := self.counted.vocabulary.columns.get(term)) is not None:
            return self._by_column.indices[slice(*self._by_column.indptr[column : column + 2])]
        self._count_extra([term])
        return self._extra_columns[term].indices

    def counted_for(self, words: Words) -> CountedTexts:
        """The counts with a column for every keyword that occurs."""
        vocabulary, counts = self.counted
        extra = sorted({t for t in keyword_terms(words).values() if t not in vocabulary.columns})
        self._count_extra(extra)
        if not (found := [term for term in extra if self._extra_columns[term].nnz]):
            return self.counted
        columns = sparse.hstack([self._extra_columns[term] for term in found], format="csr")
        return CountedTexts(
            Vocabulary([*vocabulary.terms, *found]), sparse.hstack([counts, columns], format="csr")
        )

    def _count_extra(self, terms: Collection[str]) -> None:
        if not (new := [term for term in terms if term not in self._extra_columns]):
            return
        rows = np.unique(np.concatenate([self._candidate_rows(term) for term in new]))
        found = Vocabulary(new).count([self._texts[row] for row in rows]).tocoo()
        cells = rows[found.row].astype(np.int32), found.col
        columns = sparse.csc_array((found.data, cells), (len(self._texts), len(new)))
        self._extra_columns |= {term: columns[:, [number]] for number, term in enumerate(new)}

    def _candidate_rows(self, term: str) -> Array:
        """A phrase can only be where its rarest word is; other text is searched for roughly."""
        words = term.split() or [term]
        if known := [word for word in words if word in self.counted.vocabulary.columns]:
            return min(map(self.rows_with, known), key=len)
        return np.flatnonzero([not t.isascii() or words[0] in t.lower() for t in self._texts])
