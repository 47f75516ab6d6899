"""Semi-supervised EM (Nigam, McCallum and Mitchell, 2006) around any weighted-label classifier."""

import warnings
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gefl.learn.classifiers import Classifier, FittedClassifier
from gefl.learn.fit import NotConvergedWarning
from gefl.learn.kernels import log_softmax
from gefl.support.arrays import Array, Matrix


@dataclass(frozen=True)
class Annealing:
    """The E step's temperature: it starts at `start` and shrinks by `rate` until it is `end`.

    A conditional model needs an end below 1: its own soft labels give it no gradient.
    """

    start: float = 1.0
    rate: float = 0.8
    end: float = 1.0

    def temperature(self, epoch: int) -> float:
        return max(self.end, self.start * self.rate**epoch)


class EMResult(NamedTuple):
    """The last model, and how EM ended."""

    model: FittedClassifier
    objectives: list[float]
    """The log posterior after each epoch, at that epoch's temperature."""
    converged: bool


def expectation_maximisation(
    classifier: Classifier,
    first_model: FittedClassifier,
    features: Matrix,
    known_labels: Array,
    unlabelled_weight: float = 1.0,
    annealing: Annealing | None = None,
    max_epochs: int = 20,
    tolerance: float = 1e-5,
) -> EMResult:
    """Label the unlabelled documents with the model and train on them, until the objective settles.

    Args:
        classifier: Trains on a weighted label for each of the documents.
        first_model: Gives the first labels.
        features: (documents, words) the classifier's documents.
        known_labels: (documents, classes) with a row of zeros for an unlabelled document.
        unlabelled_weight: What an unlabelled document counts, beside 1 for a labelled one.
        annealing: The temperature of each epoch; 1 throughout by default.
        max_epochs: After so many it stops, with a `NotConvergedWarning`.
        tolerance: The relative change in the objective, at the last temperature, that ends it.
    """
    annealing = annealing or Annealing()
    weights = (unlabelled_weight * ~known_labels.any(axis=1, keepdims=True)).astype(np.float32)
    model, scores = first_model, first_model.log_scores(features)
    objectives: list[float] = []
    for epoch in range(max_epochs):
        temperature = annealing.temperature(epoch)
        model = classifier(known_labels + weights * log_softmax(scores / temperature)[1])
        scores = model.log_scores(features)

        # Any class's score less its log posterior is the log of the sum over the classes.
        marginals = scores[:, :1] - temperature * log_softmax(scores / temperature)[0][:, :1]
        labelled = np.sum(known_labels * scores, dtype=np.float64)
        objectives.append(
            labelled + np.sum(weights * marginals, dtype=np.float64) + model.log_prior
        )

        cooled = epoch > 0 and temperature == annealing.temperature(epoch - 1)
        if cooled and abs(objectives[-1] - objectives[-2]) <= tolerance * abs(objectives[-1]):
            return EMResult(model, objectives, converged=True)
    warnings.warn(
        f"EM stopped after {max_epochs} epochs without converging. Allow more.",
        NotConvergedWarning,
        stacklevel=2,
    )
    return EMResult(model, objectives, converged=False)
