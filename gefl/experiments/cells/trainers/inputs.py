"""A task's documents and labels in the form that models take."""

from collections.abc import Callable
from contextlib import suppress
from typing import Literal

import numpy as np

from gefl.encoder.embeddings import AUTO, NO_ENCODER, encoder_name
from gefl.encoder.runtime import DEFAULT_ENCODER, EncoderUnavailable, load_encoder
from gefl.experiments.cells.run import Predictor
from gefl.experiments.cells.supervise import Task
from gefl.experiments.parts import Settings
from gefl.support.arrays import Array, Matrix
from gefl.support.cache import digest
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

    def cache_key(self) -> str:
        """Offline, `auto` trains on words alone, which must not pass for a run with an encoder."""
        name, fingerprint = encoder_name(self.encoder), ""
        if name != NO_ENCODER:
            with suppress(EncoderUnavailable):
                fingerprint = load_encoder(DEFAULT_ENCODER if name == AUTO else name).fingerprint
        return digest(super().cache_key(), name, fingerprint)


def tf_idf(task: Task) -> Represent:
    """Tf-idf with scikit-learn's idf, as baselines are usually run, and not gefl's own."""
    frequencies = document_frequencies(task.pool.counts)
    idf = 1 + np.log((1 + len(task.pool.rows)) / (1 + frequencies))
    return Weighting("sublinear", idf * (frequencies > 0), "l2").apply


def predictor(predict_proba: Callable[[Matrix], Array], represent: Represent) -> Predictor:
    """A predictor that represents documents as the model was trained to read them."""
    return lambda documents: predict_proba(represent(documents.counts))
