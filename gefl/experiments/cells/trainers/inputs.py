"""A task's documents and labels in the form that models take."""

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from gefl.encoder.choice import AUTO, choose_encoder
from gefl.experiments.cells.run import Predictor
from gefl.experiments.cells.supervise import Task
from gefl.experiments.parts import Settings
from gefl.support.arrays import Array, Matrix
from gefl.text.vocabulary import document_frequencies
from gefl.text.weighting import Weighting

Represent = Callable[[Matrix], Matrix]


class Representation(Settings):
    """Whether a model reads word counts or tf-idf."""

    representation: Literal["counts", "tf-idf"] = "counts"

    def represent(self, task: Task) -> Represent:
        return tf_idf(task) if self.representation == "tf-idf" else Weighting().apply


class WithEncoder(Settings):
    """The `--encoder` of `gefl train`."""

    encoder: str = AUTO

    @property
    def encoder_used(self) -> str:
        """`encoder`, or 'none' for a method that has no use for one."""
        return self.encoder

    def cache_key_for(self, texts: Sequence[str]) -> str:
        """Offline, `auto` trains on words alone, which must not pass for a run with an encoder."""
        return getattr(choose_encoder(self.encoder_used, texts), "fingerprint", "")


def tf_idf(task: Task) -> Represent:
    """Tf-idf with scikit-learn's idf, as baselines are usually run, and not gefl's own."""
    frequencies = document_frequencies(task.pool.counts)
    idf = 1 + np.log((1 + len(task.pool.rows)) / (1 + frequencies))
    return Weighting("sublinear", idf * (frequencies > 0), "l2").apply


def predictor(predict_proba: Callable[[Matrix], Array], represent: Represent) -> Predictor:
    """A predictor that represents documents as the model was trained to read them."""
    return lambda documents: predict_proba(represent(documents.counts))
