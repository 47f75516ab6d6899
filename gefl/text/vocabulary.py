"""Terms become the columns of a sparse matrix of counts."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import Protocol, TypeVar

import numpy as np
import polars as pl
from scipy import sparse

from gefl.support.arrays import Array, Matrix
from gefl.support.threads import refuse_forked_process, thread_map
from gefl.text import stop_words
from gefl.text.tokens import (
    UNSPACED,
    distinct_terms,
    normalise,
    occurrences,
    phrases_among,
)

_BATCH_CHARACTERS = 2_000_000

Result = TypeVar("Result")


@dataclass(frozen=True)
class TextSettings:
    """Which terms become columns. The defaults are those of the paper's experiments."""

    stop_list: bool = True
    numbers: bool = False
    """Keep words that hold a digit."""
    min_length: int = 2
    min_documents: int = 1

    def keeps(self, term: pl.Expr) -> pl.Expr:
        """Whether a term has a column, if it is in enough documents."""
        # One Chinese character or emoji can be a word.
        is_symbol = term.str.contains(rf"^(?:{UNSPACED}|\p{{Emoji_Presentation}})")
        passes = (term.str.len_chars() >= self.min_length) | is_symbol
        if self.stop_list:
            passes &= ~term.is_in(stop_words.ENGLISH)
        if not self.numbers:
            passes &= ~term.str.contains(r"\p{N}")
        return passes


class KeywordMatcher(Protocol):
    """What counting needs of keywords. `gefl.keywords.patterns.Patterns` provides it."""

    names: list[str]
    language: str

    def fill_a_slot(self, terms: pl.Series) -> Array:
        """(terms,) true for those that are a word of some keyword, in any of its forms."""

    def matches(
        self, texts: Sequence[str], terms: pl.Series, counts_of: Callable[[Array], Matrix]
    ) -> pl.DataFrame:
        """A row for each match in `texts`, which hold `terms`."""


class _NoKeywords:
    """The matcher of a vocabulary of plain terms."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.language = "none"

    def __len__(self) -> int:
        return 0

    def fill_a_slot(self, terms: pl.Series) -> Array:
        return np.zeros(len(terms), bool)

    def matches(
        self, texts: Sequence[str], terms: pl.Series, counts_of: Callable[[Array], Matrix]
    ) -> pl.DataFrame:
        return pl.DataFrame()


class Vocabulary:
    """The term of each column.

    Args:
        terms: What each column counts.
        patterns: Keywords. A column that bears the name of one counts that pattern's matches, and
            a word that a keyword matches by itself is not counted a second time as a plain term.
    """

    def __init__(self, terms: Sequence[str], patterns: KeywordMatcher | None = None) -> None:
        self.terms = list(terms)
        self.patterns: KeywordMatcher = _NoKeywords() if patterns is None else patterns

    def __len__(self) -> int:
        return len(self.terms)

    def __reduce__(self) -> tuple[type, tuple[list[str], KeywordMatcher]]:
        return Vocabulary, (self.terms, self.patterns)

    @cached_property
    def columns(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.terms)}

    def count(self, texts: Sequence[str]) -> Matrix:
        """float32 counts, one row for each text. Unknown terms are passed over."""
        refuse_forked_process()
        chunks, owners = _chunks(texts)
        return _joined(thread_map(self._count_batch, _batches(chunks)), owners)

    def with_matches(self, counts: Matrix, matches: pl.DataFrame) -> Matrix:
        """Move what the patterns matched from the columns of plain terms to their own."""
        if matches.is_empty():
            return counts
        forms = matches["form"].unique().to_list()
        words = [
            form for form, term in zip(forms, normalise(forms), strict=True) if " " not in term
        ]
        within = occurrences(words)
        # A Chinese keyword takes the n-grams within it. Its single characters stay, since they
        # lead to related words.
        is_character = np.array([len(word) == 1 for word in words], bool)[within["document"]]
        within = within.filter(
            pl.col("is_word") | (pl.col("term").str.len_chars() > 1) | is_character
        )
        plain = [self._plain_columns.get(term, -1) for term in within["term"].to_list()]
        form = pl.Series(words, dtype=pl.String).gather(within["document"])
        parts = pl.DataFrame({"form": form, "column": np.array(plain, np.int32)})
        taken = matches.join(parts.filter(pl.col("column") >= 0), on="form")
        given = matches.with_columns(column=self._pattern_columns[matches["pattern"].to_numpy()])
        given = given.filter(pl.col("column") >= 0, is_outdone=False)
        changes = given.vstack(taken.with_columns(-pl.col("count")))
        rows, columns, values = (
            changes[name].to_numpy() for name in ("document", "column", "count")
        )
        counts = counts + sparse.csr_array((values, (rows, columns)), counts.shape)
        # A count is negative where two keywords, such as '$50' and '50%', took the same word.
        if (counts.data < 0).any():
            counts = counts.maximum(0)
        return counts

    @cached_property
    def _plain_columns(self) -> dict[str, int]:
        plain = self.columns.copy()
        for name in self.patterns.names:
            plain.pop(name, None)
        return plain

    @cached_property
    def _pattern_columns(self) -> Array:
        return np.array([self.columns.get(name, -1) for name in self.patterns.names], np.int32)

    @cached_property
    def _known(self) -> tuple["_Lookup", Array, Array]:
        """Terms, their plain columns (-1 for none), and whether a pattern may match them.

        Stop words are among them, because every unknown term needs a closer look.
        """
        known = dict.fromkeys([*stop_words.ENGLISH, *self.patterns.names], -1) | self._plain_columns
        terms = pl.Series(list(known), dtype=pl.String)
        columns = np.array([*known.values(), -1], np.int32)
        return _Lookup(terms), columns, np.append(self.patterns.fill_a_slot(terms), False)

    @cached_property
    def _phrases(self) -> list[str]:
        return phrases_among(self._plain_columns)

    def _count_batch(self, batch: Sequence[str]) -> Matrix:
        found, patterns = occurrences(batch, self._phrases), self.patterns
        lookup, columns, may_match = self._known
        positions = lookup.positions(found["term"])
        counts = _counts(found, columns.take(positions), (len(batch), len(self)))
        if not patterns.names:
            return counts
        is_new_word = (positions < 0) & found["is_word"].to_numpy()
        rest = found.filter(may_match.take(positions) | is_new_word)
        terms = distinct_terms(rest["term"])
        matches = patterns.matches(
            batch, terms, lambda some: _counts_of(terms[some], rest, len(batch))
        )
        return self.with_matches(counts, matches)


def build_vocabulary(
    texts: Sequence[str], settings: TextSettings | None = None, keep: Collection[str] = ()
) -> tuple[Vocabulary, Matrix]:
    """The sorted vocabulary of `texts`, and their counts in it.

    Terms in `keep` (normalised keywords, phrases too) are exempt from `settings`: each one that
    occurs at all has a column.
    """
    terms, counts = count_terms(texts, settings or TextSettings(), keep)
    return Vocabulary(terms.to_list()), counts


def count_terms(
    texts: Sequence[str], settings: TextSettings, keep: Collection[str] = ()
) -> tuple[pl.Series, Matrix]:
    """As `build_vocabulary`, with the terms left in a Series."""
    refuse_forked_process()
    phrases = phrases_among(sorted(set(keep)))
    is_kept = pl.col("term").is_in(list(keep))

    def count_batch(batch: Sequence[str]) -> tuple[pl.DataFrame, Matrix]:
        found = occurrences(batch, phrases)
        distinct = distinct_terms(found["term"]).to_frame()
        terms = distinct.filter(settings.keeps(pl.col("term")) | is_kept).sort("term")
        counts = _counts_of(terms["term"], found, len(batch))
        return terms.with_columns(documents=document_frequencies(counts)), counts

    chunks, owners = _chunks(texts)
    batches = thread_map(count_batch, _batches(chunks))
    terms = (
        pl.concat([batch_terms for batch_terms, _ in batches])
        .group_by("term")
        .agg(pl.col("documents").sum())
        .filter((pl.col("documents") >= settings.min_documents) | is_kept)["term"]
        .sort()
    )
    everywhere = _Lookup(terms)
    blocks = thread_map(lambda batch: _renumber(batch[1], batch[0]["term"], everywhere), batches)
    return terms, _joined(blocks, owners)


def document_frequencies(counts: Matrix) -> Array:
    """How many documents hold each column's term."""
    return np.bincount(counts.indices, minlength=counts.shape[1])


def in_batches(
    function: Callable[[Sequence[str], Array], Result], texts: Sequence[str]
) -> list[Result]:
    """Call `function`, in threads, on short runs of texts and on their positions in `texts`."""
    chunks, owners = _chunks(texts)
    positions = np.arange(len(texts)) if owners is None else owners
    batches = _batches(chunks)
    parts = np.split(positions, np.cumsum([len(batch) for batch in batches])[:-1])
    return thread_map(lambda both: function(*both), list(zip(batches, parts, strict=True)))


def _chunks(texts: Sequence[str]) -> tuple[Sequence[str], Array | None]:
    """The texts, with any that is longer than a batch cut up, and then the text of each chunk."""
    if max(map(len, texts), default=0) <= _BATCH_CHARACTERS:
        return texts, None
    chunk = re.compile(
        rf".{{1,{_BATCH_CHARACTERS}}}(?:\s|\Z)|.{{1,{_BATCH_CHARACTERS}}}", re.DOTALL
    )
    cut = [chunk.findall(text) or [""] for text in texts]
    return list(chain.from_iterable(cut)), np.repeat(np.arange(len(cut)), list(map(len, cut)))


def _joined(blocks: list[Matrix], owners: Array | None) -> Matrix:
    counts = sparse.vstack(blocks, format="csr")
    if owners is None:
        return counts
    rows = np.repeat(owners, np.diff(counts.indptr)).astype(counts.indices.dtype)
    return sparse.csr_array(
        (counts.data, (rows, counts.indices)), (owners[-1] + 1, counts.shape[1])
    )


def _batches(texts: Sequence[str]) -> list[Sequence[str]]:
    """Runs of texts small enough that their tokens take little memory."""
    batch_numbers = np.cumsum([len(text) + 1 for text in texts]) // _BATCH_CHARACTERS
    bounds = [0, *(np.flatnonzero(np.diff(batch_numbers)) + 1), len(texts)]
    return [texts[start:stop] for start, stop in pairwise(bounds)]


class _Lookup:
    """Finds terms by their 64-bit hashes, several times quicker than a join or a dict would."""

    def __init__(self, terms: pl.Series) -> None:
        self.size, keys = len(terms), terms.hash().to_numpy()
        order = np.argsort(keys)
        self._keys = np.append(keys[order], np.iinfo(np.uint64).max)
        self._positions = np.append(order, -1).astype(np.int32)
        bits = len(terms).bit_length() + 2
        self._shift = np.uint64(64 - bits)
        sizes = np.bincount((keys >> self._shift).view(np.int64), minlength=2**bits)
        self._first_of_bucket = (np.cumsum(sizes) - sizes).astype(np.int32)

    def positions(self, terms: pl.Series) -> Array:
        """-1 for a term that is not there."""
        keys = terms.hash().to_numpy()
        indices = self._first_of_bucket.take((keys >> self._shift).view(np.int64))
        behind = np.flatnonzero(self._keys.take(indices) < keys)
        while len(behind):
            indices[behind] += 1
            behind = behind[self._keys.take(indices[behind]) < keys[behind]]
        return np.where(self._keys.take(indices) == keys, self._positions.take(indices), -1)


def _counts_of(terms: pl.Series, found: pl.DataFrame, n_documents: int) -> Matrix:
    return _counts(found, _Lookup(terms).positions(found["term"]), (n_documents, len(terms)))


def _counts(found: pl.DataFrame, columns: Array, shape: tuple[int, int]) -> Matrix:
    kept = np.flatnonzero(columns >= 0)
    cells = found["document"].cast(pl.Int32).to_numpy().take(kept), columns.take(kept)
    # Each column's rows are already in order, so going by way of CSC needs no sorting.
    return sparse.csc_array((np.ones(len(kept), np.float32), cells), shape).tocsr()


def _renumber(counts: Matrix, batch_terms: pl.Series, everywhere: _Lookup) -> Matrix:
    columns = everywhere.positions(batch_terms)
    is_kept = columns >= 0
    kept = counts if is_kept.all() else counts[:, is_kept]
    cells = kept.data, columns[is_kept].take(kept.indices), kept.indptr
    return sparse.csr_array(cells, (kept.shape[0], everywhere.size))
