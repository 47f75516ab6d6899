"""Classifiers that train on weighted labels: naive Bayes and logistic regression."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from gefl.learn.fit import fit_linear
from gefl.learn.kernels import log_softmax
from gefl.learn.linear import LinearModel
from gefl.learn.terms import likelihood
from gefl.support.arrays import Array, Matrix
from gefl.support.product import multiply


class FittedClassifier(Protocol):
    """What EM needs of a fitted model."""

    @property
    def log_prior(self) -> float:
        """The log prior density of the parameters, up to a constant."""

    def log_scores(self, features: Matrix) -> Array:
        """A joint model's log p(document, class), or another's log p(class | document)."""

    def predict_proba(self, features: Matrix) -> Array: ...


class Classifier(Protocol):
    """Holds documents, and can be trained on any weighted labels for them."""

    def __call__(self, soft_labels: Array) -> FittedClassifier:
        """Train on the documents given at construction. A row of zeros leaves its document out."""


@dataclass(frozen=True)
class JointModel(LinearModel):
    """A linear model whose scores are log p(document, class)."""

    log_prior: float

    def log_scores(self, features: Matrix) -> Array:
        return multiply(features, self.weights) + self.intercept


class ConditionalModel(JointModel):
    """A linear model whose scores are log p(class | document)."""

    def log_scores(self, features: Matrix) -> Array:
        return log_softmax(super().log_scores(features))[0]


class NaiveBayes:
    """Multinomial naive Bayes with additive smoothing. Words that it never saw are passed over."""

    def __init__(self, features: Matrix, word_prior: float, class_prior: float) -> None:
        self._by_word = features.T.tocsr()
        self._word_prior, self._class_prior = word_prior, class_prior

    def __call__(self, soft_labels: Array) -> JointModel:
        soft_labels = soft_labels.astype(np.float32)
        word_counts = multiply(self._by_word, soft_labels)
        # Sums as products, since numpy is slow to reduce a narrow array.
        seen = (word_counts @ np.ones(soft_labels.shape[1], np.float32) > 0).astype(np.float32)
        word_counts += self._word_prior
        word_counts /= seen @ word_counts if seen.any() else 1
        log_words = np.log(word_counts, out=word_counts)
        log_words *= seen[:, np.newaxis]

        class_counts = soft_labels.sum(axis=0, dtype=np.float64) + self._class_prior
        log_classes = np.log(class_counts / class_counts.sum()).astype(np.float32)
        log_prior = self._word_prior * log_words.sum() + self._class_prior * log_classes.sum()
        return JointModel(log_words, log_classes, float(log_prior))


def without_empty(soft_labels: Array, features: Matrix) -> Array:
    """The labels, but zeros for a document with no word.

    Only the intercept can fit such a label, and among few labels it would then sway every document.
    """
    return soft_labels * (abs(features).sum(axis=1) > 0)[:, np.newaxis]


class LogisticRegression:
    """Multinomial logistic regression under a Gaussian prior. It passes over empty documents."""

    def __init__(self, features: Matrix, variance: float = 1.0) -> None:
        self._features, self._variance = features, variance

    def __call__(self, soft_labels: Array) -> ConditionalModel:
        rows = np.flatnonzero(soft_labels.any(axis=1))
        features = self._features[rows]
        loss = likelihood(without_empty(soft_labels[rows], features))
        fit = fit_linear(features, soft_labels.shape[1], [loss], self._variance)
        squared_length = np.square(fit.weights).sum() + np.square(fit.intercept).sum()
        return ConditionalModel(fit.weights, fit.intercept, -squared_length / (2 * self._variance))


def least_confident(features: Matrix, labelled: Array, one_hot: Array, candidates: Array) -> int:
    """Uncertainty sampling (Lewis and Catlett, 1994) with logistic regression.

    Args:
        features: (documents, features) of all the documents.
        labelled: The rows that have a label.
        one_hot: (labelled rows, classes) their labels.
        candidates: The rows to choose from. Ties go to the earliest, as do all with no label yet.

    Returns:
        The candidate whose likeliest class has the lowest probability.
    """
    if not len(labelled):
        return int(candidates[0])
    model = LogisticRegression(features[labelled])(one_hot)
    return int(candidates[model.predict_proba(features).max(axis=1)[candidates].argmin()])
