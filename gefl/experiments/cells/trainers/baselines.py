"""What a user would try in place of gefl."""

from collections.abc import Callable
from typing import Any

import numpy as np
from pydantic import PositiveFloat
from scipy.special import expit, softmax

from gefl.encoder.embeddings import embed
from gefl.encoder.runtime import DEFAULT_ENCODER, load_encoder
from gefl.experiments.cells.run import Predicted, Predictor
from gefl.experiments.cells.split import Unlabelled
from gefl.experiments.cells.supervise import Task
from gefl.experiments.cells.trainers.inputs import tf_idf
from gefl.experiments.parts import Settings, trainer
from gefl.support.arrays import Array, unit_length

_COSINE_TO_LOGIT = 10  # This scale changes the probabilities, but no label.


class Encoded(Settings):
    """Names the encoder, whose weights then join the cache's key."""

    encoder: str = DEFAULT_ENCODER

    def cache_key(self) -> str:
        return super().cache_key() + load_encoder(self.encoder).fingerprint


class Supervised(Settings):
    """scikit-learn's C, the inverse strength of the penalty."""

    c: PositiveFloat = 1.0


class OnEmbeddings(Encoded):
    """Adds scikit-learn's C, the inverse strength of the penalty."""

    c: PositiveFloat = 10.0


@trainer("keyword-matching", "words", uses=())
def keyword_matching(task: Task) -> Predictor:
    """A document gets every class of which it has a word."""

    def predict(documents: Unlabelled) -> Predicted:
        is_matched = task.associations.votes(documents.counts) > 0
        return Predicted(is_matched.astype(float), is_matched)

    return predict


@trainer("similarity", "text", uses=())
def similarity(task: Task, settings: Encoded) -> Predictor:
    """The cosine between a document and a class's name and keywords, both sides centred."""
    pool, encoder = task.pool, load_encoder(settings.encoder)
    keywords = [keyword for keyword in task.words.keywords if not keyword.negative]

    def class_vector(name: str) -> Array:
        own = [keyword.word for keyword in keywords if keyword.label == name] or [name]
        vectors = embed([name, f"{name}: {', '.join(own)}", *own], encoder)
        return vectors[0] + vectors[1] + vectors[2:].mean(axis=0)

    classes = unit_length(np.array([class_vector(name) for name in pool.classes]))
    classes = unit_length(classes - classes.mean(axis=0))
    centre = embed(pool.texts, encoder).mean(axis=0)

    def predict(documents: Unlabelled) -> Array:
        cosines = unit_length(embed(documents.texts, encoder) - centre) @ classes.T
        return softmax(_COSINE_TO_LOGIT * cosines, axis=1)

    return predict


@trainer("svm", "documents", uses=["labelled"])
def svm(task: Task, settings: Supervised) -> Predictor:
    """A linear SVM on tf-idf. Its probabilities only rank the classes."""
    from sklearn.svm import LinearSVC  # It is slow to import.

    if not len(task.labelled.rows):
        return _no_label(task)
    represent, model = tf_idf(task), LinearSVC(C=settings.c, random_state=task.seed)
    features = represent(task.pool.counts[task.labelled.rows])
    return _supervised(task, model, features, lambda documents: represent(documents.counts))


@trainer("logistic-on-embeddings", "documents", uses=["labelled", "texts"])
def logistic_on_embeddings(task: Task, settings: OnEmbeddings) -> Predictor:
    """Embeddings are centred and brought back to unit length, since raw ones lie close together."""
    from sklearn.linear_model import LogisticRegression

    if not len(task.labelled.rows):
        return _no_label(task)
    encoder = load_encoder(settings.encoder)
    vectors = embed([task.pool.texts[row] for row in task.labelled.rows], encoder)
    centre = vectors.mean(axis=0)
    return _supervised(
        task,
        LogisticRegression(C=settings.c, max_iter=1000),
        unit_length(vectors - centre),
        lambda documents: unit_length(embed(documents.texts, encoder) - centre),
    )


def _no_label(task: Task) -> Predictor:
    """All classes are equally likely until an annotator has labelled a document."""
    n_classes = len(task.pool.classes)
    return lambda documents: np.full((len(documents.rows), n_classes), 1 / n_classes)


def _supervised(
    task: Task, model: Any, features: Any, features_of: Callable[[Unlabelled], Any]
) -> Predictor:
    """A scikit-learn classifier. With several labels, a class is fitted against the rest."""
    labels, has_class = task.labelled.labels, task.one_hot.astype(bool)

    def logits(documents: Any, targets: Array, n_targets: int) -> Array:
        seen, scores = np.unique(targets), np.full((documents.shape[0], n_targets), -np.inf)
        found = model.fit(features, targets).decision_function(documents) if len(seen) > 1 else 0
        scores[:, seen] = np.outer(found, [0, 1]) if len(seen) == 2 else found
        return scores

    def predict(documents: Unlabelled) -> Array | Predicted:
        test = features_of(documents)
        if labels.ndim == 1:
            return softmax(logits(test, labels, has_class.shape[1]), axis=1)
        odds = np.column_stack([np.diff(logits(test, own.astype(int), 2)) for own in has_class.T])
        return Predicted(expit(odds), odds > 0)

    return predict
