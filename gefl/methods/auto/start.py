"""The first guess at every document's class: GE-FL on a few latent directions.

There a keyword speaks for all the words of its topic, also in documents that share none with it.
"""

from dataclasses import replace

import numpy as np

from gefl.learn.fit import fit_linear
from gefl.methods.auto.latent import LatentSpace
from gefl.methods.auto.recipe import Recipe
from gefl.methods.constraints import loss_terms
from gefl.supervision.knowledge import Knowledge
from gefl.support.arrays import Array, Matrix

_VARIANCE = 3.0
_SHARPENING = 2.0
"""GE-FL aims at 0.9 and is held back by its prior, so its guesses are better than they claim."""
_BLOCK = 50_000


def starting_logits(
    features: Matrix, sample: Array, space: LatentSpace, knowledge: Knowledge, recipe: Recipe
) -> Array:
    """(documents, classes) for all documents, from a fit to the rows in `sample`."""
    knowledge = replace(knowledge, labelled_rows=sample.searchsorted(knowledge.labelled_rows))
    if recipe.even_classes:
        knowledge = replace(knowledge, strengths=knowledge.strengths * _evening(knowledge))

    def view(rows: Matrix) -> Matrix | Array:
        return space.unit_vectors(rows) if recipe.latent_start else rows

    seen = features[sample]
    model = fit_linear(view(seen), len(knowledge.classes), loss_terms(knowledge, seen), _VARIANCE)
    blocks = (features[first : first + _BLOCK] for first in range(0, features.shape[0], _BLOCK))
    return _SHARPENING * np.vstack([model.logits(view(block)) for block in blocks])


def _evening(knowledge: Knowledge) -> Array:
    """(words,) factors of mean 1, without which the class with most keywords takes too much."""
    listed = knowledge.associations.classes
    parts = listed / np.maximum(listed.sum(axis=1, keepdims=True), 1)
    factors = parts @ (1 / np.maximum(parts.sum(axis=0), 1))
    is_for = factors > 0
    return np.where(is_for, factors / factors[is_for].mean(), 1) if is_for.any() else factors + 1
