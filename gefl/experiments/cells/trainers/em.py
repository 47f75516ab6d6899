"""Naive Bayes and semi-supervised EM."""

import numpy as np

from gefl.experiments.cells.supervise import Task
from gefl.experiments.cells.trainers.inputs import Represent, one_hot, predictor, representation
from gefl.experiments.cells.trainers.registry import Predictor, trainer
from gefl.learn import classifiers, em
from gefl.support.arrays import Array
from gefl.text.weighting import Weighting

_BAYES = "labelled labelled_per_class representation document_length first_word_prior class_prior"
_EM = (
    f"{_BAYES} word_prior classifier variance unlabelled_weight epochs "
    "temperature_start temperature_rate temperature_end"
)


@trainer("naive-bayes", "documents", _BAYES)
def naive_bayes(task: Task) -> Predictor:
    represent, settings = _length_normalised(task), task.settings
    features = represent(task.pool.counts[task.labelled.rows])
    train = classifiers.NaiveBayes(features, settings.first_word_prior, settings.class_prior)
    return predictor(train(one_hot(task)).predict_proba, represent)


@trainer("em", "documents", _EM)
def em_from_documents(task: Task) -> Predictor:
    return _em(task, _known_labels(task))


@trainer("em-from-words", "words", _EM)
def em_from_words(task: Task) -> Predictor:
    """The first model learns from the documents that have a vote."""
    votes = task.associations.votes(task.pool.counts)
    votes[task.labelled.rows] = one_hot(task)
    return _em(task, votes / np.maximum(1, votes.sum(axis=1, keepdims=True)))


def _em(task: Task, first_labels: Array) -> Predictor:
    settings = task.settings
    is_bayes = settings.classifier == "naive-bayes"
    represent = _length_normalised(task) if is_bayes else representation(task)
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
    known[task.labelled.rows] = one_hot(task)
    return known


def _length_normalised(task: Task) -> Represent:
    represent, length = representation(task), task.settings.document_length
    if length is None:
        return represent
    return lambda counts: Weighting(norm="l1").apply(represent(counts)) * length
