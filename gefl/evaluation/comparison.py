"""Compares two models on the same documents: what moved, and which model is more accurate."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from gefl.evaluation.audit import Answers, Auditor
from gefl.evaluation.intervals import Estimate, difference
from gefl.evaluation.scores import UNLABELLED
from gefl.supervision.knowledge import SEPARATOR, classes_in


class Move(NamedTuple):
    """The documents that the old model gave one label, and the new model another."""

    old: str
    new: str
    documents: int


class PairedAccuracy(NamedTuple):
    """Two models' accuracy on the documents that neither was trained on."""

    old: Estimate
    new: Estimate
    change: Estimate
    """The new model's accuracy less the old one's."""
    corrected: int
    """The audited documents that only the new model has right."""
    broken: int
    """Those that only the old model has right."""


class ModelComparison(NamedTuple):
    """How a new model differs from an old one."""

    documents: int
    moved: int
    moves: list[Move]
    """The commonest first."""
    accuracy: PairedAccuracy | None
    """None without answers that can test both models."""


def compare_models(
    old: Auditor, new: Auditor, answers: Answers | None = None, catch_all: str | None = None
) -> ModelComparison:
    """Count the documents whose label changed and, given answers, estimate what that was worth.

    Args:
        old: The old model's labels.
        new: The new model's labels for the same documents.
        answers: A sample's answers, in the new model's classes.
        catch_all: The new model's catch-all class, which takes in any class that it lacks.
    """
    pairs = Counter(zip(old.predicted, new.predicted, strict=True))
    moves = [
        Move(before or UNLABELLED, after or UNLABELLED, count)
        for (before, after), count in sorted(pairs.items(), key=lambda item: (-item[1], item[0]))
        if before != after
    ]
    accuracy = _paired_accuracy(old, new, answers, catch_all) if answers else None
    return ModelComparison(pairs.total(), sum(move.documents for move in moves), moves, accuracy)


def _paired_accuracy(
    old: Auditor, new: Auditor, answers: Answers, catch_all: str | None
) -> PairedAccuracy | None:
    """Estimate the change in accuracy from the same answers.

    Only documents whose label moved can change the accuracy, and their number is known. So the
    estimate is that number times the change among those of them that were sampled.
    """
    is_untrained = old.is_untrained & new.is_untrained
    if not (tested := answers.domain(is_untrained)).sampled:
        return None
    old_labels = np.array(_in_new_classes(old, new, catch_all), object)
    new_labels, true = np.array(new.predicted, object), np.array(answers.labels, object)
    moved = answers.domain(is_untrained & (old_labels != new_labels))
    was_right, is_right = old_labels[answers.rows] == true, new_labels[answers.rows] == true
    among_moved = Estimate(0, -1, 1)
    if moved.sampled:
        before, after = moved.proportion(was_right), moved.proportion(is_right)
        among_moved = difference(before, after, _correlation(before.estimate, after.estimate))
    change = Estimate(*(value * moved.size / tested.size for value in among_moved))
    corrected, broken = (int((own & moved.inside).sum()) for own in (is_right, was_right))
    accuracies = tested.proportion(was_right), tested.proportion(is_right)
    return PairedAccuracy(*accuracies, change, corrected, broken)


def _in_new_classes(old: Auditor, new: Auditor, catch_all: str | None) -> list[str]:
    """The old model's labels, read as the answers on a sheet are."""
    spellings = {name.casefold(): name for name in new.classes}

    def translated(label: str) -> str:
        names = classes_in(label, old.multi_label)
        return SEPARATOR.join(sorted({spellings.get(n.casefold(), catch_all or n) for n in names}))

    label_of = {label: translated(label) for label in set(old.predicted)}
    return [label_of[label] for label in old.predicted]


def _correlation(first: float, second: float) -> float:
    """The correlation between two shares of a multinomial sample, which exclude each other."""
    others = (1 - first) * (1 - second)
    return -math.sqrt(min(first * second / others, 1)) if others > 0 else -1
