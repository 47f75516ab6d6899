"""What a cell measures."""

from collections import Counter

import numpy as np

from gefl.annotate.simulated import PREDICTIVE_LIFT
from gefl.evaluation.confidence import CONFIDENCE_METRICS, confidence_metrics
from gefl.evaluation.scores import evaluate_indicators
from gefl.experiments.cells.run import Row, Run
from gefl.experiments.cells.split import Split
from gefl.experiments.cells.stress import MARKS
from gefl.experiments.cells.study import seconds_needed
from gefl.experiments.cells.supervise import logged_labels
from gefl.experiments.parts import measure
from gefl.supervision.log import Kind
from gefl.support.arrays import Array

_SCORES = ("accuracy", "macro_f1")
_OF_ANNOTATOR = ("accuracy", "seconds_per_item")
_CONFIDENT = 0.5


@measure("accuracy", (*_SCORES, "words_kept", "converged"), takes_several_labels=False)
@measure("confidence", (*_SCORES, *CONFIDENCE_METRICS))
@measure("multi-label", (*_SCORES, "micro_f1"))
@measure(
    "messy",
    (*_SCORES, "calibration_error", "confident_foreign", "rarest_share"),
    takes_several_labels=False,
)
def scores(run: Run) -> list[Row]:
    """Score the trainer's predictions, leaving out documents that a stress case added."""
    labels = run.split.test_labels
    is_real = slice(None) if labels.ndim == 2 else labels >= 0
    confidence = run.trained.probabilities.max(axis=1)
    true, chosen = run.true[is_real], run.trained.chosen[is_real]
    evaluation = evaluate_indicators(run.split.pool.classes, true, chosen)
    row: Row = {
        "accuracy": evaluation.accuracy,
        "macro_f1": evaluation.macro_f1,
        "micro_f1": evaluation.micro_f1,
        "words_kept": len(run.task.associations),
        "converged": run.trained.converged,
        "finished": _is_finished(run),
        "rarest_share": chosen[:, evaluation.support.argmin()].mean(),
        **confidence_metrics(confidence[is_real], (true == chosen).all(axis=1)),
    }
    if (is_foreign := labels == MARKS["(foreign)"]).any():
        row["confident_foreign"] = np.mean(confidence[is_foreign] > _CONFIDENT)
    return [row]


@measure("one-class", ("class_f1", "flagged_ratio", "average_precision"))
def one_class(run: Run) -> list[Row]:
    """How well the first class of the words file is found among the other documents."""
    from sklearn.metrics import average_precision_score  # It is slow to import.

    column = run.split.pool.classes.index((run.split.pool.words or run.task.words).classes[0])
    true, flagged = run.true[:, column], run.trained.chosen[:, column]
    if not true.any():
        return []
    row: Row = {
        "class_f1": 2 * np.sum(true & flagged) / (true.sum() + flagged.sum()),
        "flagged_ratio": flagged.sum() / true.sum(),
        "average_precision": average_precision_score(true, run.trained.probabilities[:, column]),
    }
    return [row]


@measure("document-labelling", _OF_ANNOTATOR, reads="each log")
def document_labelling(run: Run) -> list[Row]:
    """The share of an annotator's document labels that are right."""
    pool = run.split.pool
    labels = logged_labels(pool, run.cell, "document")
    truth = run.split.oracle.labels(np.searchsorted(pool.rows, np.array(list(labels), int)))
    return _annotator_row(run, "document", truth == list(labels.values()))


@measure("feature-selection", _OF_ANNOTATOR, reads="each log")
def feature_selection(run: Run) -> list[Row]:
    """The share of the words that an annotator kept that are predictive of some class."""
    columns = _columns(run.split, logged_labels(run.split.pool, run.cell, "word"))
    return _annotator_row(run, "word", run.split.oracle.is_predictive(columns, PREDICTIVE_LIFT))


@measure("feature-labelling", _OF_ANNOTATOR, reads="each log")
def feature_labelling(run: Run) -> list[Row]:
    """The share of the words that an annotator kept that got their most likely class."""
    labels = logged_labels(run.split.pool, run.cell, "word")
    return _annotator_row(run, "word", _is_majority_class(run.split, labels))


@measure("agreement", ("accuracy",), ("word", "label"), reads="all logs")
def agreement(run: Run) -> list[Row]:
    """For each word, the share of the annotators who gave it its true class."""
    right: Counter[tuple[str, str]] = Counter()
    pool = run.split.pool
    logs = [log for log in pool.logs if log.of_kind("word")]
    for log in logs:
        labels = log.labels("word")
        numbers = {word: pool.classes.index(label) for word, label in labels.items()}
        verdicts = zip(labels.items(), _is_majority_class(run.split, numbers), strict=True)
        right.update((str(word), label) for (word, label), is_right in verdicts if is_right)
    return [
        {"word": word, "label": label, "accuracy": count / len(logs)}
        for (word, label), count in right.items()
    ]


def _is_finished(run: Run) -> bool:
    settings, log = run.cell.settings, run.cell.log
    if log is None or settings.seconds is None:
        return True
    return settings.seconds >= seconds_needed(run.cell, run.split.pool.logs[log])


def _annotator_row(run: Run, kind: Kind, is_right: Array) -> list[Row]:
    if run.cell.log is None or not len(is_right):
        return []
    seconds = [answer.seconds for answer in run.split.pool.logs[run.cell.log].of_kind(kind)]
    return [{"accuracy": is_right.mean(), "seconds_per_item": float(np.mean(seconds))}]


def _is_majority_class(split: Split, labels: dict[str | int, int]) -> Array:
    """With two classes this is the paper's p(class | word) > 0.5."""
    distributions = split.oracle.distributions(_columns(split, labels))
    given = distributions[np.arange(len(labels)), np.array(list(labels.values()), int)]
    return (distributions >= given[:, np.newaxis]).sum(axis=1) == 1


def _columns(split: Split, labels: dict[str | int, int]) -> Array:
    return np.array([split.pool.vocabulary.columns[str(word)] for word in labels], int)
