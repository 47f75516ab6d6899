"""GE-FL (section 3), alone or together with class shares and labelled documents."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from gefl.learn import terms
from gefl.learn.fit import DEFAULT_STOPPING, Fit, fit_linear
from gefl.learn.lbfgs import Stopping
from gefl.support.arrays import Array, Matrix
from gefl.text.constraint_weights import ConstraintWeighting, constraint_weights


@dataclass(frozen=True)
class Constraints:
    weights: Matrix
    """(documents, constraints) how much each document counts toward each expectation."""
    targets: Array
    """(constraints, classes) the reference distributions."""
    strengths: Array | float = 1.0

    @classmethod
    def on_columns(
        cls,
        counts: Matrix | Array,
        columns: Array,
        targets: Array,
        weighting: ConstraintWeighting = "presence",
        strengths: Array | float = 1.0,
    ) -> "Constraints":
        weights = constraint_weights(sparse.csr_array(counts[:, columns]), weighting)
        return cls(weights, targets, strengths)


class Labelled(NamedTuple):
    rows: Array
    """Distinct rows of the document matrix."""
    labels: Array
    """The class number of each."""


NO_LABELS = Labelled(np.empty(0, int), np.empty(0, int))


def train_ge(
    features: Matrix | Array,
    constraints: Constraints,
    variance: float = 1.0,
    *,
    labelled: Labelled = NO_LABELS,
    shares: Array | None = None,
    shares_strength: float = 1.0,
    stopping: Stopping = DEFAULT_STOPPING,
) -> Fit:
    n_classes = constraints.targets.shape[1]
    # A document that no term looks at has no gradient, so leaving it out changes only the time.
    matters = (np.diff(constraints.weights.indptr) > 0) | (shares is not None)
    matters[labelled.rows] = True
    rows = np.flatnonzero(matters)

    weights = constraints.weights[rows]
    losses = [terms.generalized_expectation(weights, constraints.targets, constraints.strengths)]
    if len(labelled.rows):
        one_hot = np.eye(n_classes)[labelled.labels]
        losses.append(terms.likelihood(one_hot, np.searchsorted(rows, labelled.rows)))
    if shares is not None:
        losses.append(terms.label_regularization(shares, shares_strength))
    return fit_linear(
        features if matters.all() else features[rows], n_classes, losses, variance, stopping
    )
