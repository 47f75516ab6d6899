"""How good a model is on a whole corpus, from the true labels of a random sample of it."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from gefl.evaluation.intervals import (
    Estimate,
    Stratum,
    clustered_proportion,
    proportion,
    stratified_proportion,
)
from gefl.evaluation.scores import UNLABELLED, with_strangers
from gefl.supervision.knowledge import classes_in
from gefl.support.arrays import Array
from gefl.support.errors import GeflError

MIN_FOR_A_CLASS = 5
"""Precision and recall are given only if they rest on this many audited documents."""
_MIN_ABOVE_THRESHOLD = 20
_THRESHOLDS = 20
_CONFUSIONS = 5


class ClassAudit(NamedTuple):
    """What an audit says about one class."""

    share: Estimate
    """Its share of all the documents, corrected for the model's errors."""
    predicted_share: float
    """The share that the model gives to it."""
    precision: Estimate | None
    recall: Estimate | None
    audited: int
    """How many of the audited documents have it."""


class Threshold(NamedTuple):
    """The documents whose confidence is at least `confidence`."""

    confidence: float
    share: float
    """Their share of the documents, which is counted, not estimated."""
    accuracy: Estimate


class Confusion(NamedTuple):
    """A class that was missed, and one that was given in its place. Either can be (none)."""

    true: str
    predicted: str
    audited: int
    share: Estimate


@dataclass(frozen=True)
class Audit:
    """Estimates for a whole corpus, each with a 95% interval."""

    documents: int
    audited: int
    """The sampled documents that were not trained on."""
    trained_on: int
    """The other sampled documents. They count towards the shares alone."""
    accuracy: Estimate
    """With several labels, a document is right if it gets all its classes and no other."""
    micro_f1: Estimate | None
    """Only with several labels."""
    classes: dict[str, ClassAudit]
    confusions: list[Confusion]
    """The commonest first."""
    thresholds: list[Threshold]
    """From the lowest confidence up."""
    wanted_accuracy: float

    @property
    def threshold(self) -> Threshold | None:
        """The lowest above which the sample reaches the wanted accuracy."""
        reached = (t for t in self.thresholds if t.accuracy.estimate >= self.wanted_accuracy)
        return next(reached, None)

    @property
    def safe_threshold(self) -> Threshold | None:
        """The lowest above which the whole interval reaches the wanted accuracy."""
        return next((t for t in self.thresholds if t.accuracy.low >= self.wanted_accuracy), None)

    def as_json(self) -> dict[str, Any]:
        shares = {name: figures.share for name, figures in self.classes.items()}
        chosen = {"threshold": self.threshold, "safe_threshold": self.safe_threshold}
        return _plain({"accuracy": self.accuracy, "shares": shares, **chosen, **vars(self)})


class Auditor:
    """Holds a model's answers for every document, and audits them against any number of samples.

    Args:
        classes: The model's classes.
        predicted: Each document's label, as `Predictions.labels` gives it.
        confidence: Each document's confidence.
        multi_label: Whether a label joins any number of classes with |.
        trained_on: The rows whose labels the model was trained on. They would flatter it, so all
            figures but the shares are about the other documents.
    """

    def __init__(
        self,
        classes: Sequence[str],
        predicted: Sequence[str],
        confidence: Array,
        multi_label: bool = False,
        trained_on: Collection[int] = (),
    ) -> None:
        self._classes, self._predicted, self._confidence = classes, predicted, confidence
        self._multi_label, self._trained_on = multi_label, frozenset(trained_on)
        taught = Counter(predicted[row] for row in self._trained_on)
        self._groups = [self._count(Counter(predicted) - taught), self._count(taught)]
        self._thresholds = _thresholds(np.delete(confidence, list(self._trained_on)))

    def audit(self, labels: Mapping[int, str], wanted_accuracy: float = 0.9) -> Audit:
        """Estimate accuracy, the classes' shares and more.

        Args:
            labels: The true label of each row of a simple random sample, written as the model
                writes labels. With several labels, a blank one means no class.
            wanted_accuracy: What the thresholds are to reach.
        """
        rows = [row for row in labels if row not in self._trained_on]
        if not rows:
            raise GeflError(
                "The model was trained on the labels of all the audited documents, so they cannot "
                "test it. Draw a new sample with another --seed."
            )
        answers = self._answers(labels, rows)
        taught = self._answers(labels, self._trained_on.intersection(labels))
        tallies = [_Tally.of(answers), _Tally.of(taught)]
        fraction = len(rows) / self._groups[0].documents
        is_right = np.array([true == given for true, given in answers])
        classes = with_strangers(self._classes, labels.values(), self._multi_label)
        shares = {name: self._share(name, tallies) for name in classes}
        if not self._multi_label:
            shares = _adding_up(shares)
        return Audit(
            documents=len(self._predicted),
            audited=len(rows),
            trained_on=len(taught),
            accuracy=proportion(int(is_right.sum()), len(rows), fraction),
            micro_f1=_micro_f1(answers, fraction) if self._multi_label else None,
            classes={name: self._class(name, shares[name], tallies[0]) for name in classes},
            confusions=_confusions(answers, fraction),
            thresholds=self._accuracies_above(self._confidence[rows], is_right),
            wanted_accuracy=wanted_accuracy,
        )

    def _count(self, labels: Counter[str]) -> "_Group":
        given: Counter[str] = Counter()
        for label, count in labels.items():
            given.update(dict.fromkeys(classes_in(label, self._multi_label), count))
        return _Group(labels.total(), given)

    def _answers(self, labels: Mapping[int, str], rows: Collection[int]) -> list["_Answer"]:
        def named(label: str) -> set[str]:
            return set(classes_in(label, self._multi_label))

        return [(named(labels[row]), named(self._predicted[row])) for row in rows]

    def _share(self, name: str, tallies: Sequence["_Tally"]) -> Estimate:
        """The strata are the documents that were given the class, and those that were not."""
        strata = []
        for group, (sampled, true, given, hits) in zip(self._groups, tallies, strict=True):
            overall_precision = hits.total() / given.total() if given else 1
            others = group.documents - group.given[name], sampled - given[name]
            strata.append(Stratum(group.given[name], given[name], hits[name], overall_precision))
            strata.append(Stratum(*others, hits=true[name] - hits[name], guess=0))
        return stratified_proportion(strata)

    def _class(self, name: str, share: Estimate, tally: "_Tally") -> ClassAudit:
        fraction = tally.documents / self._groups[0].documents
        precision, recall = (
            proportion(tally.hits[name], size, fraction) if size >= MIN_FOR_A_CLASS else None
            for size in (tally.given[name], tally.true[name])
        )
        given = sum(group.given[name] for group in self._groups)
        return ClassAudit(share, given / len(self._predicted), precision, recall, tally.true[name])

    def _accuracies_above(self, confidence: Array, is_right: Array) -> list[Threshold]:
        thresholds = []
        for level, count in self._thresholds.items():
            above = is_right[confidence >= level]
            if len(above) >= _MIN_ABOVE_THRESHOLD:
                accuracy = proportion(int(above.sum()), len(above), len(above) / count)
                thresholds.append(Threshold(level, count / self._groups[0].documents, accuracy))
        return thresholds


_Answer = tuple[set[str], set[str]]
"""A document's true classes, and those that it was given."""


class _Group(NamedTuple):
    """The documents that were trained on, or the others."""

    documents: int
    given: Counter[str]


class _Tally(NamedTuple):
    """For each class, how many sampled documents have it, were given it, and both."""

    documents: int
    true: Counter[str]
    given: Counter[str]
    hits: Counter[str]

    @classmethod
    def of(cls, answers: Sequence[_Answer]) -> "_Tally":
        return cls(
            len(answers),
            Counter(name for true, _ in answers for name in true),
            Counter(name for _, given in answers for name in given),
            Counter(name for true, given in answers for name in true & given),
        )


def _thresholds(confidence: Array) -> dict[float, int]:
    """Round confidences at even steps through the documents, and how many reach each.

    They are fixed before any label is seen, which leaves little room to pick a lucky one.
    """
    steps = np.sort(confidence.astype(float))[:: max(len(confidence) // _THRESHOLDS, 1)][1:]
    # Two digits of the doubt, as in 0.52 and 0.9973, and no more than a predictions file has.
    scales = 10 ** np.clip(np.ceil(-np.log10(np.maximum(1 - steps, 1e-9))) + 1, 2, 6)
    levels = sorted({0.0, *(np.floor(steps * scales) / scales).tolist()})
    return {level: int(np.count_nonzero(confidence >= level)) for level in levels}


def _adding_up(shares: Mapping[str, Estimate]) -> dict[str, Estimate]:
    """Each class has strata of its own, so the estimates are scaled a little to sum to 1."""
    total = sum(share.estimate for share in shares.values())
    return {
        name: Estimate(estimate / total, min(low, estimate / total), max(high, estimate / total))
        for name, (estimate, low, high) in shares.items()
    }


def _micro_f1(answers: Sequence[_Answer], fraction: float) -> Estimate | None:
    """F1 rises with the share of hits among the labels that are true or given: 2s / (1 + s)."""
    hits, labels = np.array([(len(true & given), len(true | given)) for true, given in answers]).T
    if not labels.any():
        return None
    return Estimate(*(2 * s / (1 + s) for s in clustered_proportion(hits, labels, fraction)))


def _confusions(answers: Sequence[_Answer], fraction: float) -> list[Confusion]:
    counts = Counter(
        pair
        for true, given in answers
        if true != given
        for pair in product(true - given or [UNLABELLED], given - true or [UNLABELLED])
    )
    commonest = sorted(counts, key=lambda pair: (-counts[pair], pair))[:_CONFUSIONS]
    return [
        Confusion(*pair, counts[pair], proportion(counts[pair], len(answers), fraction))
        for pair in commonest
    ]


def _plain(value: Any) -> Any:
    """Named tuples become dictionaries, at any depth."""
    if isinstance(value, list):
        return list(map(_plain, value))
    fields = value._asdict() if hasattr(value, "_asdict") else value
    return {key: _plain(v) for key, v in fields.items()} if isinstance(fields, dict) else value
