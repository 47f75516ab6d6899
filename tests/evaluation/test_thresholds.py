"""A class's threshold overrides the model's usual choice."""

import numpy as np
import pytest

from gefl.evaluation.thresholds import with_threshold
from gefl.model.text_model import Predictions

CLASSES = "a", "b", "other"
PROBABILITIES = np.array([[0.25, 0.7, 0.05], [0.6, 0.1, 0.3], [0.3, 0.1, 0.6], [0.4, 0.3, 0.3]])
KNOWN = np.array([True, True, True, False])


@pytest.mark.parametrize(
    ("multi_label", "name", "least", "labels"),
    [
        (False, "a", 0.25, ["a", "a", "a", ""]),
        (False, "a", 0.8, ["b", "other", "other", ""]),
        (True, "a", 0.25, ["a|b", "a", "a", ""]),
        (True, "a", 0.8, ["b", "", "other", ""]),
        (True, "other", 0.2, ["b", "other", "other", ""]),
    ],
)
def test_the_class_goes_to_just_those_that_reach_it(multi_label, name, least, labels):
    predictions = Predictions(CLASSES, PROBABILITIES, KNOWN, multi_label)
    assert with_threshold(predictions, name, least, "other").labels() == labels
