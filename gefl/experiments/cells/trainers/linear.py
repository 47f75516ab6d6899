"""GE-FL, its baselines and the other sums of loss terms."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from gefl.experiments.cells.run import Predictor
from gefl.experiments.cells.split import Unlabelled
from gefl.experiments.cells.supervise import Task
from gefl.experiments.cells.trainers.inputs import Represent, Representation, predictor
from gefl.experiments.parts import Settings, trainer
from gefl.learn import terms
from gefl.learn.fit import fit_linear
from gefl.learn.lbfgs import Stopping
from gefl.methods.constraints import SHARES_STRENGTH, document_terms
from gefl.methods.ge_fl import LABEL_WEIGHT, fit_ge
from gefl.support.arrays import Array, Matrix
from gefl.text.constraint_weights import constraint_weights

_GUIDES = ("targets", "labelled", "shares")


class Voting(Settings):
    """Whether a tie goes to a random class, or to the one with most labelled words."""

    ties: Literal["random", "most-words"] = "random"


class Linear(Representation):
    """The settings of every linear model: its prior, and when its fit stops."""

    variance: PositiveFloat = 1.0
    tolerance: NonNegativeFloat = Stopping.tolerance
    max_iterations: PositiveInt = Stopping.max_iterations

    @property
    def stopping(self) -> Stopping:
        return Stopping(self.tolerance, self.max_iterations)


class WithShares(Linear):
    """Adds the strength of label regularization."""

    shares_strength: PositiveFloat = SHARES_STRENGTH


class WithEntropy(WithShares):
    """Adds the total weight of the unlabelled documents, beside that of the labelled ones."""

    entropy_weight: NonNegativeFloat = 0.2


class WithWords(WithShares):
    """Adds the weight of a labelled document, beside a labelled word's 1."""

    label_weight: PositiveFloat = LABEL_WEIGHT


class Squared(WithWords):
    """Adds the strength of a word's squared distance."""

    strength: PositiveFloat = 1.0


class Ranges(Squared):
    """Adds the distance from a target that costs nothing."""

    margin: Annotated[float, Field(ge=0, lt=1)] = 0.05


@trainer("ge-fl", "words", _GUIDES)
def ge_fl(task: Task, settings: WithWords) -> Predictor:
    """Section 3."""
    return _ge(task, settings, settings.represent(task))


@trainer("vote", "words", uses=())
def vote(task: Task, settings: Voting) -> Predictor:
    """Baseline 1."""
    sizes = task.associations.classes.sum(axis=0)

    def predict(documents: Unlabelled) -> Array:
        shares = task.associations.soft_labels(documents.counts)
        if settings.ties == "random":
            return shares
        # The nudge is too small to outweigh one vote.
        nudged = shares * (1 + 1e-4 * sizes / max(1, sizes.max()))
        return nudged / nudged.sum(axis=1, keepdims=True)

    return predict


@trainer("ge-labelled-words-only", "words", _GUIDES)
def ge_on_labelled_words(task: Task, settings: WithWords) -> Predictor:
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
    loss = terms.squared_expectation(_holders(task), task.targets, settings.strength)
    return _with_documents(task, settings, loss, settings.label_weight)


@trainer("ge-ranges", "words", _GUIDES)
def ge_ranges(task: Task, settings: Ranges) -> Predictor:
    """A word's classes need at least their targets less the margin; the others, at most plus it."""
    is_own = task.associations.classes
    low = np.where(is_own, task.targets - settings.margin, np.nan)
    high = np.where(is_own, np.nan, task.targets + settings.margin)
    loss = terms.expectation_ranges(_holders(task), low, high, settings.strength)
    return _with_documents(task, settings, loss, settings.label_weight)


@trainer("posterior-regularization", "words", _GUIDES)
def posterior_regularization(task: Task, settings: Squared) -> Predictor:
    """Ganchev et al. (2010). A word's strength counts once for each document that holds it."""
    holders = _holders(task)
    strengths = settings.strength * holders.sum(axis=0)
    loss = terms.posterior_regularization(holders, task.targets, strengths)
    return _with_documents(task, settings, loss, settings.label_weight)


@trainer("logistic", "documents", uses=["labelled", "shares"])
def logistic(task: Task, settings: WithShares) -> Predictor:
    """Supervised, with label regularization where class shares are given."""
    return _ge(task, WithWords(**dict(settings), label_weight=1), settings.represent(task))


@trainer("entropy-regularization", "documents", uses=["labelled", "shares"])
def entropy_regularization(task: Task, settings: WithEntropy) -> Predictor:
    """The unlabelled documents together weigh `entropy_weight` times the labelled ones."""
    unlabelled = np.setdiff1d(np.arange(len(task.pool.rows)), task.labelled.rows)
    weight = settings.entropy_weight * len(task.labelled.rows) / max(1, len(unlabelled))
    return _with_documents(task, settings, terms.entropy(weight, unlabelled), label_weight=1)


def _ge(task: Task, settings: WithWords, represent: Represent) -> Predictor:
    fit = fit_ge(
        represent(task.pool.counts),
        task.pool.counts,
        task.knowledge,
        weighting=task.pool.weighting,
        variance=settings.variance,
        label_weight=settings.label_weight,
        shares_strength=settings.shares_strength,
        stopping=settings.stopping,
    )
    return predictor(fit.predict_proba, represent)


def _with_documents(
    task: Task, settings: WithShares, loss: terms.Term, label_weight: float
) -> Predictor:
    """Fit `loss` together with the task's labels and class shares."""
    others = document_terms(
        task.knowledge, task.pool.counts, label_weight, settings.shares_strength
    )
    return _linear(task, settings, [loss, *others])


def _linear(task: Task, settings: Linear, losses: list[terms.Term]) -> Predictor:
    represent = settings.represent(task)
    features, n_classes = represent(task.pool.counts), len(task.pool.classes)
    fit = fit_linear(features, n_classes, losses, settings.variance, settings.stopping)
    return predictor(fit.predict_proba, represent)


def _holders(task: Task) -> Matrix:
    return constraint_weights(task.pool.counts[:, task.associations.columns], task.pool.weighting)
