"""The paper's model: word counts, Schapire's distributions, a prior of variance 1."""

import numpy as np

from gefl.learn.fit import fit_linear
from gefl.learn.linear import LinearModel
from gefl.methods.constraints import loss_terms
from gefl.methods.scorer import Features, Scorer
from gefl.supervision.knowledge import Knowledge
from gefl.support.arrays import Matrix
from gefl.text.weighting import Weighting


def fit_ge_fl(features: Features, knowledge: Knowledge) -> Scorer:
    """With several labels, each class is fitted against the rest."""
    if not knowledge.multi_label:
        return Scorer(Weighting(), _fit(features.counts, knowledge))
    tasks = map(knowledge.against_the_rest, range(len(knowledge.classes)))
    fits, lead = [_fit(features.counts, task) for task in tasks], np.array([1, -1], np.float32)
    weights = np.column_stack([fit.weights @ lead for fit in fits])
    return Scorer(Weighting(), LinearModel(weights, np.array([f.intercept @ lead for f in fits])))


def _fit(counts: Matrix, knowledge: Knowledge) -> LinearModel:
    if knowledge.catch_all is None and np.isnan(knowledge.shares).all():
        # A document that no term looks at has no gradient, so leaving it out changes only the time.
        matters = knowledge.speaks_of(counts)
        counts, knowledge = counts[matters], knowledge.of_rows(matters.cumsum() - 1, len(matters))
    return fit_linear(counts, len(knowledge.classes), loss_terms(knowledge, counts), variance=1.0)
