"""Knowledge becomes loss terms, which any method can fit its features to."""

import numpy as np
from scipy import sparse

from gefl.learn.terms import Term, generalized_expectation, likelihood
from gefl.supervision.knowledge import Knowledge
from gefl.supervision.references import schapire
from gefl.support.arrays import Array, Matrix
from gefl.text.constraint_weights import constraint_weights

_AGAINST = 0.1
"""A word leaves a class that it speaks against this part of an even share."""
_CATCH_ALL = 0.9
"""Having no keyword is the catch-all's keyword, with the share that Schapire gives any other."""
_SHARES_STRENGTH = 10.0


def loss_terms(knowledge: Knowledge, counts: Matrix) -> list[Term]:
    n_classes = len(knowledge.classes)
    presence = constraint_weights(counts[:, knowledge.associations.columns], "presence")
    targets, pooled = keyword_targets(knowledge)
    terms = [generalized_expectation(presence, targets, knowledge.strengths, pooled)]
    # Terms about whole classes must hold their own against the keywords', however many.
    weight = max(1, knowledge.strengths.sum() / n_classes)
    if not np.isnan(knowledge.shares).all():
        everything = np.ones(counts.shape[0], dtype=bool)
        terms.append(_share_term(everything, knowledge.shares, _SHARES_STRENGTH * weight))
    if knowledge.catch_all is not None and np.isnan(knowledge.shares[knowledge.catch_all]):
        shares = np.where(np.arange(n_classes) == knowledge.catch_all, _CATCH_ALL, np.nan)
        unclaimed = knowledge.associations.votes(counts).sum(axis=1) == 0
        terms.append(_share_term(unclaimed, shares, weight))
    if len(knowledge.labels):
        terms.append(likelihood(np.eye(n_classes)[knowledge.labels], knowledge.labelled_rows))
    return terms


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
