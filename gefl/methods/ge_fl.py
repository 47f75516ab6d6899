"""GE-FL, the paper's model (section 3). `gefl train --method ge-fl` and experiments both fit it."""

from dataclasses import replace

import numpy as np

from gefl.learn.fit import DEFAULT_STOPPING, Fit, fit_linear
from gefl.learn.lbfgs import Stopping
from gefl.learn.linear import LinearModel
from gefl.methods.constraints import SHARES_STRENGTH, loss_terms
from gefl.methods.scorer import Features, Scorer
from gefl.supervision.knowledge import Knowledge
from gefl.support.arrays import Matrix
from gefl.text.constraint_weights import ConstraintWeighting
from gefl.text.weighting import Weighting

LABEL_WEIGHT = 0.1
"""The weight of a labelled document beside a keyword's 1. configs/label-weight.yaml chose it."""


def fit_ge_fl(features: Features, knowledge: Knowledge) -> Scorer:
    """Fit GE-FL to word counts. With several labels, each class is fitted against the rest."""
    counts = features.counts
    if not knowledge.multi_label:
        return Scorer(Weighting(), fit_ge(counts, counts, knowledge))
    tasks = map(knowledge.against_the_rest, range(len(knowledge.classes)))
    fits = [fit_ge(counts, counts, task) for task in tasks]
    to_log_odds = np.array([1, -1], np.float32)
    weights = np.column_stack([fit.weights @ to_log_odds for fit in fits])
    intercept = np.array([fit.intercept @ to_log_odds for fit in fits])
    return Scorer(Weighting(), LinearModel(weights, intercept))


def fit_ge(
    features: Matrix,
    counts: Matrix,
    knowledge: Knowledge,
    *,
    weighting: ConstraintWeighting = "presence",
    variance: float = 1.0,
    label_weight: float = LABEL_WEIGHT,
    shares_strength: float = SHARES_STRENGTH,
    stopping: Stopping = DEFAULT_STOPPING,
) -> Fit:
    """Fit a linear softmax model to the `loss_terms` of the knowledge.

    Args:
        features: (documents, features) what the model reads.
        counts: (documents, terms), to whose rows and columns the knowledge refers.
        knowledge: Keywords, class shares, the catch-all and labelled documents.
        weighting: How much a document counts toward the expectation of a keyword that it holds.
        variance: Of the Gaussian prior on the weights.
        label_weight: The weight of a labelled document, where a keyword has 1.
        shares_strength: The strength of known class shares.
        stopping: When the optimiser stops.
    """
    if knowledge.catch_all is None and np.isnan(knowledge.shares).all():
        # A document that no term looks at has no gradient, so leaving it out changes only the time.
        holders = np.flatnonzero(np.diff(counts[:, knowledge.associations.columns].indptr))
        rows = np.union1d(holders, knowledge.labelled_rows)
        features, counts = features[rows], counts[rows]
        knowledge = replace(knowledge, labelled_rows=np.searchsorted(rows, knowledge.labelled_rows))
    terms = loss_terms(
        knowledge, counts, weighting, label_weight=label_weight, shares_strength=shares_strength
    )
    return fit_linear(features, len(knowledge.classes), terms, variance, stopping)
