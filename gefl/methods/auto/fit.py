"""The default recipe from end to end: features and keywords become one linear model."""

from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from gefl.learn.linear import LinearModel
from gefl.methods.auto.confidence import expected_accuracy, scale_for
from gefl.methods.auto.inputs import inputs_of, logits_of, with_linear_model
from gefl.methods.auto.recipe import FULL_RECIPE, Recipe
from gefl.methods.auto.self_training import SelfTraining
from gefl.methods.auto.several_labels import fit_several, with_a_rival
from gefl.methods.auto.shares import offsets_for_shares
from gefl.methods.auto.start import Problem
from gefl.methods.auto.student import fit_student, honour_statements
from gefl.methods.ge_fl import fit_ge_fl
from gefl.methods.scorer import Features, Meaning, Scorer, familiar_shares, term_sizes
from gefl.supervision.knowledge import Knowledge
from gefl.support.arrays import Matrix

_UNFAMILIAR = 0.5
"""A text is unfamiliar if known words make up less than this part of their usual share of it."""


def fit_auto(features: Features, knowledge: Knowledge, recipe: Recipe = FULL_RECIPE) -> Scorer:
    """Guess by GE-FL, improve the guesses by self-training, and teach them to one linear model.

    Args:
        features: The documents, with their sample and, if there is an encoder, its embeddings.
        knowledge: What is known of the classes. It holds no labelled document.
        recipe: The stages and constants.
    """
    sample, embedded = features.sample, features.embedded
    assert sample is not None
    counts = features.counts[sample.rows]
    weighting = sample.weighting(features.vocabulary, features.counts)
    words = weighting.apply(counts)
    words.eliminate_zeros()
    if not words.nnz:
        return fit_ge_fl(features, knowledge)  # There are only the shares to learn.

    familiar = familiar_shares(sample.texts, counts, term_sizes(features.vocabulary, weighting))
    unfitted = np.zeros(0, np.float32)
    meaning = None
    if embedded and embedded.is_needed:
        meaning = Meaning(embedded.vectors.mean(axis=0), unfitted)
    least_familiar = _UNFAMILIAR * float(np.median(familiar))
    scorer = Scorer(weighting, LinearModel(unfitted, unfitted), meaning, least_familiar)
    inputs = inputs_of(scorer, features, features.studied_rows)

    # Threaded BLAS would make the model depend on the number of cores.
    with threadpool_limits(1, user_api="blas"):
        problem = Problem(sample, words, embedded, knowledge, recipe)
        training = SelfTraining(with_a_rival(problem) if knowledge.multi_label else problem)
        accuracy = expected_accuracy(training)
        if knowledge.multi_label:
            lengths = np.sqrt(replace(weighting, norm="none").apply(counts).power(2).sum(axis=1))
            model = fit_several(training, inputs, lengths, knowledge, accuracy)
        else:
            model = _calibrated(fit_student(training, inputs), training, inputs, accuracy)
            model = honour_statements(model, inputs, knowledge)
    return replace(with_linear_model(scorer, model), expected_accuracy=accuracy)


def _calibrated(
    model: LinearModel, training: SelfTraining, inputs: Matrix, accuracy: float
) -> LinearModel:
    """The model at the right confidence, held to the shares that the user gave."""
    problem, logits = training.problem, logits_of(model, inputs)
    scale = (
        scale_for(logits[np.diff(inputs.indptr) > 0], accuracy) if problem.recipe.calibration else 1
    )
    copies = problem.sample.copies[: len(logits)]
    offsets = offsets_for_shares(scale * logits, problem.knowledge.shares, copies)
    return LinearModel(scale * model.weights, scale * model.intercept + offsets)
