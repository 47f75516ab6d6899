"""A dataset divided three ways: what a trainer may see, what the oracle knows, what is scored."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from gefl.annotate.protocol import is_held_out
from gefl.experiments.cells.cell import Cell, random_numbers, random_seed
from gefl.experiments.cells.dataset import Dataset
from gefl.supervision.lda import lda_candidates
from gefl.supervision.log import Log
from gefl.supervision.oracle import Oracle
from gefl.supervision.words import Words
from gefl.support.arrays import Array, Matrix
from gefl.support.errors import GeflError
from gefl.text.constraint_weights import ConstraintWeighting
from gefl.text.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class Unlabelled:
    """Documents without their labels."""

    rows: Array
    """The documents' numbers in the dataset, ascending."""
    counts: Matrix
    texts: list[str]
    """Empty unless a part may read them."""


@dataclass(frozen=True, eq=False)
class Pool(Unlabelled):
    """The training documents, and all that is known of them without their labels."""

    classes: tuple[str, ...]
    vocabulary: Vocabulary
    words: Words | None
    logs: tuple[Log, ...]
    weighting: ConstraintWeighting
    """How much a document counts toward a word's expectation."""
    lda_topics: int
    seed: int
    """For any random numbers. Each trial has its own."""

    @cached_property
    def lda_columns(self) -> Array:
        """The words' columns in lda-features' order. LDA is fitted to this pool on first use."""
        return lda_candidates(self.counts, self.lda_topics, self.seed)


@dataclass(frozen=True)
class Split:
    """One trial's division of a dataset."""

    pool: Pool
    oracle: Oracle
    test: Unlabelled
    test_labels: Array
    interviews: dict[Hashable, Any] = field(default_factory=dict)
    """The interactive loops begun on it, which cells with larger budgets continue."""


def split_key(cell: Cell) -> tuple[object, ...]:
    """Cells of a dataset with equal keys share a split."""
    return (
        cell.seed,
        cell.trial,
        cell.settings.split,
        cell.settings.test_share,
        cell.settings.weighting,
    )


def split_dataset(dataset: Dataset, cell: Cell) -> Split:
    """Divide the documents, and hand the training labels to the oracle."""

    def documents(rows: Array) -> tuple[Array, Matrix, list[str]]:
        return rows, dataset.counts[rows], [dataset.texts[row] for row in rows if dataset.texts]

    train, test = map(np.flatnonzero, _masks(dataset, cell))
    if not (len(train) and len(test)):
        raise GeflError(
            f"{cell.dataset}: the split '{cell.settings.split}' leaves no documents on one side. "
            "Choose another split or test_share."
        )
    pool = Pool(
        *documents(train),
        classes=dataset.classes,
        vocabulary=dataset.vocabulary,
        words=dataset.words,
        logs=dataset.logs[cell.trial % len(dataset.logs)] if dataset.logs else (),
        weighting=cell.settings.weighting,
        lda_topics=cell.data.lda_topics,
        seed=random_seed(cell.seed, "pool", cell.trial),
    )
    oracle = Oracle(pool.counts, dataset.labels[train], len(pool.classes), pool.weighting)
    return Split(pool, oracle, Unlabelled(*documents(test)), dataset.labels[test])


def _masks(dataset: Dataset, cell: Cell) -> tuple[Array, Array]:
    """Which documents train, and which are scored. To stratify would let labels leak in."""
    n_documents = len(dataset.labels)
    match cell.settings.split:
        case "none":
            return np.ones(n_documents, bool), np.ones(n_documents, bool)
        case int(n_training):
            held_out = np.arange(n_documents) >= n_training
        case "published":
            held_out = dataset.in_test_set
        case "study":
            held_out = is_held_out(n_documents)
        case "random":
            order = random_numbers(cell.seed, "split", cell.trial).permutation(n_documents)
            held_out = order < round(cell.settings.test_share * n_documents)
    return ~held_out, held_out
