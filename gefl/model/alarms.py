"""Reasons to distrust a whole model, which the command, the estimator and the page all give."""

from collections.abc import Iterator

import numpy as np

from gefl.model.training import Training

_LOW_AGREEMENT = 0.55
"""Of the way from chance to certainty."""
_SWALLOWING = 0.9


def model_alarms(training: Training) -> Iterator[str]:
    """A sentence for each: views that disagree, and a class that is huge, absent or unknown."""
    model, knowledge, shares = training.model, training.knowledge, training.predicted_shares
    agreement, chance = model.scorer.agreement, 1 / max(2, len(shares))
    if agreement is not None and agreement < chance + _LOW_AGREEMENT * (1 - chance):
        yield (
            f"The model's views of the documents disagree widely: expect at most about "
            f"{round(agreement * 20) / 20:.0%} of the labels to be right. Add keywords, "
            "descriptions or labels, and measure it with `gefl audit`."
        )
    largest = int(shares.argmax())
    is_expected = largest == knowledge.catch_all or not np.isnan(knowledge.shares[largest])
    taken = shares[largest] / max(shares.sum(), 1e-9)
    if taken >= _SWALLOWING and len(shares) > 1 and not is_expected:
        yield (
            f"'{model.classes[largest]}' takes {taken:.0%} of the labels. If it is "
            "not so large, give the other classes more keywords, or give it its `share`."
        )
    if scarce := model.scorer.scarce:
        yield (
            f"The documents show little sign of {', '.join(scarce)}, which is kept small. If that "
            "is wrong, give it better keywords or its `share`."
        )
    is_known = knowledge.associations.classes.sum(axis=0) + knowledge.labels.sum(axis=0)
    blank = [c for c in model.words.wordless_classes if not is_known[model.classes.index(c)]]
    if knowledge.catch_all is not None:
        blank = [name for name in blank if name != model.classes[knowledge.catch_all]]
    if blank and not training.features.embedded:
        yield f"With no encoder and no keywords, nothing is known of {', '.join(blank)}. Add some."
