"""The documents that the default recipe learns from, and its views of them that need no keyword.

Each view is computed once, so that training again with other words is quick.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from itertools import compress
from string import ascii_lowercase
from typing import Any

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from gefl.encoder.embeddings import Embed, embed, within_budget
from gefl.support.arrays import Array, Matrix, unit_length
from gefl.support.cache import cached, digest
from gefl.text import stop_words
from gefl.text.latent import LatentSpace, latent_space, word_pieces
from gefl.text.vocabulary import Vocabulary, document_frequencies
from gefl.text.weighting import Weighting, inverse_document_frequencies

MAX_DOCUMENTS = 100_000
_DIRECTIONS = 200
_LATENT_TERMS = 20_000
_FUNCTION_WORDS = 0.5
"""They count for less, but they count: 'not' and 'how' decide some tasks."""
_TERMS_OF_A_COPY = 8
_NEIGHBOURS = 10
_LATENT_IN_NEIGHBOURS = 0.5
_MOST_UNSEEN = 0.5
_NEGLIGIBLE = 0.05
_BLOCK = 1_000


def distinct_rows(texts: Sequence[str]) -> tuple[Array, Array]:
    """One row for each distinct text, and each text's place among those.

    They come in a random order that depends on the texts alone, not on the order of the rows.
    """
    digests = (blake2b(text.encode(errors="replace"), digest_size=8).digest() for text in texts)
    keys = np.frombuffer(b"".join(digests), "<u8")
    _, rows, places = np.unique(keys, return_index=True, return_inverse=True)
    return rows, places


def weighting_for(vocabulary: Vocabulary, counts: Matrix) -> Weighting:
    """The tf-idf of the default recipe, in which English function words count for less."""
    idf = inverse_document_frequencies(counts)
    minor = {*stop_words.ENGLISH, *ascii_lowercase} - {*vocabulary.patterns.names}
    idf[[column for column, term in enumerate(vocabulary.terms) if term in minor]] *= (
        _FUNCTION_WORDS
    )
    return Weighting("sublinear", idf, "l2")


@dataclass(frozen=True)
class Embedded:
    """An encoder's view of a sample, of which it has read only the first documents."""

    encoder: Embed
    vectors: Array
    """(documents read, dimensions) as the encoder gave them."""
    places: Array
    """(documents, dimensions) centred unit vectors; estimated from the words for those not read."""
    neighbours: Matrix
    """(documents read, documents read) each row averages over the nearest documents."""
    cut_share: float
    """The share of the documents read that are longer than the encoder's window."""

    @property
    def unseen(self) -> float:
        """How much is left to the words, because the encoder sees only how long texts open."""
        return min(_MOST_UNSEEN, self.cut_share) if self.cut_share > _NEGLIGIBLE else 0


@dataclass(frozen=True)
class Sample:
    """Up to `MAX_DOCUMENTS` texts. Copies count once, and the rows' order not at all."""

    rows: Array
    """The documents' positions among all the texts."""
    place_of_row: Array
    """Where each of all the texts, or its original, is in `rows`; past their end if not there."""
    texts: list[str]
    vocabulary: Vocabulary
    counts: Matrix
    """Of the plain terms, without regard to any keyword."""
    _kept: dict[str, Any] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, texts: Sequence[str], vocabulary: Vocabulary, counts: Matrix) -> "Sample":
        """From all the texts and their counts."""
        rows, places = distinct_rows(texts)
        firsts, groups = np.unique(_originals(counts, vocabulary, rows), return_inverse=True)
        rows = rows[firsts[:MAX_DOCUMENTS]]
        return cls(
            rows, groups[places], [texts[r] for r in rows.tolist()], vocabulary, counts[rows]
        )

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def copies(self) -> Array:
        """How many of the texts each document stands for."""
        return np.bincount(self.place_of_row, minlength=len(self))[: len(self)]

    def without(self, unwanted: Array) -> "Sample":
        """The sample less the documents that a mask marks."""
        if not unwanted.any():
            return self
        earlier, rest = self._kept.get("without", (None, None))
        if not np.array_equal(earlier, unwanted):
            places = np.append(np.where(unwanted, len(self), np.cumsum(~unwanted) - 1), len(self))
            rest = Sample(
                self.rows[~unwanted],
                places[np.minimum(self.place_of_row, len(self))],
                list(compress(self.texts, ~unwanted)),
                self.vocabulary,
                self.counts[~unwanted],
            )
            self._kept["without"] = unwanted, rest
        return rest

    @cached_property
    def latent(self) -> LatentSpace:
        """LSA of the commonest terms and their pieces, which relate the forms of a word."""
        features = weighting_for(self.vocabulary, self.counts).apply(self.counts)
        columns = np.argsort(-document_frequencies(features), kind="stable")[:_LATENT_TERMS]
        pieces = word_pieces([self.vocabulary.terms[column] for column in columns])
        return latent_space(features[:, columns], _DIRECTIONS, pieces)

    def embedded(self, encoder: Embed) -> Embedded:
        """The slow step: the encoder reads as many documents as its budget allows."""
        view = self._kept.get("embedded")
        if view is None or view.encoder is not encoder:
            read, cut_share = within_budget(self.texts, encoder)
            vectors = embed(self.texts[:read], encoder)
            with threadpool_limits(1, user_api="blas"):
                view = _view(encoder, vectors, cut_share, self.latent.places(power=0.5))
            self._kept["embedded"] = view
        return view


def _originals(counts: Matrix, vocabulary: Vocabulary, rows: Array) -> Array:
    """For each of the rows, the place of the first that has the same words, numbers aside."""
    is_word = np.fromiter(map(str.isalpha, vocabulary.terms), bool, len(vocabulary))
    factors = np.random.default_rng(0).integers(1, 2**32, len(is_word)) * is_word
    fingerprints, lengths = (counts @ np.column_stack([factors, is_word]))[rows].T
    _, firsts, groups = np.unique(fingerprints, return_index=True, return_inverse=True)
    return np.where(lengths >= _TERMS_OF_A_COPY, firsts[groups], np.arange(len(rows)))


def _view(encoder: Embed, vectors: Array, cut_share: float, latent: Array) -> Embedded:
    centred = unit_length(vectors - vectors.mean(axis=0))
    read, unread = np.split(latent, [len(vectors)])
    ridge = read.T @ read + np.eye(read.shape[1], dtype=np.float32)
    places = np.vstack([centred, unread @ np.linalg.solve(ridge, read.T @ centred)])
    both = np.hstack([centred, _LATENT_IN_NEIGHBOURS * read])
    neighbours = cached(digest("neighbours", both), lambda: _neighbour_graph(both))
    return Embedded(encoder, vectors, places, neighbours, cut_share)


def _neighbour_graph(points: Array) -> Matrix:
    size = len(points)
    k = min(_NEIGHBOURS, size // _NEIGHBOURS)
    nearest = np.empty((size, k), np.int32)
    for first in range(0, size, _BLOCK):
        distances = -points[first : first + _BLOCK] @ points.T
        np.fill_diagonal(distances[:, first:], np.inf)
        nearest[first : first + _BLOCK] = np.argpartition(distances, k, axis=1)[:, :k]
    links = np.ones(nearest.size, np.float32), nearest.ravel(), k * np.arange(size + 1)
    graph = sparse.csr_array(links, (size, size))
    return Weighting(norm="l1").apply((graph + graph.T).tocsr())
