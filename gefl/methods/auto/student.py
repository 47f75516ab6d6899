"""The model that is saved, which learns to give the labels that self-training ended with.

Self-training also used each document's neighbours, which a new document does not have. The student
is linear in the words, and for a small corpus in the embeddings too.
"""

import numpy as np

from gefl.learn.fit import fit_linear
from gefl.learn.lbfgs import Stopping
from gefl.learn.linear import LinearModel
from gefl.learn.terms import Term, generalized_expectation, likelihood, total
from gefl.methods.auto.inputs import logits_of
from gefl.methods.auto.self_training import SelfTraining
from gefl.methods.auto.shares import offsets_for_shares
from gefl.methods.constraints import completed, range_terms
from gefl.supervision.knowledge import Knowledge
from gefl.support.arrays import Matrix
from gefl.support.product import multiply
from gefl.text.constraint_weights import constraint_weights

_ROUGHLY = Stopping(tolerance=5e-3)
_AS_A_KEYWORD = 0.9
"""By convention this probability only marks a keyword, so a surer word is not held down to it."""
_LOOSELY = 100.0
"""The variance of a stated word's weight. Its feature is this much larger than the intercept's."""


def fit_student(training: SelfTraining, inputs: Matrix) -> LinearModel:
    """Fit the student to the first documents, whose `inputs` are their words and any embeddings.

    It starts from the experts' own weights, which say most about words that are seldom seen.
    """
    soft_labels, n_terms = training.soft_labels(training.logits), training.problem.words.shape[1]
    weights = np.zeros((inputs.shape[1], soft_labels.shape[1]), np.float32)
    for expert in training.experts:
        opinion = expert(soft_labels)
        weights[:n_terms] += opinion.word_weights
        if len(weights) > n_terms:
            weights[n_terms:] += opinion.embedding_weights
    # The intercept starts where the student gives each class as many documents as the labels do.
    targets, logits = soft_labels[: inputs.shape[0]], multiply(inputs, weights)
    intercept = offsets_for_shares(logits, targets.sum(axis=0) / targets.sum(), targets.sum(axis=1))
    return refit(LinearModel(weights, intercept - intercept.mean()), inputs, likelihood(targets))


def refit(model: LinearModel, inputs: Matrix, loss: Term) -> LinearModel:
    """`model` plus the change to its weights, under a prior of variance 1, that lowers the loss."""
    logits = logits_of(model, inputs)
    change = fit_linear(inputs, logits.shape[1], [lambda x: loss(logits + x)], stopping=_ROUGHLY)
    return LinearModel(model.weights + change.weights, model.intercept + change.intercept)


def honour_statements(model: LinearModel, inputs: Matrix, knowledge: Knowledge) -> LinearModel:
    """`model`, with the weights of negative words and words with a probability refitted by GE-FL.

    A plain keyword is a hint that the corpus may overrule. These are corrections, so it may not.
    """
    is_plain = (knowledge.stated >= _AS_A_KEYWORD).any(axis=1, keepdims=True)
    given = np.where(knowledge.against, 0, np.where(is_plain, np.nan, knowledge.stated))
    has_target = ~np.isnan(given).all(axis=1) & (given != 0).any(axis=1)
    words = np.flatnonzero(has_target | ~np.isnan(knowledge.bounds).all(axis=(1, 2)))
    words = words[inputs[:, knowledge.associations.columns[words]].sum(axis=0) > 0]
    if not len(words):
        return model
    columns, strengths = knowledge.associations.columns[words], knowledge.strengths[words]
    inputs = inputs[np.diff(inputs[:, columns].indptr) > 0]
    values, logits = inputs[:, columns], logits_of(model, inputs)
    presence = constraint_weights(values, "presence")
    targets, pooled = completed(np.where(has_target[:, np.newaxis], given, np.nan)[words])
    loss = total(
        generalized_expectation(presence, targets, strengths * has_target[words], pooled),
        *range_terms(presence, knowledge.bounds[words], strengths),
    )
    scales = _LOOSELY * presence.sum(axis=0) / values.sum(axis=0)
    change = fit_linear(values * scales, len(logits.T), [lambda x: loss(logits + x)], 1 / _LOOSELY)
    weights = model.weights.copy()
    weights[columns] += change.weights * scales[:, np.newaxis]
    return LinearModel(weights, model.intercept)
