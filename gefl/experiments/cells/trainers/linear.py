"""GE-FL, its baselines and the other sums of loss terms."""

import numpy as np

from gefl.experiments.cells.supervise import Task
from gefl.experiments.cells.trainers.inputs import Represent, one_hot, predictor, representation
from gefl.experiments.cells.trainers.registry import Predictor, trainer
from gefl.learn import terms
from gefl.learn.classifiers import without_empty
from gefl.learn.fit import fit_linear
from gefl.learn.ge import Constraints, train_ge
from gefl.support.arrays import Array

_FIT = "representation variance tolerance max_iterations"
_DOCUMENTS = f"{_FIT} labelled labelled_per_class class_shares shares_strength"
_GE = f"{_DOCUMENTS} reference majority"


@trainer("ge-fl", "words", _GE)
def ge_fl(task: Task) -> Predictor:
    return _ge(task, representation(task))


@trainer("vote", "words")
def vote(task: Task) -> Predictor:
    """Baseline 1."""
    return lambda documents: task.associations.soft_labels(documents.counts)


@trainer("ge-labelled-words-only", "words", _GE)
def ge_on_labelled_words(task: Task) -> Predictor:
    """Baseline 2: no other word has a weight."""
    represent = representation(task)
    return _ge(task, lambda counts: represent(counts)[:, task.associations.columns])


@trainer("logistic-on-votes", "words", _FIT)
def logistic_on_votes(task: Task) -> Predictor:
    """Baseline 3."""
    return _linear(task, [terms.likelihood(task.associations.soft_labels(task.pool.counts))])


@trainer("logistic", "documents", _DOCUMENTS)
def logistic(task: Task) -> Predictor:
    """Supervised, with label regularization where class shares are given."""
    if task.shares is None:
        return _linear(task, [terms.likelihood(_labels(task))], task.labelled.rows)
    return _linear(task, _supervised_terms(task))


@trainer("entropy-regularization", "documents", f"{_DOCUMENTS} entropy_weight")
def entropy_regularization(task: Task) -> Predictor:
    """The unlabelled documents together weigh `entropy_weight` times the labelled ones."""
    unlabelled = np.setdiff1d(np.arange(len(task.pool.rows)), task.labelled.rows)
    weight = task.settings.entropy_weight * len(task.labelled.rows) / max(1, len(unlabelled))
    return _linear(task, [*_supervised_terms(task), terms.entropy(weight, unlabelled)])


def _ge(task: Task, represent: Represent) -> Predictor:
    counts, settings = task.pool.counts, task.settings
    fit = train_ge(
        represent(counts),
        Constraints.on_columns(counts, task.associations.columns, task.targets, settings.weighting),
        settings.variance,
        labelled=task.labelled,
        shares=task.shares,
        shares_strength=settings.shares_strength,
        stopping=settings.stopping,
    )
    return predictor(fit.predict_proba, represent)


def _linear(task: Task, losses: list[terms.Term], rows: Array | slice = slice(None)) -> Predictor:
    represent, settings = representation(task), task.settings
    features, n_classes = represent(task.pool.counts[rows]), len(task.pool.classes)
    fit = fit_linear(features, n_classes, losses, settings.variance, settings.stopping)
    return predictor(fit.predict_proba, represent)


def _labels(task: Task) -> Array:
    return without_empty(one_hot(task), task.pool.counts[task.labelled.rows])


def _supervised_terms(task: Task) -> list[terms.Term]:
    losses = [terms.likelihood(_labels(task), task.labelled.rows)]
    if task.shares is not None:
        losses.append(terms.label_regularization(task.shares, task.settings.shares_strength))
    return losses
