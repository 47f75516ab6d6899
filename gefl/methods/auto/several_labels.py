"""Several labels for a document. The classes first compete for it, and then keywords add more.

Classes that each learn alone from their keywords do poorly, as most documents are mainly about
one thing, and only competition finds that thing in a document that has no keyword.
"""

from dataclasses import replace

import numpy as np
from scipy import sparse

from gefl.learn.linear import LinearModel, sigmoid
from gefl.learn.terms import Term
from gefl.methods.auto.confidence import scale_for
from gefl.methods.auto.experts import keyword_profiles
from gefl.methods.auto.inputs import logits_of
from gefl.methods.auto.self_training import SelfTraining
from gefl.methods.auto.student import honour_statements, refit
from gefl.supervision.knowledge import REST, Knowledge
from gefl.support.arrays import Array, Matrix
from gefl.support.product import multiply

_SIDES = np.array([0.5, -0.5], np.float32)


def with_a_rival(knowledge: Knowledge) -> Knowledge:
    """The task in which the classes compete, with a catch-all for the documents that have none."""
    if knowledge.catch_all is None:
        listed = knowledge.associations

        def widened(values: Array, fill: float) -> Array:
            return np.concatenate([values, np.full_like(values[:, :1], fill)], axis=1)

        knowledge = replace(
            knowledge,
            classes=(*knowledge.classes, REST),
            associations=replace(listed, classes=widened(listed.classes, 0)),
            against=widened(knowledge.against, 0),
            stated=widened(knowledge.stated, np.nan),
            bounds=widened(knowledge.bounds, np.nan),
            descriptions=(*knowledge.descriptions, ""),
            spellings=(*knowledge.spellings, ()),
            catch_all=len(knowledge.classes),
        )
    # Shares of several labels may add up to over 1, so they wait for the thresholds.
    return replace(knowledge, shares=np.full(len(knowledge.classes), np.nan), multi_label=False)


def guess_labels(training: SelfTraining, lengths: Array):
    problem = training.problem
    recipe, words, logits = problem.recipe, problem.words, training.logits
    numbers, has_keyword = np.arange(logits.shape[1]), problem.has_keyword
    likeness = training.experts[0](training.soft_labels(logits)).logits
    likeness -= np.median(likeness, axis=0)
    likeness /= _typical(likeness, np.equal.outer(logits.argmax(axis=1), numbers))
    main = logits.argmax(axis=1)
    second = np.where(numbers == problem.knowledge.catch_all, -np.inf, logits).argmax(axis=1)
    main = np.where(likeness[np.arange(len(second)), second] > recipe.alike, second, main)
    is_main = np.equal.outer(main, numbers)

    # A passing mention is no label: the evidence should be near that in the class's own documents.
    values = words[:, problem.knowledge.associations.columns]
    matches = (_own_matches if recipe.own else multiply)(
        values, keyword_profiles(problem)
    ) * lengths[:, np.newaxis]
    evidence = matches / _typical(matches, is_main & has_keyword)
    evidence += recipe.other_words_weight * (likeness - 0.5)
    is_further = has_keyword & ~is_main & (evidence > recipe.further_evidence)
    recall = ((has_keyword & is_main).sum(axis=0) + 1) / (is_main.sum(axis=0) + 1)
    missed = is_further.mean(axis=0) * (1 / np.maximum(recall, recipe.missed) - 1)
    return (is_main | is_further) & (np.diff(words.indptr) > 0)[:, np.newaxis], missed


def fit_several(
    training: SelfTraining, inputs: Matrix, lengths: Array, knowledge: Knowledge, accuracy: float
) -> LinearModel:
    """One logistic model for each class, whose threshold is at a probability of one half."""
    recipe, n_classes = training.problem.recipe, len(knowledge.classes)
    guesses, missed = guess_labels(training, lengths)
    targets = guesses[: inputs.shape[0], :n_classes].astype(np.float32)
    weights = np.full((len(targets), 1), max(1, recipe.least / len(targets)), np.float32)
    rates = (targets.sum(axis=0) + 0.5) / (len(targets) + 1)
    base = LinearModel(
        np.zeros((inputs.shape[1], n_classes), np.float32), np.log(rates / (1 - rates))
    )
    if recipe.pair_weight:
        following = np.roll(np.arange(len(targets)), 1)
        model = refit(
            base,
            sparse.vstack([inputs, (inputs + inputs[following]) * np.float32(0.5**0.5)], "csr"),
            logistic_loss(
                np.vstack([targets, np.maximum(targets, targets[following])]),
                np.vstack([weights, recipe.pair_weight * weights]),
            ),
        )
    else:
        model = refit(base, inputs, logistic_loss(targets, weights))

    is_known, fitted = ~np.isnan(knowledge.shares), logits_of(model, inputs)
    shifts = _thresholds(
        fitted, np.where(is_known, knowledge.shares, targets.mean(axis=0) + missed[:n_classes])
    )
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


def _own_matches(keywords: Matrix, matches: Array) -> Array:
    """(documents, classes) the keywords' matches, where a shared keyword goes to the best match.

    So 'direct debit' does not also count for a class whose keyword is 'debit'.
    """
    whole, by_keyword = multiply(keywords, matches), keywords.tocsc()
    own = whole.copy()
    for keyword in np.flatnonzero(np.count_nonzero(matches, axis=1) > 1):
        cells = slice(*by_keyword.indptr[keyword : keyword + 2])
        sharing = np.flatnonzero(matches[keyword])
        block = np.ix_(by_keyword.indices[cells], sharing)
        loses = whole[block] < 0.8 * whole[block].max(axis=1, keepdims=True)
        own[block] -= loses * np.outer(by_keyword.data[cells], matches[keyword, sharing])
    return own


def _typical(values: Array, chosen: Array) -> Array:
    """(classes,) the median of each column's chosen values; just above 0 where there are none."""
    medians = [np.median(v[c]) if c.any() else 0 for v, c in zip(values.T, chosen.T, strict=True)]
    return np.maximum(medians, 1e-3)


def _thresholds(logits: Array, shares: Array) -> Array:
    """(classes,) halfway between the last document that a class's share takes in and the next."""
    ranked = -np.sort(-logits, axis=0)
    ranked = np.vstack([np.maximum(ranked[:1] + 1, 0), ranked, np.minimum(ranked[-1:] - 1, 0)])
    counts, columns = np.round(shares.clip(0, 1) * len(logits)).astype(int), range(len(shares))
    return np.where(counts, (ranked[counts, columns] + ranked[counts + 1, columns]) / 2, ranked[0])


def logistic_loss(targets: Array, weights: Array | float = 1) -> Term:
    """The weighted negative log likelihood of each class's own yes or no."""

    def term(logits: Array) -> tuple[float, Array]:
        losses = np.maximum(logits, 0) + np.log1p(np.exp(-np.abs(logits))) - targets * logits
        return float(np.sum(weights * losses, dtype=np.float64)), weights * (
            sigmoid(logits) - targets
        )

    return term
