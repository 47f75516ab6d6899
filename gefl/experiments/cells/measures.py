"""What a cell measures. Beside the oracle, only these functions see labels."""

import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from gefl.annotate.simulated import PREDICTIVE_LIFT
from gefl.evaluation.confidence import CONFIDENCE_METRICS, confidence_metrics
from gefl.evaluation.scores import Evaluation
from gefl.experiments.cells.cell import Cell, random_numbers
from gefl.experiments.cells.dataset import Dataset
from gefl.experiments.cells.settings import Settings
from gefl.experiments.cells.split import Split, split_dataset, split_key
from gefl.experiments.cells.supervise import logged_labels, supervise
from gefl.experiments.cells.trainers import TRAINERS
from gefl.learn.fit import NotConvergedWarning
from gefl.supervision.log import Kind, Log
from gefl.support.arrays import Array

Row = dict[str, str | float]


class Measure(NamedTuple):
    rows: Callable[[Split, Cell], list[Row]]
    metrics: tuple[str, ...]
    keys: tuple[str, ...] = ()
    """The columns that tell one cell's rows apart."""
    reads: str = "a model"
    """Or 'each log', or 'all logs'."""


def run_cells(dataset: Dataset, cells: Sequence[Cell]) -> list[list[Row]]:
    """Each cell's rows. They depend on the dataset and that cell alone."""
    results = []
    with threadpool_limits(1):
        for _, neighbours in groupby(cells, split_key):
            sharing = list(neighbours)
            split = split_dataset(dataset, sharing[0])
            results += [MEASURES[cell.settings.measure].rows(split, cell) for cell in sharing]
    return results


def seconds_needed(settings: Settings, log: Log) -> float:
    """When the annotator had given all the answers that these settings train on."""
    words, documents = log.seconds("word"), log.seconds("document")
    if (settings.associations == "log") == (settings.labelled == "log"):
        return max(words, documents)
    return words if settings.associations == "log" else documents


def _is_finished(split: Split, cell: Cell) -> bool:
    if cell.log is None or cell.settings.seconds is None:
        return True
    return cell.settings.seconds >= seconds_needed(cell.settings, split.pool.logs[cell.log])


def _accuracy(split: Split, cell: Cell) -> list[Row]:
    trainer = TRAINERS[cell.settings.trainer]
    task = supervise(split.pool, split.oracle, cell, with_words=trainer.needs == "words")
    with warnings.catch_warnings(record=True, action="always") as caught:
        probabilities = trainer.train(task)(split.test)
    is_best = probabilities == probabilities.max(axis=1, keepdims=True)
    # Ties go to a random class among the best, so that none is favoured.
    draws = random_numbers(cell.seed, "ties", cell.trial).random(probabilities.shape)
    predicted = np.where(probabilities.any(axis=1), (is_best * draws).argmax(axis=1), -1)
    confusion = np.zeros((len(split.pool.classes), len(split.pool.classes) + 1), int)
    np.add.at(confusion, (split.test_labels, predicted), 1)
    evaluation = Evaluation(split.pool.classes, confusion)
    return [
        {
            "accuracy": evaluation.accuracy,
            "macro_f1": evaluation.macro_f1,
            "words_kept": len(task.associations),
            "converged": not any(warning.category is NotConvergedWarning for warning in caught),
            "finished": _is_finished(split, cell),
            **confidence_metrics(probabilities.max(axis=1), predicted == split.test_labels),
        }
    ]


def _document_labelling(split: Split, cell: Cell) -> list[Row]:
    labels = logged_labels(split.pool, cell, "document")
    truth = split.oracle.labels(np.searchsorted(split.pool.rows, np.array(list(labels), int)))
    return _annotator_row(split, cell, "document", truth == list(labels.values()))


def _feature_selection(split: Split, cell: Cell) -> list[Row]:
    columns = _columns(split, logged_labels(split.pool, cell, "word"))
    return _annotator_row(split, cell, "word", split.oracle.is_predictive(columns, PREDICTIVE_LIFT))


def _feature_labelling(split: Split, cell: Cell) -> list[Row]:
    labels = logged_labels(split.pool, cell, "word")
    return _annotator_row(split, cell, "word", _is_majority_class(split, labels))


def _annotator_row(split: Split, cell: Cell, kind: Kind, is_right: Array) -> list[Row]:
    if cell.log is None or not len(is_right):
        return []
    seconds = [answer.seconds for answer in split.pool.logs[cell.log].of_kind(kind)]
    return [{"accuracy": is_right.mean(), "seconds_per_item": float(np.mean(seconds))}]


def _agreement(split: Split, cell: Cell) -> list[Row]:
    """For each word, the share of the annotators who gave it its true class."""
    right: Counter[tuple[str, str]] = Counter()
    for log in split.pool.logs:
        labels = log.labels("word")
        numbers = {word: split.pool.classes.index(label) for word, label in labels.items()}
        verdicts = zip(labels.items(), _is_majority_class(split, numbers), strict=True)
        right.update((str(word), label) for (word, label), is_right in verdicts if is_right)
    return [
        {"word": word, "label": label, "accuracy": count / len(split.pool.logs)}
        for (word, label), count in right.items()
    ]


def _is_majority_class(split: Split, labels: dict[str | int, int]) -> Array:
    """With two classes this is the paper's p(class | word) > 0.5."""
    distributions = split.oracle.distributions(_columns(split, labels))
    given = distributions[np.arange(len(labels)), np.array(list(labels.values()), int)]
    return (distributions >= given[:, np.newaxis]).sum(axis=1) == 1


def _columns(split: Split, labels: dict[str | int, int]) -> Array:
    return np.array([split.pool.vocabulary.columns[str(word)] for word in labels], int)


_OF_ANNOTATOR = ("accuracy", "seconds_per_item")
MEASURES = {
    "accuracy": Measure(_accuracy, ("accuracy", "macro_f1", "words_kept", "converged")),
    "confidence": Measure(_accuracy, ("accuracy", "macro_f1", *CONFIDENCE_METRICS)),
    "document-labelling": Measure(_document_labelling, _OF_ANNOTATOR, reads="each log"),
    "feature-selection": Measure(_feature_selection, _OF_ANNOTATOR, reads="each log"),
    "feature-labelling": Measure(_feature_labelling, _OF_ANNOTATOR, reads="each log"),
    "agreement": Measure(_agreement, ("accuracy",), ("word", "label"), reads="all logs"),
}
