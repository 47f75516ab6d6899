"""Applies the threshold that an audit has found for one class."""

from dataclasses import dataclass, field

import numpy as np

from gefl.model.text_model import Predictions
from gefl.support.arrays import Array


@dataclass(frozen=True)
class ThresholdedPredictions(Predictions):
    """Predictions whose labels were not simply taken from the highest probabilities."""

    given: Array = field(kw_only=True)
    """(documents, classes) whether the document gets the class."""

    @property
    def best(self) -> Array:
        return self.given.argmax(axis=1)

    @property
    def chosen(self) -> Array:
        return self.given

    @property
    def confidence(self) -> Array:
        otherwise = 1 - self.probabilities if self.multi_label else 1
        return np.where(self.given, self.probabilities, otherwise).prod(axis=1) * self.known


def with_threshold(
    predictions: Predictions, name: str, least: float, catch_all: str | None = None
) -> Predictions:
    """Give a class to just those documents whose probability for it reaches a threshold.

    Args:
        predictions: What the model says. With one label, the other documents get the likeliest of
            the other classes.
        name: The class.
        least: The threshold.
        catch_all: The class that never stands beside another, if there is one.
    """
    classes, probabilities, known = (
        predictions.classes,
        predictions.probabilities,
        predictions.known,
    )
    column = classes.index(name)
    is_reached = known & (probabilities[:, column] >= least)
    if predictions.multi_label:
        given = predictions.chosen.copy()
        given[:, column] = is_reached
        if catch_all in classes:
            given[is_reached, classes.index(str(catch_all))] = catch_all == name
            given[is_reached & (catch_all == name)] = np.arange(len(classes)) == column
    else:
        ranks = probabilities.copy()
        ranks[:, column] = np.where(is_reached, np.inf, -np.inf)
        given = np.equal.outer(np.where(known, ranks.argmax(axis=1), -1), np.arange(len(classes)))
    return ThresholdedPredictions(
        classes,
        probabilities,
        known,
        predictions.multi_label,
        given=given,
        foreign=predictions.foreign,
    )
