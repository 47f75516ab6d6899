"""Terms become the columns of a sparse matrix of counts."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import TypeVar

import numpy as np
import polars as pl
from scipy import sparse

from gefl.support.arrays import Array, Matrix
from gefl.support.threads import refuse_forked_process, thread_map
from gefl.text import stop_words
from gefl.text.patterns import Patterns
from gefl.text.tokens import UNSPACED, normal_form, normalise, occurrences, phrases_among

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


class Vocabulary:
    """The term of each column.

    Args:
        terms: What each column counts.
        patterns: Keywords. A column that bears the name of one counts that pattern's matches, and
            a word that a keyword matches by itself is not counted a second time as a plain term.
    """

    def __init__(self, terms: Sequence[str], patterns: Patterns | None = None) -> None:
        self.terms, self.patterns = list(terms), Patterns() if patterns is None else patterns

    def __len__(self) -> int:
        return len(self.terms)

    def __reduce__(self) -> tuple[type, tuple[list[str], Patterns]]:
        return Vocabulary, (self.terms, self.patterns)

    @cached_property
    def columns(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.terms)}

    def count(self, texts: Sequence[str]) -> Matrix:
        """float32 counts, one row for each text. Unknown terms are passed over."""
        refuse_forked_process()
        pieces, owners = _pieces(texts)
        return _joined(thread_map(self._count_batch, _batches(pieces)), owners)

    def with_matches(self, counts: Matrix, matches: pl.DataFrame) -> Matrix:
        """Move what the patterns matched from the columns of plain terms to their own."""
        forms = matches["form"].unique()
        as_terms = _look_up(pl.Series(normalise(forms.to_list()), dtype=pl.String), self._index)
        taken = matches.with_columns(
            column=pl.col("form").replace_strict(
                forms, as_terms, default=None, return_dtype=pl.Int32
            )
        )
        given = matches.with_columns(column=self._pattern_columns.gather(matches["pattern"]))
        changes = pl.concat(
            [given.filter(~pl.col("is_outdone")), taken.with_columns(-pl.col("count"))]
        )
        rows, columns, values = changes.drop_nulls()["document", "column", "count"]
        cells = values.to_numpy(), (rows.to_numpy(), columns.to_numpy())
        counts = counts + sparse.csr_array(cells, counts.shape)
        if (counts.data < 0).any():  # two keywords, such as '$50' and '50%', took the same word
            counts = counts.maximum(0)
        return counts

    @cached_property
    def _index(self) -> pl.DataFrame:
        terms = pl.Series(self.terms, dtype=pl.String)
        return _index(terms).filter(~terms.is_in(self.patterns.names))

    @cached_property
    def _pattern_columns(self) -> pl.Series:
        names, terms = (pl.Series(t, dtype=pl.String) for t in (self.patterns.names, self.terms))
        return _look_up(names, _index(terms))

    @cached_property
    def _phrases(self) -> list[str]:
        names = set(self.patterns.names)
        return [phrase for phrase in phrases_among(self.terms) if phrase not in names]

    def _count_batch(self, batch: Sequence[str]) -> Matrix:
        found, patterns = occurrences(batch, self._phrases), self.patterns
        counts = _counts(found, (len(batch), len(self)), self._index)
        if not patterns:
            return counts
        terms = found["term"].unique()
        seen = patterns.sightings(
            terms, lambda some: _counts(found, (len(batch), len(some)), _index(terms.gather(some)))
        )
        to_read = patterns.possible_rows(seen, lambda: normal_form(batch))
        rows = np.flatnonzero(to_read)
        read = patterns.read([batch[row] for row in rows.tolist()], rows)
        return self.with_matches(
            counts, pl.concat([read, patterns.single_word_matches(seen, to_read)])
        )


def build_vocabulary(
    texts: Sequence[str], settings: TextSettings | None = None, keep: Collection[str] = ()
) -> tuple[Vocabulary, Matrix]:
    """The sorted vocabulary of `texts`, and their counts in it.

    Terms in `keep` (normalised keywords, phrases too) are exempt from `settings`: each one that
    occurs at all has a column.
    """
    refuse_forked_process()
    settings = settings or TextSettings()
    phrases = phrases_among(sorted(set(keep)))
    is_kept = pl.col("term").is_in(list(keep))

    def count_batch(batch: Sequence[str]) -> tuple[pl.DataFrame, Matrix]:
        found = occurrences(batch, phrases)
        terms = (
            found.select(pl.col("term").unique())
            .filter(settings.keeps(pl.col("term")) | is_kept)
            .sort("term")
        )
        counts = _counts(found, (len(batch), len(terms)), _index(terms["term"]))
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


def in_batches(
    function: Callable[[Sequence[str], Array], Result], texts: Sequence[str]
) -> list[Result]:
    """Call `function`, in threads, on short runs of texts and on their positions in `texts`."""
    pieces, owners = _pieces(texts)
    positions = np.arange(len(texts)) if owners is None else owners
    batches = _batches(pieces)
    parts = np.split(positions, np.cumsum([len(batch) for batch in batches])[:-1])
    return thread_map(lambda both: function(*both), list(zip(batches, parts, strict=True)))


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


def _counts(found: pl.DataFrame, shape: tuple[int, int], index: pl.DataFrame) -> Matrix:
    cells = found.select(pl.col("document").cast(pl.Int32), _look_up(found["term"], index))
    rows, columns = cells.drop_nulls().get_columns()
    ones = np.ones(len(rows), np.float32)
    # By way of columns, whose rows come already sorted, nothing needs a comparison sort.
    return sparse.csc_array((ones, (rows.to_numpy(), columns.to_numpy())), shape).tocsr()


def _renumber(counts: Matrix, batch_terms: pl.Series, index: pl.DataFrame) -> Matrix:
    columns = _look_up(batch_terms, index)
    kept = counts[:, columns.is_not_null().to_numpy()] if columns.has_nulls() else counts
    indices = columns.drop_nulls().to_numpy()[kept.indices]
    return sparse.csr_array((kept.data, indices, kept.indptr), (kept.shape[0], len(index)))
