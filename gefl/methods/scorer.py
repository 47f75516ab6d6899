"""What a method receives and what it returns. Quick to import."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from gefl.encoder.embeddings import embed
from gefl.learn.linear import LinearModel
from gefl.support.arrays import Array, Matrix, unit_length
from gefl.text.vocabulary import Vocabulary
from gefl.text.weighting import Weighting

if TYPE_CHECKING:
    from gefl.features.sample import Embedded, Sample

_MOST_STUDIED = 10_000
_NUMBER_SIZE = 0.5


@dataclass(frozen=True)
class Features:
    """The training documents, as a method gets them."""

    texts: Sequence[str]
    vocabulary: Vocabulary
    counts: Matrix
    sample: "Sample | None" = None
    """For a method that asks for one."""
    embedded: "Embedded | None" = None
    """The sample's embeddings, where there is an encoder."""

    @property
    def studied_rows(self) -> Array:
        """The documents to which the saved model is fitted, and on which it is summed up."""
        assert self.sample
        if self.embedded and self.embedded.is_needed:
            return self.sample.rows[: len(self.embedded.vectors)]
        return self.sample.rows[:_MOST_STUDIED]

    def embeddings(self, rows: Array) -> Array:
        """(rows, dimensions) Any document that the encoder has not read yet is embedded now."""
        assert self.sample and self.embedded
        known, places = self.embedded.vectors, self.sample.place_of_row[rows]
        vectors, places = known.take(places, axis=0, mode="clip"), places.clip(max=len(known) - 1)
        if len(new := np.flatnonzero(self.sample.rows[places] != rows)):
            vectors[new] = embed([self.texts[row] for row in rows[new]], self.embedded.encoder)
        return vectors


@dataclass(frozen=True)
class Meaning:
    """What a text's embedding adds to the logits, once centred and scaled to length 1."""

    centre: Array
    """(dimensions,)"""
    weights: Array
    """(dimensions, classes)"""

    def logits(self, embeddings: Array) -> Array:
        return unit_length(embeddings - self.centre) @ self.weights


@dataclass(frozen=True)
class Scorer:
    """What a method fits: a linear model on weighted counts, and perhaps on embeddings too."""

    weighting: Weighting
    linear: LinearModel
    meaning: Meaning | None = None
    least_familiar: float = 0.0
    """A text's logits shrink if its known terms make up less than this share of its bytes."""
    expected_accuracy: float | None = None
    """The method's own guess at its accuracy, made without labels. It is not saved."""


def term_sizes(vocabulary: Vocabulary, weighting: Weighting) -> Array:
    """(terms,) the bytes that each term takes up, with its space; 0 if it has no say.

    A number is the same in every language, so it hardly makes a text familiar.
    """
    is_number = np.fromiter(map(str.isdigit, vocabulary.terms), bool, len(vocabulary))
    sizes = np.where(is_number, _NUMBER_SIZE, _spaced_sizes(vocabulary.terms)).astype(np.float32)
    return sizes if weighting.idf is None else sizes * (weighting.idf > 0)


def familiar_shares(texts: Sequence[str], counts: Matrix, sizes: Array) -> Array:
    """(texts,) about how much of each text is made of terms with these `term_sizes`."""
    return np.minimum(1, counts @ sizes / _spaced_sizes(texts))


def _spaced_sizes(texts: Sequence[str]) -> Array:
    sizes = (len(text if text.isascii() else text.encode(errors="replace")) for text in texts)
    return np.fromiter(sizes, int, len(texts)) + 1
