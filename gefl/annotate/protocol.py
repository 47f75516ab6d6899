"""Section 5.4's protocol: lda-features one at a time, then documents by uncertainty sampling.

The next item depends on the log alone, so a study resumes from its log.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gefl.learn.classifiers import least_confident
from gefl.supervision.log import Kind, Log
from gefl.support.arrays import Array, Matrix
from gefl.support.cache import digest
from gefl.text.vocabulary import Vocabulary

STUDY_LENGTH = 100
"""How many words a study asks about, and then how many documents."""


class Item(NamedTuple):
    """What a study asks about: a word, or the number of a document."""

    kind: Kind
    item: str | int


def is_held_out(n_documents: int) -> Array:
    """Every fourth document is never shown, and is kept for scoring."""
    return np.arange(n_documents) % 4 == 3


def documents_digest(texts: Sequence[str]) -> str:
    """A digest by which stored answers recognise these texts."""
    return digest(*(text.encode(errors="replace") for text in texts))


@dataclass(frozen=True)
class Study:
    """The order in which one study shows its words and documents."""

    counts: Matrix
    words: Sequence[str]
    """The words to show, in order."""
    n_documents: int = STUDY_LENGTH
    seed: int = 0
    """Decides the first document, and breaks ties between later ones."""

    @classmethod
    def of(
        cls, counts: Matrix, vocabulary: Vocabulary, lda_columns: Array, length: int = STUDY_LENGTH
    ) -> "Study":
        return cls(counts, [vocabulary.terms[column] for column in lda_columns[:length]], length)

    def next_item(self, log: Log) -> Item | None:
        answered = {answer.item for answer in log.answers}
        for word in self.words:
            if word not in answered:
                return Item("word", word)
        shown = [int(answer.item) for answer in log.of_kind("document")]
        is_open = ~is_held_out(self.counts.shape[0])
        is_open[shown] = False
        if len(shown) >= self.n_documents or not is_open.any():
            return None
        return Item("document", self._least_certain(log, np.flatnonzero(is_open)))

    def _least_certain(self, log: Log, rows: Array) -> int:
        """The row that a logistic regression on the labels so far is least sure of."""
        rows = np.random.default_rng(self.seed).permutation(rows)
        labels = log.labels("document")
        one_hot = np.equal.outer(np.array(list(labels.values()), str), log.header.classes)
        return least_confident(self.counts, np.array(list(labels), int), one_hot, rows)
