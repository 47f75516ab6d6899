"""How good a model is on a whole corpus, from the true labels of a random sample of it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gefl.evaluation.intervals import (
    Domain,
    Estimate,
    clustered_proportion,
    proportion,
    stratified_proportion,
)
from gefl.evaluation.scores import UNLABELLED, with_unknown_classes
from gefl.supervision.knowledge import indicators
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
        """The lowest threshold above which the sample reaches the wanted accuracy."""
        reached = (t for t in self.thresholds if t.accuracy.estimate >= self.wanted_accuracy)
        return next(reached, None)

    @property
    def safe_threshold(self) -> Threshold | None:
        """The lowest threshold above which the whole interval reaches the wanted accuracy."""
        return next((t for t in self.thresholds if t.accuracy.low >= self.wanted_accuracy), None)

    def as_json(self) -> dict[str, Any]:
        shares = {name: figures.share for name, figures in self.classes.items()}
        chosen = {"threshold": self.threshold, "safe_threshold": self.safe_threshold}
        return json_ready({"accuracy": self.accuracy, "shares": shares, **chosen, **vars(self)})


class Answers:
    """The true labels of a random sample of some documents.

    Args:
        labels: The label of each sampled row, written as the model writes labels. With several
            labels, a blank one means no class.
        documents: How many documents there are.
        weights: How many documents each sampled row stands for; by default, equally many.
    """

    def __init__(
        self, labels: Mapping[int, str], documents: int, weights: Mapping[int, float] | None = None
    ) -> None:
        self.rows, self.labels = np.fromiter(labels, int, len(labels)), list(labels.values())
        own = [weights[row] if weights else documents / len(labels) for row in labels]
        self.everything = Domain.whole(documents, np.array(own, float))
        self.is_simple = not weights

    def domain(self, is_member: Array) -> Domain:
        """The documents that a mask over all of them marks."""
        return self.everything.part(is_member[self.rows], int(np.count_nonzero(is_member)))


class Auditor:
    """Holds a model's labels for every document, and audits them against any number of samples.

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
        self.classes, self.predicted, self.confidence = classes, predicted, confidence
        self.multi_label = multi_label
        self.is_untrained = np.ones(len(predicted), bool)
        self.is_untrained[list(trained_on)] = False
        numbers = {label: number for number, label in enumerate(dict.fromkeys(predicted))}
        self._label_numbers = np.fromiter(map(numbers.get, predicted), int, len(predicted))
        self._classes_of_labels = indicators(list(numbers), classes, multi_label)
        self._thresholds = _thresholds(confidence[self.is_untrained])

    def audit(self, answers: Answers | Mapping[int, str], wanted_accuracy: float = 0.9) -> Audit:
        """Estimate accuracy, the classes' shares and more.

        Args:
            answers: A sample's answers, or the true label of each row of a simple random sample.
            wanted_accuracy: What the thresholds are to reach.
        """
        if not isinstance(answers, Answers):
            answers = Answers(answers, len(self.predicted))
        tested = answers.domain(self.is_untrained)
        if not tested.sampled:
            raise GeflError(
                "The model was trained on the labels of all the audited documents, so they cannot "
                "test it. Draw a new sample with another --seed."
            )
        classes, true, given = self.indicators(answers)
        is_right = (true == given).all(axis=1)
        shares, predicted_shares = self.shares(answers), self.predicted_shares()
        given_counts, figures = self._given_counts(self.is_untrained), {}
        for name, has_class, is_given in zip(classes, true.T, given.T, strict=True):
            scores = precision_and_recall(tested, has_class, is_given, given_counts.get(name, 0))
            audited = int(np.count_nonzero(has_class & tested.inside))
            figures[name] = ClassAudit(
                shares[name], predicted_shares.get(name, 0), *scores, audited
            )
        return Audit(
            documents=len(self.predicted),
            audited=tested.sampled,
            trained_on=len(answers.rows) - tested.sampled,
            accuracy=tested.proportion(is_right),
            micro_f1=_micro_f1(tested, true, given) if self.multi_label else None,
            classes=figures,
            confusions=_confusions(tested, classes, true, given),
            thresholds=self._accuracies_above(tested, self.confidence[answers.rows], is_right),
            wanted_accuracy=wanted_accuracy,
        )

    def shares(self, answers: Answers, among: Array | None = None) -> dict[str, Estimate]:
        """Estimate each class's true share, of all the documents or of those that a mask marks.

        For each class the strata are the documents that were given it and those that were not.
        Documents that were trained on form strata of their own. A group's few answers, and answers
        of unequal weight, get exact intervals, since mid-P ones would cover too seldom.
        """
        exact = among is not None or not answers.is_simple
        among = np.ones(len(self.predicted), bool) if among is None else among
        classes, true, given = self.indicators(answers)
        is_tested = self.is_untrained[answers.rows, np.newaxis]
        usual_precision = (true & given & is_tested).sum() / max((given & is_tested).sum(), 1)
        parts = [
            (answers.domain(members), self._given_counts(members), precision)
            for members, precision in [
                (among & self.is_untrained, float(usual_precision)),
                (among & ~self.is_untrained, 1),
            ]
            if members.any()
        ]
        shares = {}
        for name, has_class, is_given in zip(classes, true.T, given.T, strict=True):
            strata = []
            for domain, given_counts, precision in parts:
                count = given_counts.get(name, 0)
                strata.append((domain.part(is_given, count), precision))
                strata.append((domain.part(~is_given, domain.size - count), 0))
            shares[name] = stratified_proportion(strata, has_class, exact)
        return shares if self.multi_label else _adding_up(shares)

    def predicted_shares(self, among: Array | None = None) -> dict[str, float]:
        """The share that the model gives each class, of all the documents or of some."""
        among = np.ones(len(self.predicted), bool) if among is None else among
        size = int(np.count_nonzero(among))
        return {name: count / size for name, count in self._given_counts(among).items()}

    def is_given(self, name: str) -> Array:
        """(documents,) whether the model gives each document the class."""
        return self._classes_of_labels[self._label_numbers, self.classes.index(name)]

    def indicators(self, answers: Answers) -> tuple[tuple[str, ...], Array, Array]:
        """The classes, and which of them each sampled document has and was given."""
        classes = with_unknown_classes(self.classes, answers.labels, self.multi_label)
        predicted = [self.predicted[row] for row in answers.rows.tolist()]
        true, given = (
            indicators(own, classes, self.multi_label) for own in (answers.labels, predicted)
        )
        return classes, true, given

    def _given_counts(self, among: Array) -> dict[str, int]:
        labels = np.bincount(self._label_numbers[among], minlength=len(self._classes_of_labels))
        return dict(zip(self.classes, (labels @ self._classes_of_labels).tolist(), strict=True))

    def _accuracies_above(
        self, tested: Domain, confidence: Array, is_right: Array
    ) -> list[Threshold]:
        kept = {level: tested.part(confidence >= level, n) for level, n in self._thresholds.items()}
        return [
            Threshold(level, above.size / tested.size, above.proportion(is_right))
            for level, above in kept.items()
            if above.sampled >= _MIN_ABOVE_THRESHOLD
        ]


def precision_and_recall(
    tested: Domain,
    has_class: Array,
    is_given: Array,
    given_count: int,
    least: int = MIN_FOR_A_CLASS,
) -> tuple[Estimate | None, Estimate | None]:
    """Estimate one class's precision and recall.

    Args:
        tested: The documents that the estimates are about.
        has_class: Whether each sampled document truly has the class.
        is_given: Whether each was given it.
        given_count: How many of all the tested documents were given it.
        least: An estimate that would rest on fewer sampled documents is None.
    """
    given = tested.part(is_given, given_count)
    found = given.count(has_class)
    missed = tested.part(~is_given, tested.size - given_count).count(has_class)
    return (
        given.proportion(has_class) if given.sampled >= least else None,
        proportion(found, missed) if found.sampled + missed.sampled >= least else None,
    )


def rounded_down(probabilities: Array) -> Array:
    """Keep two digits of the distance from 0 or 1, as in 0.0041, 0.52 and 0.9973.

    There are never more decimals than the six that a predictions file has.
    """
    distances = np.maximum(np.minimum(probabilities, 1 - probabilities), 1e-9)
    scales = 10 ** np.clip(np.ceil(-np.log10(distances)) + 1, 2, 6)
    return np.floor(probabilities * scales) / scales


def json_ready(value: Any) -> Any:
    """Turn named tuples into dictionaries, at any depth."""
    if isinstance(value, list):
        return list(map(json_ready, value))
    fields = value._asdict() if hasattr(value, "_asdict") else value
    return {key: json_ready(v) for key, v in fields.items()} if isinstance(fields, dict) else value


def _thresholds(confidence: Array) -> dict[float, int]:
    """Round confidences at even steps through the documents, and how many reach each.

    They are fixed before any label is seen, which leaves little room to pick a lucky one.
    """
    steps = np.sort(confidence.astype(float))[:: max(len(confidence) // _THRESHOLDS, 1)][1:]
    levels = sorted({0.0, *rounded_down(steps).tolist()})
    return {level: int(np.count_nonzero(confidence >= level)) for level in levels}


def _adding_up(shares: Mapping[str, Estimate]) -> dict[str, Estimate]:
    """Each class has strata of its own, so the estimates are scaled a little to sum to 1."""
    total = sum(share.estimate for share in shares.values()) or 1
    return {
        name: Estimate(estimate / total, min(low, estimate / total), max(high, estimate / total))
        for name, (estimate, low, high) in shares.items()
    }


def _micro_f1(tested: Domain, true: Array, given: Array) -> Estimate | None:
    """F1 is 2s / (1 + s), where s is the share of hits among the labels that are true or given."""
    hits, labels = (true & given).sum(axis=1), (true | given).sum(axis=1)
    if not labels[tested.inside].any():
        return None
    return Estimate(*(2 * s / (1 + s) for s in clustered_proportion(hits, labels, tested)))


def _confusions(
    tested: Domain, classes: Sequence[str], true: Array, given: Array
) -> list[Confusion]:
    is_wrong = tested.inside & (true != given).any(axis=1)
    missed, spurious = (
        np.column_stack([own, ~own.any(axis=1)]) & is_wrong[:, np.newaxis]
        for own in (true & ~given, given & ~true)
    )
    names, totals = [*classes, UNLABELLED], (missed.T * tested.weights) @ spurious
    pairs = sorted(np.argwhere(totals).tolist(), key=lambda pair: -totals[*pair].round(6))
    cases = {(names[a], names[b]): missed[:, a] & spurious[:, b] for a, b in pairs[:_CONFUSIONS]}
    return [Confusion(*pair, int(own.sum()), tested.proportion(own)) for pair, own in cases.items()]
