"""Simulated audits: how often their intervals hold the truth, which the hidden labels give."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from pydantic import PositiveInt

from gefl.evaluation.audit import Audit, Auditor, Threshold
from gefl.evaluation.intervals import Estimate
from gefl.evaluation.scores import evaluate_indicators
from gefl.experiments.cells.run import Row, Run
from gefl.experiments.parts import Settings, measure
from gefl.supervision.knowledge import joined_labels

_SMALL_SHARES = (0.03, 0.07)
_ROUNDING = 1e-9
_Z = 1.959964


class AuditSettings(Settings):
    """The size and number of the simulated audits."""

    audited: PositiveInt = 100
    """How many of the test documents an audit draws."""
    audits: PositiveInt = 2_000


@measure("audit", ("coverage", "width"), ("figure",))
def audit_coverage(run: Run, settings: AuditSettings) -> list[Row]:
    """A row for each kind of figure that an audit reports, over many audits of one model."""
    classes, true, chosen = run.split.pool.classes, run.true, run.trained.chosen
    labels, predicted = joined_labels(true, classes), joined_labels(chosen, classes)
    truth = _Truth(run)
    auditor = Auditor(classes, predicted, truth.confidence, run.split.test_labels.ndim == 2)
    rng, size = run.random_numbers("audits"), min(settings.audited, len(true))
    outcomes: defaultdict[str, list[tuple[bool, float]]] = defaultdict(list)
    for _ in range(settings.audits):
        sample = rng.choice(len(true), size, replace=False).tolist()
        audit = auditor.audit({row: labels[row] for row in sample})
        for figure, (_, low, high), value in truth.beside(audit):
            outcomes[figure].append((low - _ROUNDING <= value <= high + _ROUNDING, high - low))
    means = {figure: np.mean(own, axis=0) for figure, own in outcomes.items()}

    by_class = np.reshape(outcomes["shares"], (settings.audits, len(classes), 2)).mean(axis=0)
    is_small = np.digitize(truth.shares, _SMALL_SHARES) == 1
    for figure, some in ("worst share", by_class), ("worst 5% share", by_class[is_small]):
        if len(some):
            means[figure] = some[some[:, 0].argmin()]
    return [{"figure": name, "coverage": c, "width": w} for name, (c, w) in means.items()]


class _Truth:
    """What an audit of every document would find."""

    def __init__(self, run: Run) -> None:
        self._scores = evaluate_indicators(run.split.pool.classes, run.true, run.trained.chosen)
        self._precision, self._recall = self._scores.precision, self._scores.recall
        self._is_right = (run.true == run.trained.chosen).all(axis=1)
        self.confidence, self.shares = run.trained.probabilities.max(axis=1), run.true.mean(axis=0)

    def beside(self, audit: Audit) -> Iterator[tuple[str, Estimate, float]]:
        """Each kind of figure, with the audit's estimate and the true value."""
        yield "accuracy", audit.accuracy, self._scores.accuracy
        if audit.micro_f1:
            yield "micro-F1", audit.micro_f1, self._scores.micro_f1
        for own, share, precision, recall in zip(
            audit.classes.values(), self.shares, self._precision, self._recall, strict=True
        ):
            yield "shares", own.share, share
            yield "sample alone", _wilson(own.audited, audit.audited, audit.documents), share
            if own.precision:
                yield "precision", own.precision, precision
            if own.recall:
                yield "recall", own.recall, recall
        # An audit that offers no threshold says only that accuracy is between 0 and 1.
        found, safe, anything = audit.threshold, audit.safe_threshold, Estimate(0, 0, 1)
        yield "threshold", found.accuracy if found else anything, self._above(found)
        promise = Estimate(1, audit.wanted_accuracy, 1)
        yield "safe threshold", promise if safe else anything, self._above(safe)

    def _above(self, threshold: Threshold | None) -> float:
        least = threshold.confidence if threshold else 0
        return float(self._is_right[self.confidence >= least].mean())


@lru_cache(maxsize=1024)
def _wilson(hits: int, sampled: int, population: int) -> Estimate:
    """Wilson's interval, which uses no model, with a finite-population correction."""
    rate, narrowing = hits / sampled, (1 - sampled / population) ** 0.5
    centre = (hits + _Z**2 / 2) / (sampled + _Z**2)
    margin = _Z * (hits * (1 - rate) + _Z**2 / 4) ** 0.5 / (sampled + _Z**2)
    bounds = centre - margin, centre + margin
    return Estimate(rate, *(rate + narrowing * (bound - rate) for bound in bounds))
