"""Knowledge becomes loss terms, which any method can fit its features to."""

import numpy as np
from scipy import sparse

from gefl.learn.terms import Term, expectation_ranges, generalized_expectation, likelihood
from gefl.supervision.knowledge import Knowledge
from gefl.supervision.references import schapire
from gefl.support.arrays import Array, Matrix
from gefl.text.constraint_weights import ConstraintWeighting, constraint_weights

_AGAINST = 0.1
"""A word leaves a class that it speaks against this part of an even share."""
_CATCH_ALL = 0.9
"""Having no keyword is the catch-all's keyword, with the share that Schapire gives any other."""
_SHARES_STRENGTH = 10.0
_RANGE_STRENGTH = 10.0
"""A squared distance pulls far more weakly than a divergence does."""


def loss_terms(
    knowledge: Knowledge, counts: Matrix, weighting: ConstraintWeighting = "presence"
) -> list[Term]:
    """All that is known about documents with one label each, as terms to add up.

    Parameters
    ----------
    knowledge : keywords, class shares, the catch-all and labelled documents
    counts : (documents, terms), to whose rows and columns the knowledge refers
    weighting : how much a document counts toward the expectation of a keyword that it holds
    """
    n_classes = len(knowledge.classes)
    holders = constraint_weights(counts[:, knowledge.associations.columns], weighting)
    has_range = ~np.isnan(knowledge.bounds[..., 0]).all(axis=1)
    has_target = ~has_range | (knowledge.against | ~np.isnan(knowledge.stated)).any(axis=1)
    targets, pooled = keyword_targets(knowledge)
    terms = [generalized_expectation(holders, targets, knowledge.strengths * has_target, pooled)]
    terms += range_terms(holders, knowledge.bounds, knowledge.strengths)
    weight = class_weight(knowledge)
    if not np.isnan(knowledge.shares).all():
        everything = np.ones(counts.shape[0], dtype=bool)
        terms.append(_share_term(everything, knowledge.shares, _SHARES_STRENGTH * weight))
    if knowledge.catch_all is not None and np.isnan(knowledge.shares[knowledge.catch_all]):
        shares = np.where(np.arange(n_classes) == knowledge.catch_all, _CATCH_ALL, np.nan)
        unclaimed = knowledge.associations.votes(counts).sum(axis=1) == 0
        terms.append(_share_term(unclaimed, shares, weight))
    if len(knowledge.labels):
        terms.append(likelihood(knowledge.labels, knowledge.labelled_rows))
    return terms


def range_terms(holders: Matrix, bounds: Array, strengths: Array) -> list[Term]:
    """The term that keeps words' probabilities within (words, classes, 2) bounds, if any is set."""
    if np.isnan(bounds).all():
        return []
    return [
        expectation_ranges(holders, bounds[..., 0], bounds[..., 1], _RANGE_STRENGTH * strengths)
    ]


def class_weight(knowledge: Knowledge) -> float:
    """The strength with which a term about a class holds its own against the keywords' terms."""
    return max(1, knowledge.strengths.sum() / len(knowledge.classes))


def keyword_targets(knowledge: Knowledge) -> tuple[Array, Array]:
    """(words, classes) reference distributions, and the classes pooled in each.

    Plain keywords get Schapire's. Where the user spoke of some classes only, by a probability or
    a negative word, what is left may fall on the others in any way.
    """
    is_open = np.isnan(knowledge.stated)
    given = np.where(knowledge.against, _AGAINST / len(knowledge.classes), knowledge.stated)
    rows = (knowledge.associations.classes & is_open).any(axis=1)
    plain = schapire(knowledge.associations) * np.where(knowledge.against, _AGAINST, is_open)
    plain = plain[rows] / plain[rows].sum(axis=1, keepdims=True) * _left(knowledge.stated[rows])
    given[rows] = np.where(is_open[rows], plain, given[rows])
    return completed(given)


def _share_term(documents: Array, shares: Array, strength: float) -> Term:
    targets, pooled = completed(shares[None, :])
    weights = sparse.csr_array(documents[:, None], dtype=np.float32)
    return generalized_expectation(weights, targets, strength, pooled)


def completed(given: Array) -> tuple[Array, Array]:
    """Distributions in which the NaNs of `given` share what is left, and where those were."""
    pooled = np.isnan(given)
    mass = np.where(pooled, _left(given) / np.maximum(1, pooled.sum(axis=1, keepdims=True)), given)
    return mass / mass.sum(axis=1, keepdims=True), pooled


def _left(given: Array) -> Array:
    return np.maximum(0, 1 - np.nansum(given, axis=1, keepdims=True))
