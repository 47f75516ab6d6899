"""GE-FL, its baselines and the other sums of loss terms."""

from typing import Annotated

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from gefl.experiments.cells.run import Predictor
from gefl.experiments.cells.supervise import Task
from gefl.experiments.cells.trainers.inputs import Represent, Representation, one_hot, predictor
from gefl.experiments.parts import trainer
from gefl.learn import terms
from gefl.learn.classifiers import without_empty
from gefl.learn.fit import fit_linear
from gefl.learn.ge import Constraints, train_ge
from gefl.learn.lbfgs import Stopping
from gefl.methods.constraints import loss_terms
from gefl.support.arrays import Array, Matrix
from gefl.text.constraint_weights import constraint_weights

_GUIDES = ("targets", "labelled", "shares")


class Linear(Representation):
    variance: PositiveFloat = 1.0
    tolerance: NonNegativeFloat = Stopping.tolerance
    max_iterations: PositiveInt = Stopping.max_iterations

    @property
    def stopping(self) -> Stopping:
        return Stopping(self.tolerance, self.max_iterations)


class WithShares(Linear):
    shares_strength: PositiveFloat = 10.0


class Entropy(WithShares):
    entropy_weight: NonNegativeFloat = 0.2


class Squared(WithShares):
    strength: PositiveFloat = 1.0


class Ranges(Squared):
    margin: Annotated[float, Field(ge=0, lt=1)] = 0.05


@trainer("ge-fl", "words", _GUIDES)
def ge_fl(task: Task, settings: WithShares) -> Predictor:
    """Section 3."""
    return _ge(task, settings, settings.represent(task))


@trainer("vote", "words", uses=())
def vote(task: Task) -> Predictor:
    """Baseline 1."""
    return lambda documents: task.associations.soft_labels(documents.counts)


@trainer("ge-labelled-words-only", "words", _GUIDES)
def ge_on_labelled_words(task: Task, settings: WithShares) -> Predictor:
    """Baseline 2: no other word has a weight."""
    represent = settings.represent(task)
    return _ge(task, settings, lambda counts: represent(counts)[:, task.associations.columns])


@trainer("logistic-on-votes", "words", uses=())
def logistic_on_votes(task: Task, settings: Linear) -> Predictor:
    """Baseline 3."""
    votes = task.associations.soft_labels(task.pool.counts)
    return _linear(task, settings, [terms.likelihood(votes)])


@trainer("ge-squared", "words", _GUIDES)
def ge_squared(task: Task, settings: Squared) -> Predictor:
    """GE-FL with squared distance in place of KL divergence."""
    loss = terms.squared_expectation(_weights(task), task.targets, settings.strength)
    return _linear(task, settings, [loss, *_document_terms(task, settings)])


@trainer("ge-ranges", "words", _GUIDES)
def ge_ranges(task: Task, settings: Ranges) -> Predictor:
    """A word's classes need at least their targets less the margin; the others, at most plus it."""
    is_own = task.associations.classes
    low = np.where(is_own, task.targets - settings.margin, np.nan)
    high = np.where(is_own, np.nan, task.targets + settings.margin)
    loss = terms.expectation_ranges(_weights(task), low, high, settings.strength)
    return _linear(task, settings, [loss, *_document_terms(task, settings)])


@trainer("posterior-regularization", "words", _GUIDES)
def posterior_regularization(task: Task, settings: Squared) -> Predictor:
    """Divergence is summed over the documents, so a word's strength counts for each of its own."""
    weights = _weights(task)
    strengths = settings.strength * weights.sum(axis=0)
    loss = terms.posterior_regularization(weights, task.targets, strengths)
    return _linear(task, settings, [loss, *_document_terms(task, settings)])


@trainer("logistic", "documents", uses=["labelled", "shares"])
def logistic(task: Task, settings: WithShares) -> Predictor:
    """Supervised, with label regularization where class shares are given."""
    if task.shares is None:
        return _linear(task, settings, [terms.likelihood(_labels(task))], rows=task.labelled.rows)
    return _linear(task, settings, _document_terms(task, settings))


@trainer("entropy-regularization", "documents", uses=["labelled", "shares"])
def entropy_regularization(task: Task, settings: Entropy) -> Predictor:
    """The unlabelled documents together weigh `entropy_weight` times the labelled ones."""
    unlabelled = np.setdiff1d(np.arange(len(task.pool.rows)), task.labelled.rows)
    weight = settings.entropy_weight * len(task.labelled.rows) / max(1, len(unlabelled))
    losses = [*_document_terms(task, settings), terms.entropy(weight, unlabelled)]
    return _linear(task, settings, losses)


def _ge(task: Task, settings: WithShares, represent: Represent) -> Predictor:
    counts, weighting = task.pool.counts, task.pool.weighting
    if task.knowledge:
        losses = [*loss_terms(task.knowledge, counts, weighting), *_document_terms(task, settings)]
        return _linear(task, settings, losses, represent)
    fit = train_ge(
        represent(counts),
        Constraints.on_columns(counts, task.associations.columns, task.targets, weighting),
        settings.variance,
        labelled=task.labelled,
        shares=task.shares,
        shares_strength=settings.shares_strength,
        stopping=settings.stopping,
    )
    return predictor(fit.predict_proba, represent)


def _linear(
    task: Task,
    settings: Linear,
    losses: list[terms.Term],
    represent: Represent | None = None,
    rows: Array | slice = slice(None),
) -> Predictor:
    represent = represent or settings.represent(task)
    features, n_classes = represent(task.pool.counts[rows]), len(task.pool.classes)
    fit = fit_linear(features, n_classes, losses, settings.variance, settings.stopping)
    return predictor(fit.predict_proba, represent)


def _weights(task: Task) -> Matrix:
    return constraint_weights(task.pool.counts[:, task.associations.columns], task.pool.weighting)


def _labels(task: Task) -> Array:
    return without_empty(one_hot(task), task.pool.counts[task.labelled.rows])


def _document_terms(task: Task, settings: WithShares) -> list[terms.Term]:
    losses = [terms.likelihood(_labels(task), task.labelled.rows)]
    if task.shares is not None:
        losses.append(terms.label_regularization(task.shares, settings.shares_strength))
    return losses
