"""Several labels for a document. The classes first compete for it, and then keywords add more.

Classes that each learn alone from their keywords do poorly, as most documents are mainly about
one thing, and only competition finds that thing in a document that has no keyword.
"""

from dataclasses import replace

import numpy as np
from scipy.special import logit

from gefl.learn.linear import LinearModel, sigmoid, softmax
from gefl.learn.terms import Term
from gefl.methods.auto.catch_all import catch_all_share
from gefl.methods.auto.confidence import scale_for
from gefl.methods.auto.inputs import logits_of
from gefl.methods.auto.self_training import SelfTraining
from gefl.methods.auto.start import Problem, first_guess
from gefl.methods.auto.student import honour_statements, refit
from gefl.supervision.knowledge import REST, Knowledge
from gefl.support.arrays import Array, Matrix, unit_length
from gefl.text.weighting import inverse_document_frequencies

_SIDES = np.array([0.5, -0.5], np.float32)


def with_a_rival(problem: Problem) -> Problem:
    """The task in which the classes compete, with a catch-all for the documents that have none."""
    named, n_named = problem.knowledge, len(problem.knowledge.classes)
    knowledge = _with_a_catch_all(named) if named.catch_all is None else named
    # Shares of several labels may add up to over 1, so they wait for the thresholds.
    shares = np.full(len(knowledge.classes), np.nan)
    contest = replace(problem, knowledge=replace(knowledge, shares=shares, multi_label=False))
    if named.catch_all is not None or n_named <= 2:
        return contest
    # The user named no catch-all, so beside many classes only clear signs make it large.
    estimate = catch_all_share(contest, first_guess(contest))
    part = max(estimate**2, 4 / (n_named * (n_named - 1)))
    shares = np.append(shares[:-1], part * np.mean(~problem.has_keyword.any(axis=1)))
    return replace(contest, knowledge=replace(contest.knowledge, shares=shares))


def _with_a_catch_all(knowledge: Knowledge) -> Knowledge:
    """The same knowledge, with one more class of which nothing is known."""

    def widened(values: Array, fill: float) -> Array:
        return np.concatenate([values, np.full_like(values[:, :1], fill)], axis=1)

    listed = knowledge.associations
    return replace(
        knowledge,
        classes=(*knowledge.classes, REST),
        associations=replace(listed, classes=widened(listed.classes, 0)),
        against=widened(knowledge.against, 0),
        stated=widened(knowledge.stated, np.nan),
        bounds=widened(knowledge.bounds, np.nan),
        descriptions=(*knowledge.descriptions, ""),
        spellings=(*knowledge.spellings, {}),
        catch_all=len(knowledge.classes),
    )


def guess_labels(training: SelfTraining, lengths: Array, accuracy: float) -> Array:
    """(documents, classes) whether each document probably has each class.

    Args:
        training: The competition among the classes.
        lengths: (documents,) Of their tf-idf vectors, before those were scaled to 1.
        accuracy: The expected accuracy of the competition.
    """
    problem, logits = training.problem, training.logits
    has_keyword, numbers = problem.has_keyword, np.arange(logits.shape[1])
    is_listed = numbers != problem.knowledge.catch_all
    is_main = np.equal.outer(np.where(is_listed, logits, -np.inf).argmax(axis=1), numbers)
    certainty = softmax(scale_for(logits, accuracy) * logits) * accuracy**2
    beats_the_rival = is_listed[logits.argmax(axis=1), np.newaxis]
    is_main &= has_keyword | (beats_the_rival & (certainty > problem.recipe.least_certainty))

    # A passing mention is no label: the evidence should be near that in the class's own documents.
    evidence = _keyword_evidence(problem) * lengths[:, np.newaxis]
    own = np.ma.masked_where(~(is_main & has_keyword), evidence)
    usual = np.ma.median(own, axis=0).filled(0)
    guesses = is_main | (has_keyword & (evidence > problem.recipe.further_evidence * usual))
    guesses |= has_keyword & ~guesses.any(axis=1, keepdims=True)
    return np.where(is_listed, guesses, ~guesses.any(axis=1, keepdims=True))


def fit_several(
    training: SelfTraining, inputs: Matrix, lengths: Array, knowledge: Knowledge, accuracy: float
) -> LinearModel:
    """One logistic model for each class, whose threshold is at a probability of one half.

    `inputs` are those of the first documents, and `knowledge` is without the rival. The other
    arguments are those of `guess_labels`.
    """
    recipe, size, n_classes = training.problem.recipe, inputs.shape[0], len(knowledge.classes)
    targets = guess_labels(training, lengths, accuracy)[:size, :n_classes].astype(np.float32)
    base_rates = logit((targets.sum(axis=0) + 1) / (size + 2))
    model = LinearModel(np.zeros((inputs.shape[1], n_classes), np.float32), base_rates)
    # Few guesses weigh more each, or the prior would flatten a small corpus's probabilities.
    model = refit(model, inputs, logistic_loss(targets, max(1, recipe.small_corpus / size)))

    fitted, shares = logits_of(model, inputs), knowledge.shares
    shifts = _thresholds(fitted, np.where(np.isnan(shares), targets.mean(axis=0), shares))
    scale = scale_for(fitted - shifts, accuracy, True) if recipe.calibration else 1
    model = LinearModel(scale * model.weights, scale * (model.intercept - shifts))
    is_stated = (
        knowledge.against | ~np.isnan(knowledge.stated) | ~np.isnan(knowledge.bounds[..., 0])
    )
    for number in np.flatnonzero(is_stated.any(axis=0)).tolist():
        paired = LinearModel(
            np.outer(model.weights[:, number], _SIDES), model.intercept[number] * _SIDES
        )
        honoured = honour_statements(paired, inputs, knowledge.against_the_rest(number))
        model.weights[:, number] = honoured.weights @ (2 * _SIDES)
    return model


def _keyword_evidence(problem: Problem) -> Array:
    """(documents, classes) the cosine between a document and a class's keywords.

    A keyword of several classes counts only for the one that the document matches best.
    """
    listed = problem.knowledge.associations
    values = problem.words[:, listed.columns]
    profiles = unit_length(listed.classes.T * inverse_document_frequencies(values)).T
    whole, by_keyword = values @ profiles, values.tocsc()
    own = whole.copy()
    for keyword in np.flatnonzero(listed.classes.sum(axis=1) > 1):
        cells = slice(*by_keyword.indptr[keyword : keyword + 2])
        sharing = np.flatnonzero(listed.classes[keyword])
        block = np.ix_(by_keyword.indices[cells], sharing)
        loses = whole[block] < whole[block].max(axis=1, keepdims=True)
        own[block] -= loses * np.outer(by_keyword.data[cells], profiles[keyword, sharing])
    return own


def _thresholds(logits: Array, shares: Array) -> Array:
    """(classes,) halfway between the last document that a class's share takes in and the next."""
    ranked = -np.sort(-logits, axis=0)
    ranked = np.vstack([np.maximum(ranked[:1] + 1, 0), ranked, np.minimum(ranked[-1:] - 1, 0)])
    counts, columns = np.round(shares.clip(0, 1) * len(logits)).astype(int), range(len(shares))
    return np.where(counts, (ranked[counts, columns] + ranked[counts + 1, columns]) / 2, ranked[0])


def logistic_loss(targets: Array, weight: float = 1) -> Term:
    """The weighted negative log likelihood of each class's own yes or no."""

    def term(logits: Array) -> tuple[float, Array]:
        losses = np.maximum(logits, 0) + np.log1p(np.exp(-np.abs(logits))) - targets * logits
        return float(np.sum(weight * losses, dtype=np.float64)), weight * (
            sigmoid(logits) - targets
        )

    return term
