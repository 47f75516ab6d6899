"""A cell on its split: the trainer is trained when a measure first asks, and then only once."""

import time
import warnings
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from gefl.experiments.cells.cell import Cell, random_numbers
from gefl.experiments.cells.dataset import Dataset
from gefl.experiments.cells.split import Split, Unlabelled, split_dataset
from gefl.experiments.cells.supervise import Task, checked_array, supervise
from gefl.experiments.schema import as_key
from gefl.learn.fit import NotConvergedWarning
from gefl.supervision.knowledge import joined_labels
from gefl.support.arrays import Array
from gefl.support.cache import cached

Row = dict[str, str | float]


class Predicted(NamedTuple):
    """What a predictor returns if it can give a document several classes."""

    probabilities: Array
    chosen: Array
    """(documents, classes) true where the document gets the class."""


Predictor = Callable[[Unlabelled], Array | Predicted]
"""Documents become (documents, classes) probabilities; zeros for one that gets no label."""


class Trained(NamedTuple):
    """A trainer's predictions for the test documents, and how its fit went."""

    probabilities: Array
    """(test documents, classes)"""
    chosen: Array
    converged: bool
    seconds: float


@dataclass
class Run:
    """What a measure gets. Beside the oracle, only measures see true labels."""

    split: Split
    cell: Cell

    @cached_property
    def task(self) -> Task:
        return supervise(self.split, self.cell)

    @cached_property
    def true(self) -> Array:
        """(test documents, classes) true where the document has the class."""
        labels, classes = self.split.test_labels, self.split.pool.classes
        return labels if labels.ndim == 2 else labels[:, None] == range(len(classes))

    @cached_property
    def trained(self) -> Trained:
        """The trainer's predictions for the test documents."""
        task, trainer, started = self.task, self.cell.parts["trainer"], time.perf_counter()
        with warnings.catch_warnings(record=True, action="always") as caught:
            given = trainer(task)(self.split.test)
        seconds = time.perf_counter() - started
        probabilities, chosen = given if isinstance(given, Predicted) else (given, None)
        probabilities = checked_array(probabilities, self.true.shape, trainer)
        if chosen is None:
            chosen = self._best(probabilities)
        chosen = checked_array(chosen, self.true.shape, trainer).astype(bool)
        converged = not any(warning.category is NotConvergedWarning for warning in caught)
        return Trained(probabilities, chosen, converged, seconds)

    def random_numbers(self, purpose: str) -> np.random.Generator:
        """The same for every method of a trial."""
        return random_numbers(self.cell.seed, purpose, self.cell.trial)

    def _best(self, probabilities: Array) -> Array:
        """Ties go to a random class among the best, so that none is favoured."""
        is_best = probabilities == probabilities.max(axis=1, keepdims=True)
        draws = is_best * self.random_numbers("ties").random(probabilities.shape)
        return (draws == draws.max(axis=1, keepdims=True)) & (probabilities > 0)


class Outcome(NamedTuple):
    """What a cell gives."""

    rows: list[Row]
    tables: dict[str, dict[str, Any]]
    """The columns of each of the `TABLES` that was asked for."""


def run_cells(
    dataset: Dataset, cells: Mapping[str, Cell], keep: Collection[str]
) -> dict[str, Outcome]:
    """Run cells that share a split. Each is cached as it ends, so an interruption loses none.

    Args:
        dataset: Their dataset.
        cells: The cells, by their keys in the cache.
        keep: The names of the `TABLES` to make.
    """
    with threadpool_limits(1):
        split = split_dataset(dataset, next(iter(cells.values())))
        return {
            key: cached(key, partial(_outcome, Run(split, cell), keep))
            for key, cell in cells.items()
        }


def _outcome(run: Run, keep: Collection[str]) -> Outcome:
    rows = run.cell.parts["measure"](run)
    if not run.cell.needs:
        return Outcome(rows, {})
    timed = [row | {"fit_seconds": run.trained.seconds} for row in rows]
    return Outcome(timed, {name: TABLES[name](run) for name in keep})


def _words(run: Run) -> dict[str, Any]:
    pool, words = run.split.pool, run.task.associations
    rows, classes = np.nonzero(words.classes)
    return {
        "word": [as_key(pool.vocabulary.terms[column]) for column in words.columns[rows]],
        "label": [as_key(pool.classes[number]) for number in classes],
        "target": run.task.targets[rows, classes],
    }


def _predictions(run: Run) -> dict[str, Any]:
    def labels(indicators: Array) -> list[str]:
        return list(map(as_key, joined_labels(indicators, run.split.pool.classes)))

    return {
        "document": run.split.test.rows,
        "label": labels(run.true),
        "predicted": labels(run.trained.chosen),
        "confidence": run.trained.probabilities.max(axis=1),
    }


TABLES = {"words": _words, "predictions": _predictions}
