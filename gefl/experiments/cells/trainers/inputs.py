"""A task's documents and labels in the form that models take."""

from collections.abc import Callable

import numpy as np

from gefl.experiments.cells.supervise import Task
from gefl.experiments.cells.trainers.registry import Predictor
from gefl.support.arrays import Array, Matrix
from gefl.text.vocabulary import document_frequencies
from gefl.text.weighting import Weighting

Represent = Callable[[Matrix], Matrix]


def one_hot(task: Task) -> Array:
    return np.eye(len(task.pool.classes), dtype=np.float32)[task.labelled.labels]


def representation(task: Task) -> Represent:
    if task.settings.representation == "counts":
        return Weighting().apply
    frequencies = document_frequencies(task.pool.counts)
    idf = 1 + np.log((1 + len(task.pool.rows)) / (1 + frequencies))
    return Weighting("sublinear", idf * (frequencies > 0), "l2").apply


def predictor(predict_proba: Callable[[Matrix], Array], represent: Represent) -> Predictor:
    return lambda documents: predict_proba(represent(documents.counts))
