"""Terms become the columns of a sparse matrix of counts."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import numpy as np
import polars as pl
from scipy import sparse

from gefl.support.arrays import Array, Matrix
from gefl.support.threads import thread_map
from gefl.text import stop_words
from gefl.text.tokens import UNSPACED, occurrences, phrases_among

_BATCH_CHARACTERS = 2_000_000


@dataclass(frozen=True)
class TextSettings:
    """Which terms become columns. The defaults are those of the paper's experiments."""

    stop_list: bool = True
    numbers: bool = False
    """Keep words that hold a digit."""
    min_length: int = 2
    min_documents: int = 1


class Vocabulary:
    """The term of each column."""

    def __init__(self, terms: Sequence[str]) -> None:
        self.terms = list(terms)

    def __len__(self) -> int:
        return len(self.terms)

    def __reduce__(self) -> tuple[type, tuple[list[str]]]:
        return Vocabulary, (self.terms,)

    @cached_property
    def columns(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.terms)}

    @cached_property
    def _index(self) -> pl.DataFrame:
        return _index(pl.Series(self.terms, dtype=pl.String))

    @cached_property
    def _phrases(self) -> list[str]:
        return phrases_among(self.terms)

    def count(self, texts: Sequence[str]) -> Matrix:
        """float32 counts, one row for each text. Unknown terms are passed over."""
        phrases, index = self._phrases, self._index
        pieces, owners = _pieces(texts)
        blocks = thread_map(
            lambda batch: _counts(occurrences(batch, phrases), len(batch), index), _batches(pieces)
        )
        return _joined(blocks, owners)


def build_vocabulary(
    texts: Sequence[str], settings: TextSettings | None = None, keep: Collection[str] = ()
) -> tuple[Vocabulary, Matrix]:
    """The sorted vocabulary of `texts`, and their counts in it.

    Terms in `keep` (normalised keywords, phrases too) are exempt from `settings`: each one that
    occurs at all has a column.
    """
    settings = settings or TextSettings()
    phrases = phrases_among(sorted(set(keep)))
    is_kept = pl.col("term").is_in(list(keep))

    def count_batch(batch: Sequence[str]) -> tuple[pl.DataFrame, Matrix]:
        found = occurrences(batch, phrases)
        terms = (
            found.select(pl.col("term").unique()).filter(_passes(settings) | is_kept).sort("term")
        )
        counts = _counts(found, len(batch), _index(terms["term"]))
        return terms.with_columns(documents=document_frequencies(counts)), counts

    pieces, owners = _pieces(texts)
    batches = thread_map(count_batch, _batches(pieces))
    terms = (
        pl.concat([batch_terms for batch_terms, _ in batches])
        .group_by("term")
        .agg(pl.col("documents").sum())
        .filter((pl.col("documents") >= settings.min_documents) | is_kept)["term"]
        .sort()
    )
    everywhere = _index(terms)
    blocks = thread_map(lambda batch: _renumber(batch[1], batch[0]["term"], everywhere), batches)
    return Vocabulary(terms.to_list()), _joined(blocks, owners)


def document_frequencies(counts: Matrix) -> Array:
    return np.bincount(counts.indices, minlength=counts.shape[1])


def _passes(settings: TextSettings) -> pl.Expr:
    term = pl.col("term")
    # One Chinese character or emoji can be a word.
    is_symbol = term.str.contains(rf"^(?:{UNSPACED}|\p{{Emoji_Presentation}})")
    passes = (term.str.len_chars() >= settings.min_length) | is_symbol
    if settings.stop_list:
        passes &= ~term.is_in(stop_words.ENGLISH)
    if not settings.numbers:
        passes &= ~term.str.contains(r"\p{N}")
    return passes


def _pieces(texts: Sequence[str]) -> tuple[Sequence[str], Array | None]:
    """Texts longer than a batch are cut, at a space if possible; then also each piece's text."""
    if max(map(len, texts), default=0) <= _BATCH_CHARACTERS:
        return texts, None
    piece = re.compile(
        rf".{{1,{_BATCH_CHARACTERS}}}(?:\s|\Z)|.{{1,{_BATCH_CHARACTERS}}}", re.DOTALL
    )
    cut = [piece.findall(text) or [""] for text in texts]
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


def _index(terms: pl.Series) -> pl.DataFrame:
    """Each term's column, under a 64-bit hash: several times quicker to look up than a string."""
    return terms.hash().to_frame("key").with_row_index("column").cast({"column": pl.Int32})


def _look_up(terms: pl.Series, index: pl.DataFrame) -> pl.Series:
    """The column of each term; null for one that has none."""
    keys = terms.hash().to_frame("key")
    return keys.join(index, on="key", how="left", maintain_order="left")["column"]


def _counts(found: pl.DataFrame, n_documents: int, index: pl.DataFrame) -> Matrix:
    cells = found.select(pl.col("document").cast(pl.Int32), _look_up(found["term"], index))
    rows, columns = cells.drop_nulls().get_columns()
    ones = np.ones(len(rows), np.float32)
    shape = (n_documents, len(index))
    # By way of columns, whose rows come already sorted, nothing needs a comparison sort.
    return sparse.csc_array((ones, (rows.to_numpy(), columns.to_numpy())), shape).tocsr()


def _renumber(counts: Matrix, batch_terms: pl.Series, index: pl.DataFrame) -> Matrix:
    columns = _look_up(batch_terms, index)
    kept = counts[:, columns.is_not_null().to_numpy()] if columns.has_nulls() else counts
    indices = columns.drop_nulls().to_numpy()[kept.indices]
    return sparse.csr_array((kept.data, indices, kept.indptr), (kept.shape[0], len(index)))
