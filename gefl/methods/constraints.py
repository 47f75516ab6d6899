"""The one builder of loss terms: knowledge becomes terms, to which any method fits its features."""

import numpy as np
from scipy import sparse

from gefl.learn.classifiers import without_empty
from gefl.learn.terms import Term, expectation_ranges, generalized_expectation, likelihood
from gefl.supervision.knowledge import Knowledge
from gefl.supervision.references import schapire
from gefl.support.arrays import Array, Matrix
from gefl.text.constraint_weights import ConstraintWeighting, constraint_weights

SHARES_STRENGTH = 10.0
"""The default strength of known class shares, as a multiple of `class_weight`."""
_AGAINST = 0.1
"""The target for a class that a word speaks against, as a fraction of an even share."""
_CATCH_ALL = 0.9
"""The catch-all's target among documents with no keyword. It is Schapire's for any keyword."""
_RANGE_STRENGTH = 10.0
"""A squared distance pulls far more weakly than a divergence does, so ranges are scaled up."""


def loss_terms(
    knowledge: Knowledge,
    counts: Matrix,
    weighting: ConstraintWeighting = "presence",
    *,
    label_weight: float = 1.0,
    shares_strength: float = SHARES_STRENGTH,
) -> list[Term]:
    """Turn all that is known about documents with one label each into terms to add up.

    Args:
        knowledge: Keywords, class shares, the catch-all and labelled documents.
        counts: (documents, terms), to whose rows and columns the knowledge refers.
        weighting: How much a document counts toward the expectation of a keyword that it holds.
        label_weight: The weight of a labelled document, where a keyword has 1.
        shares_strength: The strength of known class shares, as a multiple of `class_weight`.
    """
    return [
        *_keyword_terms(knowledge, counts, weighting),
        *document_terms(knowledge, counts, label_weight, shares_strength),
    ]


def document_terms(
    knowledge: Knowledge, counts: Matrix, label_weight: float, shares_strength: float
) -> list[Term]:
    """Those of the `loss_terms` that need no keyword: the class shares and the labels."""
    terms = []
    if not np.isnan(knowledge.shares).all():
        everything = np.ones(counts.shape[0], dtype=bool)
        strength = shares_strength * class_weight(knowledge)
        terms.append(_share_term(everything, knowledge.shares, strength))
    if len(rows := knowledge.labelled_rows):
        terms.append(likelihood(label_weight * without_empty(knowledge.labels, counts[rows]), rows))
    return terms


def _keyword_terms(
    knowledge: Knowledge, counts: Matrix, weighting: ConstraintWeighting
) -> list[Term]:
    holders = constraint_weights(counts[:, knowledge.associations.columns], weighting)
    has_range = ~np.isnan(knowledge.bounds[..., 0]).all(axis=1)
    has_target = ~has_range | (knowledge.against | ~np.isnan(knowledge.stated)).any(axis=1)
    targets, pooled = keyword_targets(knowledge)
    terms = [generalized_expectation(holders, targets, knowledge.strengths * has_target, pooled)]
    terms += range_terms(holders, knowledge.bounds, knowledge.strengths)
    if knowledge.catch_all is not None and np.isnan(knowledge.shares[knowledge.catch_all]):
        is_catch_all = np.arange(len(knowledge.classes)) == knowledge.catch_all
        has_no_keyword = knowledge.associations.votes(counts).sum(axis=1) == 0
        shares = np.where(is_catch_all, _CATCH_ALL, np.nan)
        terms.append(_share_term(has_no_keyword, shares, class_weight(knowledge)))
    return terms


def range_terms(holders: Matrix, bounds: Array, strengths: Array) -> list[Term]:
    """The term that keeps words' probabilities within (words, classes, 2) bounds, if any is set."""
    if np.isnan(bounds).all():
        return []
    return [
        expectation_ranges(holders, bounds[..., 0], bounds[..., 1], _RANGE_STRENGTH * strengths)
    ]


def class_weight(knowledge: Knowledge) -> float:
    """The keywords' total strength for each class, at least 1. Terms about a class scale by it."""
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
    plain = (
        plain[rows] / plain[rows].sum(axis=1, keepdims=True) * _remainder(knowledge.stated[rows])
    )
    given[rows] = np.where(is_open[rows], plain, given[rows])
    return completed(given)


def _share_term(documents: Array, shares: Array, strength: float) -> Term:
    """Label regularization (Mann and McCallum, 2007) over the documents that are marked true."""
    targets, pooled = completed(shares[None, :])
    weights = sparse.csr_array(documents[:, None], dtype=np.float32)
    return generalized_expectation(weights, targets, strength, pooled)


def completed(given: Array) -> tuple[Array, Array]:
    """Fill each row's NaNs with equal parts of the probability left. Also say where they were."""
    pooled = np.isnan(given)
    mass = np.where(
        pooled, _remainder(given) / np.maximum(1, pooled.sum(axis=1, keepdims=True)), given
    )
    return mass / mass.sum(axis=1, keepdims=True), pooled


def _remainder(given: Array) -> Array:
    return np.maximum(0, 1 - np.nansum(given, axis=1, keepdims=True))
