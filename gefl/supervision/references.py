"""Reference distributions (section 4.3): the class distribution asked of each labelled word."""

import numpy as np

from gefl.supervision.associations import Associations
from gefl.support.arrays import Array, Matrix
from gefl.text.constraint_weights import ConstraintWeighting, constraint_weights


def schapire(associations: Associations, majority: float = 0.9) -> Array:
    """A word's classes share `majority`; the other classes share the rest."""
    inside = associations.classes
    n_inside = inside.sum(axis=1, keepdims=True)
    n_outside = inside.shape[1] - n_inside
    mass = np.where(inside, majority, 1 - majority) / np.where(inside, n_inside, n_outside)
    # A word of all classes, or of none, gets a uniform distribution.
    return mass / mass.sum(axis=1, keepdims=True)


def voted(
    associations: Associations, counts: Matrix, weighting: ConstraintWeighting = "presence"
) -> Array:
    """The distributions that result if the words' votes are taken as labels."""
    soft_labels = associations.soft_labels(counts)
    return class_given_word(counts[:, associations.columns], soft_labels, weighting)


def class_given_word(counts: Matrix, soft_labels: Array, weighting: ConstraintWeighting) -> Array:
    """(columns, classes) the mean label of each column's documents; uniform if it has none."""
    totals = constraint_weights(counts, weighting).T @ soft_labels.astype(np.float64)
    totals[~totals.any(axis=1)] = 1
    return totals / totals.sum(axis=1, keepdims=True)
