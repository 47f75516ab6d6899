"""Section 4's three steps, and labelled documents: the only way from the oracle to a trainer."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gefl.experiments.cells.cell import Cell, random_numbers
from gefl.experiments.cells.split import Pool
from gefl.experiments.parts import Choice
from gefl.learn.ge import Labelled
from gefl.supervision import references
from gefl.supervision.associations import Associations
from gefl.supervision.knowledge import Knowledge, catch_all_of, gather_knowledge
from gefl.supervision.log import Kind
from gefl.supervision.oracle import Oracle
from gefl.supervision.words import Words
from gefl.support.arrays import Array
from gefl.support.errors import GeflError


@dataclass(frozen=True)
class Task:
    """All that a trainer gets."""

    pool: Pool
    associations: Associations
    """The labelled words; none unless the trainer needs words."""
    targets: Array
    """(words, classes) their reference distributions."""
    labelled: Labelled
    shares: Array | None
    """(classes,) if the config tells them."""
    knowledge: Knowledge | None
    """With `associations: file`, all that the file says."""
    seed: int
    """For any random numbers. Each trial has its own."""


def supervise(pool: Pool, oracle: Oracle, cell: Cell) -> Task:
    """Ask the oracle, the words file or the log for as much as the cell allows."""
    settings, n_classes = cell.settings, len(pool.classes)
    is_from_file = cell.needs == "words" and settings.associations == "file"
    words = _associations(pool, oracle, cell)
    if estimator := cell.parts.get("reference"):
        targets = checked_array(estimator(words, pool, oracle), words.classes.shape, estimator)
        if not np.allclose(targets.sum(axis=1), 1, atol=1e-3):
            raise GeflError(f"reference '{estimator.part.name}': each row must add up to 1.")
    else:
        targets = references.schapire(words)
    shares = {"uniform": np.full(n_classes, 1 / n_classes), "oracle": oracle.class_shares()}
    return Task(
        pool,
        words,
        targets,
        _labelled(pool, oracle, cell),
        shares.get(settings.class_shares),
        _knowledge(pool, words, targets) if is_from_file else None,
        int(random_numbers(cell.seed, "trainer", cell.trial).integers(2**31)),
    )


def checked_array(given: Any, shape: tuple[int, ...], choice: Choice) -> Array:
    """What a part returned for probabilities."""
    array = np.asarray(given)
    if array.shape != shape or not (np.isfinite(array) & (array >= 0)).all():
        found = f"the shape {array.shape}" if array.shape != shape else "others"
        raise GeflError(
            f"{choice.part.role} '{choice.part.name}' must give an array of the shape {shape}, "
            f"of finite numbers from 0 up. It gave {found}."
        )
    return array


def catch_all_class(pool: Pool) -> str | None:
    """The words file's catch-all. A single class is set against the dataset's other one."""
    assert pool.words
    if len(pool.words.classes) == 1:
        return next(name for name in pool.classes if name not in pool.words.classes)
    return catch_all_of(pool.words)


def logged_labels(pool: Pool, cell: Cell, kind: Kind) -> dict[str | int, int]:
    """The annotator's answers within the cell's time, as the dataset's class numbers."""
    assert cell.log is not None
    labels = pool.logs[cell.log].labels(kind, cell.settings.seconds)
    return {item: pool.classes.index(label) for item, label in labels.items()}


def _associations(pool: Pool, oracle: Oracle, cell: Cell) -> Associations:
    if cell.needs != "words":
        return _from_pairs([], pool)
    settings = cell.settings
    match settings.associations:
        case "oracle":
            candidates = _candidates(cell.parts["features"], pool, oracle)[: settings.shown]
            found = oracle.associations(candidates, settings.lift, settings.discard)
        case "file":
            assert pool.words
            listed = _in_file(pool, pool.words).associations
            written = dict.fromkeys(pool.words.terms.values())
            place = {pool.vocabulary.columns.get(term): n for n, term in enumerate(written)}
            found = listed[np.argsort([place[column] for column in listed.columns])]
            found = found[np.flatnonzero(found.classes.any(axis=1))]
        case "log":
            labels = logged_labels(pool, cell, "word")
            found = _from_pairs([(str(word), label) for word, label in labels.items()], pool)
    if settings.words_per_class:
        return found[: settings.words_per_class * len(pool.classes)]
    return found[: settings.words]


def _candidates(selector: Choice, pool: Pool, oracle: Oracle) -> Array:
    columns = np.asarray(selector(pool, oracle))
    if columns.ndim != 1 or np.isin(range(len(pool.vocabulary)), columns).sum() != len(columns):
        raise GeflError(f"features '{selector.part.name}' must give a list of distinct columns.")
    return columns.astype(int)


def _in_file(pool: Pool, words: Words) -> Knowledge:
    """In the dataset's classes, of which the file may name only some."""
    known = gather_knowledge(replace(words, classes=pool.classes), pool.vocabulary, {})
    name = catch_all_class(pool)
    return replace(known, catch_all=pool.classes.index(name) if name else None)


def _knowledge(pool: Pool, kept: Associations, targets: Array) -> Knowledge:
    """The targets go to the words of which the file says no more than their classes."""
    words = pool.words
    assert words
    listed = _in_file(pool, words).associations
    cut = np.setdiff1d(listed.columns[listed.classes.any(axis=1)], kept.columns)
    dropped = {pool.vocabulary.terms[column] for column in cut}
    keywords = [keyword for keyword in words.keywords if words.terms[keyword] not in dropped]
    known = _in_file(pool, replace(words, keywords=tuple(keywords)))
    is_plain = np.isnan(known.stated) & np.isnan(known.bounds[..., 0]) & ~known.against
    rows, stated = np.searchsorted(known.associations.columns, kept.columns), known.stated.copy()
    stated[rows] = np.where(is_plain[rows].all(axis=1, keepdims=True), targets, stated[rows])
    return replace(known, stated=stated)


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
