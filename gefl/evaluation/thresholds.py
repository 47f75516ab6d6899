"""Applies the threshold that an audit has found for one class."""

from dataclasses import dataclass, field, fields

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
    classes, known = np.array(predictions.classes, object), predictions.known[:, np.newaxis]
    is_named = classes == name
    is_reached = known & (predictions.probabilities[:, is_named] >= least)
    if predictions.multi_label:
        rivals = ~is_named if name == catch_all else classes == catch_all
        given = np.where(is_named, is_reached, predictions.chosen & ~(rivals & is_reached))
    else:
        merits = np.where(is_named, np.where(is_reached, np.inf, -1), predictions.probabilities)
        given = known & np.equal.outer(merits.argmax(axis=1), range(len(classes)))
    inherited = {own.name: getattr(predictions, own.name) for own in fields(Predictions)}
    return ThresholdedPredictions(**inherited, given=given)
