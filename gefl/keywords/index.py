"""Documents that are tokenised once, and then searched for keywords as often as those change."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

from gefl.keywords.patterns import Patterns, Sightings
from gefl.support.arrays import Array, Matrix
from gefl.text.tokens import normal_form
from gefl.text.vocabulary import (
    TextSettings,
    Vocabulary,
    count_terms,
    document_frequencies,
    in_batches,
)

_EVERY_TERM = TextSettings(stop_list=False, numbers=True, min_length=1)


class _Reading(NamedTuple):
    """The documents that have been read closely for some patterns, and the matches in them."""

    patterns: Patterns
    is_read: Array
    matches: pl.DataFrame


class TextIndex:
    """The counts of every term in `texts`, from which any keyword is found quickly."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        self._terms, self._counts = count_terms(texts, _EVERY_TERM)
        self._frequencies = document_frequencies(self._counts)
        self._last: _Reading | None = None

    def count(self, settings: TextSettings, patterns: Patterns) -> tuple[Vocabulary, Matrix]:
        """The sorted vocabulary and its counts, with a column for each pattern that occurs."""
        is_kept = self._terms.to_frame().select(settings.keeps(pl.col("term"))).to_series()
        is_kept = is_kept & ~self._terms.is_in(patterns.names)
        is_kept = is_kept.to_numpy() & (self._frequencies >= settings.min_documents)
        terms, counts = self._terms.filter(is_kept).to_list(), self._counts[:, is_kept]
        if not patterns:
            return Vocabulary(terms, patterns), counts
        counts.resize(counts.shape[0], len(terms) + len(patterns))
        vocabulary = Vocabulary([*terms, *patterns.names], patterns)
        counts = vocabulary.with_matches(counts, self.matches(patterns))
        occurs = document_frequencies(counts) > 0
        names = pl.concat([self._terms.filter(is_kept), pl.Series("term", patterns.names)])
        order = names.arg_sort().to_numpy()
        order = order[occurs[order]]
        moved = np.zeros(len(occurs), counts.indices.dtype)
        moved[order] = np.arange(len(order))
        cells = counts.data, moved[counts.indices], counts.indptr
        counts = sparse.csr_array(cells, (counts.shape[0], len(order)))
        counts.sort_indices()
        return Vocabulary(names.gather(order).to_list(), patterns), counts

    def matches(self, patterns: Patterns, remember: bool = True) -> pl.DataFrame:
        """All the matches, as `Patterns.read` gives them.

        Only documents that the change from the last remembered patterns can affect are read again.
        """
        seen = self._sightings(patterns)
        wanted = patterns.possible_rows(seen, lambda: self._normal_texts)
        is_read, earlier = self._still_valid(patterns) if remember else (np.zeros_like(wanted), [])
        rows = np.flatnonzero(wanted & ~is_read)
        fresh = in_batches(
            lambda batch, owners: patterns.read(batch, rows[owners]),
            [self.texts[row] for row in rows.tolist()],
        )
        reading = _Reading(patterns, wanted | is_read, pl.concat([*earlier, *fresh]))
        if remember:
            self._last = reading
        return pl.concat([reading.matches, patterns.single_word_matches(seen, reading.is_read)])

    def rows_with(self, patterns: Patterns) -> Array:
        """The documents that any of the patterns matches, in order."""
        return np.unique(self.matches(patterns, remember=False)["document"].to_numpy())

    @cached_property
    def _normal_texts(self) -> pl.Series:
        return normal_form(self.texts)

    def _sightings(self, patterns: Patterns) -> Sightings:
        return patterns.sightings(self._terms, lambda columns: self._counts[:, columns])

    def _still_valid(self, patterns: Patterns) -> tuple[Array, list[pl.DataFrame]]:
        last = self._last
        if not last or last.patterns.language != patterns.language or not last.is_read.any():
            return np.zeros(len(self.texts), bool), []
        is_read = last.is_read
        if changed := Patterns(last.patterns.name_of.keys() ^ patterns.name_of, patterns.language):
            seen = self._sightings(changed)
            is_read = is_read & ~changed.possible_rows(seen, lambda: self._normal_texts, True)
        kept = last.matches.filter(is_read[last.matches["document"].to_numpy()])
        numbers = pl.Series(patterns.names).search_sorted(pl.Series(last.patterns.names))
        return is_read, [kept.with_columns(pattern=numbers.cast(pl.Int32).gather(kept["pattern"]))]
