"""Fit the linear model to a sum of loss terms under a Gaussian prior."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import sparse
from threadpoolctl import ThreadpoolController

from gefl.learn.damping import Damping
from gefl.learn.lbfgs import Stopping, minimise
from gefl.learn.linear import LinearModel
from gefl.learn.spaces import smallest_space
from gefl.learn.terms import Term, total
from gefl.support.arrays import Array, Matrix

DEFAULT_STOPPING = Stopping()


class NotConvergedWarning(UserWarning):
    """A fit stopped before its objective had settled."""


@dataclass(frozen=True)
class Fit(LinearModel):
    """A fitted model, and how its fit ended."""

    objective: float
    iterations: int
    converged: bool


def fit_linear(
    features: Matrix | Array,
    n_classes: int,
    terms: Sequence[Term],
    variance: float = 1.0,
    stopping: Stopping = DEFAULT_STOPPING,
) -> Fit:
    """Fit a linear softmax model, in float32 and from zero weights.

    It minimises sum(terms) + (|weights|² + |intercept|²) / (2 variance).

    Args:
        features: (documents, features), sparse or dense.
        n_classes: The number of columns of the logits.
        terms: Loss terms from `gefl.learn.terms`, over all the documents' logits.
        variance: Of the Gaussian prior.
        stopping: When to stop. A fit that is cut short gives a `NotConvergedWarning`.
    """
    features = as_features(features)
    space = smallest_space(features)
    shape = (features.shape[0], n_classes)
    # Threaded BLAS would make results depend on the number of cores, and its spinning threads
    # would crowd out those of the sparse products.
    with _blas().limit(limits=1, user_api="blas"):
        minimum = minimise(
            space, Damping.of(features, space), total(*terms), shape, variance, stopping
        )
    if not minimum.converged:
        warnings.warn(
            f"Training stopped after {minimum.iterations} iterations without converging. "
            "Allow more iterations, lower the variance or scale the features down.",
            NotConvergedWarning,
            stacklevel=2,
        )
    model = space.model(minimum.vector)
    return Fit(model.weights, model.intercept, *minimum[1:])


def as_features(features: Matrix | Array) -> Matrix | Array:
    """Convert to float32, and to CSR if sparse. Nothing is copied if that is so already."""
    if sparse.issparse(features):
        return sparse.csr_array(features, dtype=np.float32)
    return np.asarray(features, np.float32)


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController()
