"""A task's documents and labels in the form that models take."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from gefl.experiments.cells.run import Predictor
from gefl.experiments.cells.supervise import Task
from gefl.experiments.parts import Settings
from gefl.support.arrays import Array, Matrix
from gefl.text.vocabulary import document_frequencies
from gefl.text.weighting import Weighting

Represent = Callable[[Matrix], Matrix]


class Representation(Settings):
    representation: Literal["counts", "tf-idf"] = "counts"

    def represent(self, task: Task) -> Represent:
        return tf_idf(task) if self.representation == "tf-idf" else Weighting().apply


def tf_idf(task: Task) -> Represent:
    """With scikit-learn's idf, which baselines are usually run with, and not gefl's own."""
    frequencies = document_frequencies(task.pool.counts)
    idf = 1 + np.log((1 + len(task.pool.rows)) / (1 + frequencies))
    return Weighting("sublinear", idf * (frequencies > 0), "l2").apply


def one_hot(task: Task) -> Array:
    """(labelled documents, classes) 1 for each class that the document has."""
    labels, n_classes = task.labelled.labels, len(task.pool.classes)
    return (labels if labels.ndim == 2 else np.eye(n_classes)[labels]).astype(np.float32)


def predictor(predict_proba: Callable[[Matrix], Array], represent: Represent) -> Predictor:
    return lambda documents: predict_proba(represent(documents.counts))
