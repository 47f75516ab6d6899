"""The documents that the default recipe learns from, and its views of them that need no keyword.

Each view is computed once, so that training again with other words is quick.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import blake2b
from itertools import compress
from string import ascii_lowercase
from typing import Any

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from gefl.encoder.embeddings import MOST_READ, embed, within_budget
from gefl.encoder.runtime import Embed
from gefl.support.arrays import Array, Matrix, unit_length
from gefl.support.cache import cached, digest
from gefl.text.latent import LatentSpace, character_ngrams, latent_space
from gefl.text.vocabulary import Vocabulary, document_frequencies
from gefl.text.weighting import Weighting, inverse_document_frequencies

MAX_DOCUMENTS = 100_000
FEW_DOCUMENTS = 100
"""From this corpus size up, words that occur in only one document are dropped."""
_DIRECTIONS = 200
_LATENT_TERMS = 20_000
_FUNCTION_WORDS = 0.5
"""Function words count for less, but they count: 'not' and 'how' decide some tasks."""
_TERMS_OF_A_COPY = 8
"""Texts of this many words are copies if they differ only in their numbers."""
NEIGHBOURS = 10
_LATENT_IN_NEIGHBOURS = 0.5
_BLOCK = 1_000


def distinct_rows(texts: Sequence[str]) -> tuple[Array, Array]:
    """One row for each distinct text, and each text's place among those.

    They come in a random order that depends on the texts alone, not on the order of the rows.
    """
    digests = (blake2b(text.encode(errors="replace"), digest_size=8).digest() for text in texts)
    keys = np.frombuffer(b"".join(digests), "<u8")
    _, rows, places = np.unique(keys, return_index=True, return_inverse=True)
    return rows, places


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
    long_share: float
    """The share of the documents read that are longer than the encoder's window."""

    @property
    def is_needed(self) -> bool:
        """Whether the saved model reads embeddings too.

        A small corpus has too few words to teach all that the encoder knows. A large one has
        enough, and would take too long to embed.
        """
        return len(self.places) <= min(2 * len(self.vectors), MOST_READ)

    @property
    def representativeness(self) -> float:
        """From 0 to 1. Excerpts of a few long texts say little of how a large corpus spreads."""
        return 1 if self.is_needed else 1 - self.long_share


@dataclass(frozen=True)
class Sample:
    """Up to `MAX_DOCUMENTS` texts. Copies count once, and the rows' order not at all."""

    rows: Array
    """The documents' positions among all the texts."""
    place_of_row: Array
    """Where each of all the texts, or its original, is in `rows`; past their end if not there."""
    variants: Array
    """The positions of the texts that differ from one of these documents only in their numbers."""
    texts: list[str]
    vocabulary: Vocabulary
    counts: Matrix
    """Of the plain terms, without regard to any keyword."""
    function_words: Collection[str]
    _kept: dict[str, Any] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(
        cls,
        texts: Sequence[str],
        vocabulary: Vocabulary,
        counts: Matrix,
        function_words: Collection[str] = (),
        marks: Array | int = 0,
    ) -> "Sample":
        """Draw the sample.

        Args:
            texts: All the documents.
            vocabulary: The columns of `counts`.
            counts: (documents, terms)
            function_words: The stop words of the documents' languages.
            marks: (documents,) Texts with different marks are never taken for copies.
        """
        distinct, places = distinct_rows(texts)
        is_word = np.fromiter(map(str.isalpha, vocabulary.terms), bool, len(vocabulary))
        fingerprints = fingerprints_of(counts, is_word) + marks
        _, firsts, groups = np.unique(
            fingerprints[distinct], return_index=True, return_inverse=True
        )
        is_long = (counts @ is_word)[distinct] >= _TERMS_OF_A_COPY
        originals = np.where(is_long, firsts[groups], own := np.arange(len(distinct)))
        firsts, groups = np.unique(originals, return_inverse=True)
        rows = distinct[firsts[:MAX_DOCUMENTS]]
        variants = distinct[(originals != own) & (groups < MAX_DOCUMENTS)][:MAX_DOCUMENTS]
        chosen = [texts[row] for row in rows.tolist()]
        return cls(rows, groups[places], variants, chosen, vocabulary, counts[rows], function_words)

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
            rest = replace(
                self,
                rows=self.rows[~unwanted],
                place_of_row=places[np.minimum(self.place_of_row, len(self))],
                variants=self.variants[~unwanted[self.place_of_row[self.variants]]],
                texts=list(compress(self.texts, ~unwanted)),
                counts=self.counts[~unwanted],
            )
            self._kept["without"] = unwanted, rest
        return rest

    def weighting(self, vocabulary: Vocabulary, counts: Matrix) -> Weighting:
        """The recipe's tf-idf for all the documents' `counts`. A term with no idf has no say."""
        own, keywords = counts[self.rows], np.zeros(len(vocabulary), bool)
        keywords[
            [vocabulary.columns[n] for n in vocabulary.patterns.names if n in vocabulary.columns]
        ] = True
        frequencies = document_frequencies(own)
        idf = self._idf(vocabulary, own)
        has_say = frequencies + document_frequencies(counts[self.variants]) > (
            len(self) >= FEW_DOCUMENTS
        )
        idf = np.where(frequencies, idf, np.log(len(self) + 1)) * (has_say | keywords)
        return Weighting("sublinear", idf.astype(np.float32), "l2")

    @cached_property
    def latent(self) -> LatentSpace:
        """LSA of the commonest terms and their pieces, which relate the forms of a word."""
        weighting = Weighting("sublinear", self._idf(self.vocabulary, self.counts), "l2")
        features = weighting.apply(self.counts)
        columns = np.argsort(-document_frequencies(features), kind="stable")[:_LATENT_TERMS]
        pieces = character_ngrams([self.vocabulary.terms[column] for column in columns])
        return latent_space(features[:, columns], _DIRECTIONS, pieces)

    def embedded(self, encoder: Embed) -> Embedded:
        """The slow step: the encoder reads as many documents as its budget allows."""
        view = self._kept.get("embedded")
        if view is None or view.encoder is not encoder:
            read, long_share = within_budget(self.texts, encoder)
            vectors = embed(self.texts[:read], encoder)
            with threadpool_limits(1, user_api="blas"):
                view = _embedded(encoder, vectors, long_share, self.latent.coordinates(power=0.5))
            self._kept["embedded"] = view
        return view

    def _idf(self, vocabulary: Vocabulary, counts: Matrix) -> Array:
        minor = {*self.function_words, *ascii_lowercase} - {*vocabulary.patterns.names}
        factors = [_FUNCTION_WORDS if term in minor else 1 for term in vocabulary.terms]
        return inverse_document_frequencies(counts) * np.array(factors, np.float32)


def fingerprints_of(counts: Matrix, chosen: Array) -> Array:
    """(documents,) numbers that are equal where the counts in the `chosen` columns are."""
    return counts @ (np.random.default_rng(0).integers(1, 2**32, len(chosen)) * chosen)


def _embedded(encoder: Embed, vectors: Array, long_share: float, latent: Array) -> Embedded:
    centred = unit_length(vectors - vectors.mean(axis=0))
    read, unread = np.split(latent, [len(vectors)])
    ridge = read.T @ read + np.eye(read.shape[1], dtype=np.float32)
    places = np.vstack([centred, unread @ np.linalg.solve(ridge, read.T @ centred)])
    both = np.hstack([centred, _LATENT_IN_NEIGHBOURS * read])
    neighbours = cached(digest("neighbours", both), lambda: _neighbour_graph(both))
    return Embedded(encoder, vectors, places, neighbours, long_share)


def _neighbour_graph(points: Array) -> Matrix:
    size = len(points)
    k = min(NEIGHBOURS, size // NEIGHBOURS)
    nearest = np.empty((size, k), np.int32)
    for first in range(0, size, _BLOCK):
        distances = -points[first : first + _BLOCK] @ points.T
        np.fill_diagonal(distances[:, first:], np.inf)
        nearest[first : first + _BLOCK] = np.argpartition(distances, k, axis=1)[:, :k]
    links = np.ones(nearest.size, np.float32), nearest.ravel(), k * np.arange(size + 1)
    graph = sparse.csr_array(links, (size, size))
    return Weighting(norm="l1").apply((graph + graph.T).tocsr())
