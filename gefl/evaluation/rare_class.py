"""Audits one class, which a simple random sample would hardly touch, and sets its threshold."""

from typing import NamedTuple

import numpy as np

from gefl.evaluation.audit import Answers, Auditor, precision_and_recall, rounded_down
from gefl.evaluation.intervals import Estimate
from gefl.support.arrays import Array

_BANDS = 5
_TOP_BAND_SHARE = 0.005
_TOP_BAND_DOCUMENTS = 30


class RecallThreshold(NamedTuple):
    """What comes of giving a class to the documents whose probability for it is high enough."""

    probability: float
    share: float
    """The share of the documents that get the class, which is counted, not estimated."""
    precision: Estimate
    recall: Estimate


class RareClassAudit(NamedTuple):
    """What an audit says about the class that it was drawn for."""

    name: str
    audited: int
    """How many of the audited documents have the class."""
    share: Estimate
    precision: Estimate | None
    recall: Estimate | None
    wanted_recall: float
    threshold: RecallThreshold | None
    """The highest at which the sample reaches the wanted recall."""
    safe_threshold: RecallThreshold | None
    """The highest at which the whole interval reaches it."""


def score_bands(scores: Array, is_given: Array) -> Array:
    """Divide the documents into strata by their rank for a class.

    The bands grow geometrically, so an even draw favours the documents that are likely to have the
    class. One band ends where the model stops giving the class. The lowest is halved, to double its
    answers: it is so large that a few missed documents in it decide the recall.

    Args:
        scores: Each document's probability for the class.
        is_given: Whether the model gives each document the class.

    Returns:
        Each document's band, from 0 for the likeliest.
    """
    size, given = len(scores), int(is_given.sum())
    top = min(max(_TOP_BAND_DOCUMENTS, _TOP_BAND_SHARE * size), given or size)
    ends = np.geomspace(top, size, _BANDS)[:-1]
    if given:
        ends[np.abs(np.log(ends / given)).argmin()] = given
    ranks = np.lexsort([-scores, ~is_given]).argsort()
    return np.searchsorted([*ends.round(), (ends[-1] + size) // 2], ranks, side="right")


def audit_rare_class(
    auditor: Auditor, answers: Answers, name: str, scores: Array, wanted_recall: float = 0.9
) -> RareClassAudit:
    """Estimate one class's share, precision and recall, and the threshold for a wanted recall.

    Args:
        auditor: The model's labels.
        answers: The sample's answers.
        name: The class.
        scores: Each document's probability for the class.
        wanted_recall: What the thresholds are to reach.
    """
    classes, true, given = auditor.indicators(answers)
    has_class, is_given = true[:, classes.index(name)], given[:, classes.index(name)]
    tested = answers.domain(auditor.is_untrained)
    sampled_scores, tested_scores = scores[answers.rows], scores[auditor.is_untrained]
    given_count = int(np.count_nonzero(auditor.is_given(name) & auditor.is_untrained))
    thresholds = []
    positives = sampled_scores[has_class & tested.inside]
    for level in sorted(set(rounded_down(positives).tolist()) - {0}, reverse=True):
        count = int(np.count_nonzero(tested_scores >= level))
        precision, recall = precision_and_recall(tested, has_class, sampled_scores >= level, count)
        if precision and recall:
            thresholds.append(RecallThreshold(level, count / tested.size, precision, recall))
    return RareClassAudit(
        name,
        len(positives),
        auditor.shares(answers)[name],
        *precision_and_recall(tested, has_class, is_given, given_count, least=1),
        wanted_recall,
        next((own for own in thresholds if own.recall.estimate >= wanted_recall), None),
        next((own for own in thresholds if own.recall.low >= wanted_recall), None),
    )
