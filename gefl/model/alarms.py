"""Reasons to distrust a whole model, which the command, the estimator and the page all give."""

from collections.abc import Iterator

import numpy as np

from gefl.model.training import Training

_LOW_ACCURACY = 0.5
"""A model is doubted below this part of the way from chance to certainty."""
_SWALLOWING = 0.9


def model_alarms(training: Training) -> Iterator[str]:
    """A sentence for each doubt: low expected accuracy, or a class that is huge or unknown."""
    model, knowledge, shares = training.model, training.knowledge, training.predicted_shares
    expected, chance = model.scorer.expected_accuracy, 1 / max(2, len(shares))
    if expected is not None and expected < chance + _LOW_ACCURACY * (1 - chance):
        yield (
            f"Only about {round(expected * 20) / 20:.0%} of the labels may be right. Add keywords "
            "or descriptions, or label some documents. Then check 100 with `gefl audit`."
        )
    largest = int(shares.argmax())
    is_expected = largest == knowledge.catch_all or not np.isnan(knowledge.shares[largest])
    taken = shares[largest] / max(shares.sum(), 1e-9)
    if taken >= _SWALLOWING and len(shares) > 1 and not is_expected:
        yield (
            f"'{model.classes[largest]}' takes {taken:.0%} of the labels. If it is "
            "not so large, give the other classes more keywords, or state its `share`."
        )
    is_known = knowledge.associations.classes.sum(axis=0) + knowledge.labels.sum(axis=0)
    blank = [c for c in model.words.wordless_classes if not is_known[model.classes.index(c)]]
    if knowledge.catch_all is not None:
        blank = [name for name in blank if name != model.classes[knowledge.catch_all]]
    if blank and not training.features.embedded:
        yield f"With no encoder and no keywords, nothing is known of {', '.join(blank)}. Add some."
