"""The quick model that is refitted as answers come in, and that steers the suggested words."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from gefl.model.text_model import Predictions
from gefl.model.training import CountedTexts, Training, train_on_counts
from gefl.supervision.knowledge import gather_knowledge
from gefl.supervision.words import Words

PREVIEW_METHOD = "ge-fl"


class Preview(NamedTuple):
    training: Training
    predictions: Predictions


def fit_preview(counted: CountedTexts, words: Words, labels: Mapping[int, str]) -> Preview | None:
    """None until there are two sides to tell apart. As in training, one may be the catch-all."""
    if not words.classes:
        return None
    counted = counted.with_keywords(words)
    knowledge = gather_knowledge(words, counted.vocabulary, labels)
    with_words = np.flatnonzero(knowledge.associations.classes.any(axis=0))
    if len({*with_words, *knowledge.labels, knowledge.catch_all} - {None}) < 2:
        return None
    training = train_on_counts(counted, words, PREVIEW_METHOD, labels, work_in_progress=True)
    return Preview(training, training.model.predict_counts(counted.counts))
