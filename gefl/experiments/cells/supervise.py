"""Section 4's three steps, and labelled documents: the only way from the oracle to a trainer."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from gefl.annotate.simulated_work import SimulatedWork
from gefl.experiments.cells.cell import Cell, random_numbers
from gefl.experiments.cells.settings import Settings
from gefl.experiments.cells.split import Pool
from gefl.learn.ge import Labelled
from gefl.model.training import CountedTexts
from gefl.supervision import references
from gefl.supervision.associations import Associations
from gefl.supervision.knowledge import keyword_terms
from gefl.supervision.lda import frequency_candidates
from gefl.supervision.log import Kind
from gefl.supervision.oracle import Oracle
from gefl.support.arrays import Array

FEATURES: dict[str, Callable[[Pool, Oracle, Settings], Array]] = {
    "oracle": lambda pool, oracle, settings: oracle.by_entropy(settings.frequency_threshold),
    "oracle-by-class": lambda pool, oracle, settings: oracle.by_entropy_in_turn(
        settings.frequency_threshold
    ),
    "information-gain": lambda pool, oracle, settings: oracle.by_information_gain(),
    "lda": lambda pool, oracle, settings: np.asarray(pool.lda_columns),
    "frequency": lambda pool, oracle, settings: frequency_candidates(pool.counts),
    "suggested": lambda pool, oracle, settings: _suggested(pool, oracle, settings),
}
"""Candidate columns, best first."""

REFERENCES: dict[str, Callable[[Associations, Pool, Oracle, Settings], Array]] = {
    "oracle": lambda words, pool, oracle, settings: oracle.distributions(words.columns),
    "schapire": lambda words, pool, oracle, settings: references.schapire(words, settings.majority),
    "voted": lambda words, pool, oracle, settings: references.voted(
        words, pool.counts, settings.weighting
    ),
}


@dataclass(frozen=True)
class Task:
    """All that a trainer gets."""

    pool: Pool
    settings: Settings
    associations: Associations
    targets: Array
    labelled: Labelled
    shares: Array | None


def supervise(pool: Pool, oracle: Oracle, cell: Cell, with_words: bool) -> Task:
    settings, n_classes = cell.settings, len(pool.classes)
    associations = _associations(pool, oracle, cell) if with_words else _from_pairs([], pool)
    targets = REFERENCES[settings.reference](associations, pool, oracle, settings)
    shares = {"uniform": np.full(n_classes, 1 / n_classes), "oracle": oracle.class_shares()}
    labelled = _labelled(pool, oracle, cell)
    return Task(pool, settings, associations, targets, labelled, shares.get(settings.class_shares))


def logged_labels(pool: Pool, cell: Cell, kind: Kind) -> dict[str | int, int]:
    """The annotator's answers within the cell's time, as the dataset's class numbers."""
    assert cell.log is not None
    labels = pool.logs[cell.log].labels(kind, cell.settings.seconds)
    return {item: pool.classes.index(label) for item, label in labels.items()}


def _associations(pool: Pool, oracle: Oracle, cell: Cell) -> Associations:
    settings = cell.settings
    match settings.associations:
        case "oracle":
            candidates = FEATURES[settings.features](pool, oracle, settings)[: settings.shown]
            found = oracle.associations(candidates, settings.lift, settings.discard)
        case "file":
            assert pool.words
            term_of = keyword_terms(pool.words)
            keywords = [keyword for keyword in pool.words.keywords if not keyword.negative]
            pairs = [(term_of[k.word], pool.classes.index(k.label)) for k in keywords]
            found = _from_pairs(pairs, pool)
        case "log":
            labels = logged_labels(pool, cell, "word")
            found = _from_pairs([(str(word), label) for word, label in labels.items()], pool)
    if settings.words_per_class:
        return found[: settings.words_per_class * len(pool.classes)]
    return found[: settings.words]


def _suggested(pool: Pool, oracle: Oracle, settings: Settings) -> Array:
    assert settings.shown
    return _simulated_work(pool, oracle, settings.lift).first_shown(settings.shown)


@lru_cache(maxsize=1)  # the cells of a split go on with one simulation
def _simulated_work(pool: Pool, oracle: Oracle, lift: float) -> SimulatedWork:
    return SimulatedWork(CountedTexts(pool.vocabulary, pool.counts), pool.classes, oracle, lift)


def _from_pairs(pairs: list[tuple[str, int]], pool: Pool) -> Associations:
    classes_of: dict[int, Array] = {}
    for term, label in pairs:
        if (column := pool.vocabulary.columns.get(term)) is not None:
            classes_of.setdefault(column, np.zeros(len(pool.classes), bool))[label] = True
    classes = np.array(list(classes_of.values()), bool).reshape(-1, len(pool.classes))
    return Associations(np.array(list(classes_of), int), classes)


def _labelled(pool: Pool, oracle: Oracle, cell: Cell) -> Labelled:
    settings = cell.settings
    if settings.labelled == "log":
        labels = logged_labels(pool, cell, "document")
        rows = np.searchsorted(pool.rows, np.array(list(labels), int))
        return Labelled(rows, np.array(list(labels.values()), int))
    # One order for every sample size, so that larger samples hold the smaller ones.
    rng = random_numbers(cell.seed, "labelled", cell.trial)
    if settings.labelled_per_class:
        rows = oracle.sample_by_class(settings.labelled_per_class, rng)
    else:
        count = None if settings.labelled == "all" else settings.labelled
        rows = rng.permutation(len(pool.rows))[:count]
    return Labelled(rows, oracle.labels(rows))
