"""Section 4's three steps, and labelled documents: the only way from the oracle to a trainer."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from gefl.experiments.cells.cell import Cell, random_numbers, random_seed
from gefl.experiments.cells.session import Session, annotation_session, class_names_alone
from gefl.experiments.cells.split import Pool, Split
from gefl.experiments.parts import Choice
from gefl.supervision import references
from gefl.supervision.associations import Associations
from gefl.supervision.knowledge import Knowledge, catch_all_of, gather_knowledge
from gefl.supervision.log import Kind
from gefl.supervision.oracle import Oracle
from gefl.supervision.words import Keyword, Words
from gefl.support.arrays import Array
from gefl.support.errors import GeflError


class Labelled(NamedTuple):
    """The labelled documents of a pool."""

    rows: Array
    """Distinct rows of the pool."""
    labels: Array
    """The class number of each; with several labels, (rows, classes) true where it has one."""


@dataclass(frozen=True)
class Task:
    """All that a trainer gets."""

    pool: Pool
    associations: Associations
    """The labelled words; none if the trainer needs documents."""
    targets: Array
    """(words, classes) their reference distributions."""
    words: Words
    """The labelled words as a words file has them, with all else that the dataset's file says."""
    labelled: Labelled
    is_asked: bool
    """Whether a strategy or a study chose those documents, without sight of their labels."""
    shares: Array | None
    """(classes,) if the config tells them."""
    seed: int
    """For any random numbers. Each trial has its own."""

    @property
    def one_hot(self) -> Array:
        """(labelled documents, classes) 1 for each class that the document has."""
        labels, n_classes = self.labelled.labels, len(self.pool.classes)
        return (labels if labels.ndim == 2 else np.eye(n_classes)[labels]).astype(np.float32)

    @property
    def catch_all(self) -> str | None:
        """The words' catch-all. A single class is set against the dataset's other one."""
        if len(self.words.classes) == 1:
            return next(name for name in self.pool.classes if name not in self.words.classes)
        return catch_all_of(self.words)

    @property
    def knowledge(self) -> Knowledge:
        """All of the task, in the form from which `loss_terms` builds."""
        known, classes = _compiled(self.words, self.pool), self.pool.classes
        # The targets go to the words of which no more is said than their classes.
        is_plain = np.isnan(known.stated) & np.isnan(known.bounds[..., 0]) & ~known.against
        rows = np.searchsorted(known.associations.columns, self.associations.columns)
        stated = known.stated.copy()
        stated[rows] = np.where(
            is_plain[rows].all(axis=1, keepdims=True), self.targets, stated[rows]
        )
        return replace(
            known,
            stated=stated,
            catch_all=classes.index(self.catch_all) if self.catch_all else None,
            shares=known.shares if self.shares is None else self.shares,
            labelled_rows=self.labelled.rows,
            labels=self.one_hot > 0,
        )


def supervise(split: Split, cell: Cell) -> Task:
    """Ask the oracle, the words file, the log or the annotator for as much as the cell allows."""
    pool, oracle, settings = split.pool, split.oracle, cell.settings
    session = annotation_session(split, cell) if "strategy" in cell.parts else None
    associations, words = _labelled_words(pool, oracle, cell, session)
    even = np.full(len(pool.classes), 1 / len(pool.classes))
    task = Task(
        pool,
        associations,
        _targets(associations, pool, oracle, cell.parts.get("reference")),
        words,
        Labelled(np.empty(0, int), oracle.labels(np.empty(0, int))),
        is_asked=bool(session) or settings.labelled == "log",
        shares={"uniform": even, "oracle": oracle.class_shares()}.get(settings.class_shares),
        seed=random_seed(cell.seed, "trainer", cell.trial),
    )
    return replace(task, labelled=_labelled_documents(task, oracle, cell, session))


def checked_array(given: Any, shape: tuple[int, ...], choice: Choice) -> Array:
    """Check the probabilities that a part returned."""
    array = np.asarray(given)
    if array.shape != shape or not (np.isfinite(array) & (array >= 0)).all():
        found = f"the shape {array.shape}" if array.shape != shape else "a negative or missing one"
        raise GeflError(
            f"{choice.part.role} '{choice.part.name}' must give an array of the shape {shape}, "
            f"of finite numbers from 0 up. It gave {found}."
        )
    return array


def logged_labels(pool: Pool, cell: Cell, kind: Kind) -> dict[str | int, int]:
    """The annotator's answers within the cell's time, as the dataset's class numbers.

    A cell that takes both words and documents from the log has one clock for the two.
    """
    assert cell.log is not None
    log = pool.logs[cell.log]
    if cell.settings.seconds is not None:
        log = log.within(cell.settings.seconds, {kind, *cell.logged_kinds})
    return {item: pool.classes.index(label) for item, label in log.labels(kind).items()}


def _labelled_words(
    pool: Pool, oracle: Oracle, cell: Cell, session: Session | None
) -> tuple[Associations, Words]:
    """The same labelled words in two forms: as columns, and as a words file."""
    settings, names = cell.settings, class_names_alone(pool)
    limit = len(pool.classes) * (settings.words_per_class or 0) or settings.words
    if cell.needs == "documents":
        return _in_file_order(names, pool), names
    if session:
        return _in_file_order(session.words, pool), session.words
    if settings.associations == "oracle":
        candidates = _candidates(cell.parts["features"], pool, oracle)[: settings.shown]
        kept = oracle.associations(candidates, settings.lift, settings.discard)[:limit]
        keywords = (
            Keyword(pool.vocabulary.terms[kept.columns[word]], pool.classes[label])
            for word, label in np.argwhere(kept.classes)
        )
        return kept, replace(names, keywords=tuple(keywords))

    if settings.associations == "log":
        labels = logged_labels(pool, cell, "word")
        keywords = (Keyword(str(word), pool.classes[label]) for word, label in labels.items())
        words = replace(names, keywords=tuple(keywords))
    else:
        assert pool.words
        words = pool.words
    listed = _in_file_order(words, pool)
    cut = {pool.vocabulary.terms[column] for column in listed.columns[limit or len(listed) :]}
    keywords = (keyword for keyword in words.keywords if words.terms[keyword] not in cut)
    return listed[:limit], replace(words, keywords=tuple(keywords))


def _candidates(selector: Choice, pool: Pool, oracle: Oracle) -> Array:
    columns = np.asarray(selector(pool, oracle))
    is_column = np.isin(np.arange(len(pool.vocabulary)), columns)
    if columns.ndim != 1 or is_column.sum() != len(columns):
        raise GeflError(f"features '{selector.part.name}' must give a list of distinct columns.")
    return columns.astype(int)


def _compiled(words: Words, pool: Pool) -> Knowledge:
    """The words in terms of the dataset's classes, of which they may name only some."""
    return gather_knowledge(replace(words, classes=pool.classes), pool.vocabulary, {})


def _in_file_order(words: Words, pool: Pool) -> Associations:
    """The keywords that occur and point to a class, in the order in which they are listed."""
    listed = _compiled(words, pool).associations
    terms = dict.fromkeys(words.terms.values())
    position = {pool.vocabulary.columns.get(term): n for n, term in enumerate(terms)}
    ordered = listed[np.argsort([position[column] for column in listed.columns])]
    return ordered[np.flatnonzero(ordered.classes.any(axis=1))]


def _targets(words: Associations, pool: Pool, oracle: Oracle, estimator: Choice | None) -> Array:
    if not estimator:
        return references.schapire(words)
    targets = checked_array(estimator(words, pool, oracle), words.classes.shape, estimator)
    if not np.allclose(targets.sum(axis=1), 1, atol=1e-3):
        raise GeflError(f"reference '{estimator.part.name}': each row must add up to 1.")
    return targets


def _labelled_documents(
    task: Task, oracle: Oracle, cell: Cell, session: Session | None
) -> Labelled:
    """The documents to add to a task that has none yet."""
    pool, settings = task.pool, cell.settings
    if session:
        numbers = [pool.classes.index(name) for name in session.labels.values()]
        return Labelled(np.array(list(session.labels), int), np.array(numbers, int))
    if settings.labelled == "log":
        labels = logged_labels(pool, cell, "document")
        rows = np.searchsorted(pool.rows, np.array(list(labels), int))
        return Labelled(rows, np.array(list(labels.values()), int))
    # One order serves every sample size, so that larger samples hold the smaller ones.
    rng = random_numbers(cell.seed, "labelled", cell.trial)
    if settings.labelled_per_class:
        rows = oracle.sample_by_class(settings.labelled_per_class, rng)
        return Labelled(rows, oracle.labels(rows))
    rows = rng.permutation(len(pool.rows))
    if settings.labelled_from == "one-class":
        rows = rows[oracle.labels(rows) == rng.choice(np.unique(oracle.labels(rows)))]
    elif settings.labelled_from == "errors":
        probabilities = cell.parts["trainer"](task)(pool)
        first_labels = getattr(probabilities, "probabilities", probabilities).argmax(axis=1)
        rows = rows[oracle.labels(rows) != first_labels[rows]]
    rows = rows[: None if settings.labelled == "all" else settings.labelled]
    return Labelled(rows, oracle.labels(rows))
