"""A scorer seen as one linear model on one matrix: tf-idf, with any embeddings beside it."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from gefl.learn.linear import LinearModel
from gefl.methods.scorer import Features, Scorer
from gefl.support.arrays import Array, Matrix, unit_length
from gefl.support.product import multiply


def inputs_of(scorer: Scorer, features: Features, rows: Array) -> Matrix:
    """(rows, terms and dimensions) what the scorer reads of these documents."""
    words = scorer.weighting.apply(features.counts[rows])
    words.eliminate_zeros()
    if not scorer.meaning:
        return words
    embeddings = unit_length(features.embeddings(rows) - scorer.meaning.centre)
    return sparse.hstack([words, sparse.csr_array(embeddings)], format="csr")


def logits_of(model: LinearModel, inputs: Matrix) -> Array:
    """(documents, classes) the model's logits, by the quick sparse product."""
    return multiply(inputs, model.weights.astype(np.float32, copy=False)) + model.intercept


def linear_model_of(scorer: Scorer) -> LinearModel:
    """The scorer's weights, with a row for each column of its inputs."""
    parts = [scorer.linear.weights, *([scorer.meaning.weights] if scorer.meaning else [])]
    return LinearModel(np.vstack(parts), scorer.linear.intercept)


def with_linear_model(scorer: Scorer, model: LinearModel) -> Scorer:
    """The scorer with these weights in place of its own."""
    n_terms = len(model.weights) - (len(scorer.meaning.centre) if scorer.meaning else 0)
    by_words, by_meaning = np.split(model.weights.astype(np.float32), [n_terms])
    linear = LinearModel(by_words, model.intercept.astype(np.float32))
    meaning = scorer.meaning and replace(scorer.meaning, weights=by_meaning)
    return replace(scorer, linear=linear, meaning=meaning)
