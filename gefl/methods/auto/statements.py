"""Negative words and stated probabilities, which hold even where self-training disagrees.

A plain keyword is a hint that the corpus may overrule. These are corrections, so they may not be.
"""

import numpy as np

from gefl.learn.fit import fit_linear
from gefl.learn.linear import LinearModel
from gefl.learn.terms import generalized_expectation
from gefl.methods.constraints import completed
from gefl.supervision.knowledge import Knowledge
from gefl.support.arrays import Matrix
from gefl.support.product import multiply
from gefl.text.constraint_weights import constraint_weights

_AS_A_KEYWORD = 0.9
"""By convention this only marks a keyword; holding a surer word down to it would add errors."""
_VARIANCE = 100.0
_SCALE = 100.0
"""The intercept is not for these few documents to move, so their features are made to dwarf it."""


def honour_statements(model: LinearModel, features: Matrix, knowledge: Knowledge) -> LinearModel:
    """`model`, with those words' own weights refitted by GE-FL while all others stay."""
    is_plain = (knowledge.stated >= _AS_A_KEYWORD).any(axis=1, keepdims=True)
    given = np.where(knowledge.against, 0, np.where(is_plain, np.nan, knowledge.stated))
    words = np.flatnonzero(~np.isnan(given).all(axis=1) & (given != 0).any(axis=1))
    if not len(words):
        return model
    columns = knowledge.associations.columns[words]
    features = features[np.diff(features[:, columns].indptr) > 0]
    values, base = features[:, columns], multiply(features, model.weights) + model.intercept
    presence = constraint_weights(values, "presence")
    targets, pooled = completed(given[words])
    term = generalized_expectation(presence, targets, knowledge.strengths[words], pooled)

    scales = _SCALE * presence.sum(axis=0) / values.sum(axis=0)
    fit = fit_linear(
        values * scales, base.shape[1], [lambda logits: term(base + logits)], _VARIANCE / _SCALE**2
    )
    weights = model.weights.copy()
    weights[columns] += fit.weights * scales[:, None]
    return LinearModel(weights, model.intercept)
