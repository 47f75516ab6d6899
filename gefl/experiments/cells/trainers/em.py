"""Naive Bayes and semi-supervised EM."""

from typing import Literal, Self

import numpy as np
from pydantic import PositiveFloat, PositiveInt, model_validator

from gefl.experiments.cells.run import Predictor
from gefl.experiments.cells.settings import Share
from gefl.experiments.cells.supervise import Task
from gefl.experiments.cells.trainers.inputs import Represent, Representation, predictor
from gefl.experiments.parts import trainer
from gefl.learn import classifiers, em
from gefl.support.arrays import Array
from gefl.text.weighting import Weighting


class Bayes(Representation):
    """The defaults are those of LingPipe's EM tutorial."""

    document_length: PositiveFloat | None = 9.0
    first_word_prior: PositiveFloat = 0.1
    class_prior: PositiveFloat = 0.005


class EM(Bayes):
    """Adds the classifier that EM retrains, and its schedule."""

    classifier: Literal["naive-bayes", "logistic"] = "naive-bayes"
    word_prior: PositiveFloat = 0.001
    variance: PositiveFloat = 1.0
    unlabelled_weight: PositiveFloat = 1.0
    epochs: PositiveInt = 20
    temperature_start: PositiveFloat = 1.0
    temperature_rate: Share = 0.8
    temperature_end: PositiveFloat = 1.0

    @model_validator(mode="after")
    def _sharpens_for_logistic(self) -> Self:
        if self.classifier == "logistic" and self.temperature_end >= 1:
            raise ValueError(
                "logistic regression needs sharpened labels. Set temperature_end below 1."
            )
        return self


@trainer("naive-bayes", "documents", uses=["labelled"])
def naive_bayes(task: Task, settings: Bayes) -> Predictor:
    """Supervised multinomial naive Bayes, which is EM's first model."""
    represent = _length_normalised(task, settings)
    features = represent(task.pool.counts[task.labelled.rows])
    train = classifiers.NaiveBayes(features, settings.first_word_prior, settings.class_prior)
    return predictor(train(task.one_hot).predict_proba, represent)


@trainer("em", "documents", uses=["labelled"])
def em_from_documents(task: Task, settings: EM) -> Predictor:
    """EM whose first model learns from the labelled documents."""
    return _em(task, settings, _known_labels(task))


@trainer("em-from-words", "words", uses=["labelled"])
def em_from_words(task: Task, settings: EM) -> Predictor:
    """EM whose first model learns from the documents that have a vote."""
    votes = task.associations.votes(task.pool.counts)
    votes[task.labelled.rows] = task.one_hot
    return _em(task, settings, votes / np.maximum(1, votes.sum(axis=1, keepdims=True)))


def _em(task: Task, settings: EM, first_labels: Array) -> Predictor:
    is_bayes = settings.classifier == "naive-bayes"
    represent = _length_normalised(task, settings) if is_bayes else settings.represent(task)
    features = represent(task.pool.counts)

    def classifier(word_prior: float) -> classifiers.Classifier:
        if is_bayes:
            return classifiers.NaiveBayes(features, word_prior, settings.class_prior)
        return classifiers.LogisticRegression(features, settings.variance)

    result = em.expectation_maximisation(
        classifier(settings.word_prior),
        classifier(settings.first_word_prior)(first_labels),
        features,
        _known_labels(task),
        settings.unlabelled_weight,
        em.Annealing(
            settings.temperature_start, settings.temperature_rate, settings.temperature_end
        ),
        settings.epochs,
    )
    return predictor(result.model.predict_proba, represent)


def _known_labels(task: Task) -> Array:
    known = np.zeros((len(task.pool.rows), len(task.pool.classes)), np.float32)
    known[task.labelled.rows] = task.one_hot
    return known


def _length_normalised(task: Task, settings: Bayes) -> Represent:
    represent, length = settings.represent(task), settings.document_length
    if length is None:
        return represent
    return lambda counts: Weighting(norm="l1").apply(represent(counts)) * length
