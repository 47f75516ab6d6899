"""Several labels for a document. The classes first compete for it, and then keywords add more.

Classes that each learn alone from their keywords do poorly, as most documents are mainly about
one thing, and only competition finds that thing in a document that has no keyword.
"""

from dataclasses import replace

import numpy as np
from scipy import sparse

from gefl.learn.linear import LinearModel, own_probabilities
from gefl.learn.terms import Term
from gefl.methods.auto.confidence import scale_for
from gefl.methods.auto.self_training import SelfTraining
from gefl.methods.auto.student import Inputs, Lesson, corrected, honour_statements
from gefl.supervision.knowledge import REST, Knowledge
from gefl.support.arrays import Array, Matrix, unit_length
from gefl.support.product import multiply
from gefl.text.weighting import Weighting

_TIMES_CHANCE = 2
_NEAR_TIE = 0.8
_LEAST_RECALL = 0.7
_LEAST_GUESSES = 1_000
"""Fewer guesses weigh more each, or the prior would flatten a small corpus's probabilities."""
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
            labels=np.column_stack([knowledge.labels, ~knowledge.labels.any(axis=1)]),
        )
    # Shares of several labels may add up to over 1, so they wait for the thresholds.
    return replace(knowledge, shares=np.full(len(knowledge.classes), np.nan), multi_label=False)


def guess_labels(training: SelfTraining, logits: Array, lengths: Array) -> tuple[Array, Array]:
    """(documents, classes) guessed labels, and (classes,) how many more there probably are.

    Parameters
    ----------
    training, logits : the competition and its result
    lengths : (documents,) of their tf-idf vectors, before those were scaled to 1
    """
    recipe, words = training.recipe, training.views.words
    numbers, has_keyword = np.arange(logits.shape[1]), training.votes.holds
    # How like each class a document's words are: 0 for a typical document, 1 for one of its own.
    likeness = multiply(words, training.naive_bayes.fit(training.soft_labels(logits)))
    likeness -= np.median(likeness, axis=0)
    likeness /= _typical(likeness, np.equal.outer(logits.argmax(axis=1), numbers))
    is_main = np.equal.outer(_main_classes(training, logits, likeness), numbers)

    # A passing mention is no label: the evidence should be near that in the class's own documents.
    matches = _own_matches(training.votes.features, training.votes.matches) * lengths[:, np.newaxis]
    evidence = matches / _typical(matches, is_main & has_keyword)
    evidence += recipe.other_words_weight * (likeness - 0.5)
    is_further = has_keyword & ~is_main & (evidence > recipe.further_evidence)

    # Keywords miss further labels about as often as they miss main ones.
    recall = ((has_keyword & is_main).sum(axis=0) + 1) / (is_main.sum(axis=0) + 1)
    missed = is_further.mean(axis=0) * (1 / np.maximum(recall, _LEAST_RECALL) - 1)
    guesses = (is_main | is_further) & (np.diff(words.indptr) > 0)[:, np.newaxis]
    return guesses, missed


def fit_several(
    training: SelfTraining, logits: Array, lengths: Array, lesson: Lesson, accuracy: float
) -> LinearModel:
    """One logistic model for each class, whose threshold is at a probability of one half."""
    recipe, knowledge, n_classes = training.recipe, lesson.knowledge, len(lesson.knowledge.classes)
    guesses, missed = guess_labels(training, logits, lengths)
    targets = np.zeros((len(lesson.copies), n_classes), np.float32)
    targets[: lesson.n_guessed] = guesses[: lesson.n_guessed, :n_classes]
    trust = lesson.trust_in_guesses(recipe)
    weights = np.full((len(targets), 1), trust, np.float32)
    weights *= max(1, _LEAST_GUESSES / len(targets))
    rows = knowledge.labelled_rows
    targets[rows], weights[rows] = knowledge.labels, recipe.label_weight

    rates = ((weights * targets).sum(axis=0) + 0.5) / (weights.sum() + 1)
    zeros = np.zeros((lesson.inputs.width, n_classes), np.float32)
    base = LinearModel(zeros, np.log(rates / (1 - rates)).astype(np.float32))
    inputs, with_pairs, pair_weights = _with_pairs(
        lesson.inputs, targets, weights, recipe.pair_weight
    )
    model = corrected(base, inputs, _logistic(with_pairs, pair_weights), closely=bool(len(rows)))

    # With enough labels, the fit's own probability of one half is the best threshold.
    is_known, fitted = ~np.isnan(knowledge.shares), lesson.inputs.logits(model)
    wanted = np.where(is_known, knowledge.shares, targets.mean(axis=0) + missed[:n_classes])
    shifts = _thresholds(fitted, wanted) * np.where(is_known, 1, trust)
    scale = scale_for(fitted - shifts, accuracy, True) if recipe.calibration else 1
    model = LinearModel(scale * model.weights, scale * (model.intercept - shifts))
    is_stated = (
        knowledge.against | ~np.isnan(knowledge.stated) | ~np.isnan(knowledge.bounds[..., 0])
    )
    for number in np.flatnonzero(is_stated.any(axis=0)).tolist():
        paired = LinearModel(
            np.outer(model.weights[:, number], _SIDES), model.intercept[number] * _SIDES
        )
        honoured = honour_statements(paired, lesson.inputs, knowledge.against_the_rest(number))
        model.weights[:, number] = honoured.weights @ (2 * _SIDES)
    return model


def _main_classes(training: SelfTraining, logits: Array, likeness: Array) -> Array:
    """(documents,) the winners, less the catch-all's hold on parts of classes with few keywords.

    A document goes back to its second class if it is like that class, or if the part that it
    belongs to has more of the class's keywords than other documents do.
    """
    main, numbers = logits.argmax(axis=1), np.arange(logits.shape[1])
    catch_all, has_keyword = training.knowledge.catch_all, training.votes.holds
    second = np.where(numbers == catch_all, -np.inf, logits).argmax(axis=1)
    is_alike = likeness[np.arange(len(second)), second] > training.recipe.likeness_for_a_label
    is_drawn = np.equal.outer(np.where(main == catch_all, second, -1), numbers)
    is_elsewhere = ~is_drawn & ~np.equal.outer(main, numbers)
    by_chance = (has_keyword & is_elsewhere).sum(axis=0) / (is_elsewhere.sum(axis=0) + 1)
    expected = _TIMES_CHANCE * by_chance * is_drawn.sum(axis=0) + 1
    is_part = (has_keyword & is_drawn).sum(axis=0) > expected + np.sqrt(expected)
    return np.where(is_alike | is_part[second], second, main)


def _with_pairs(
    inputs: Inputs, targets: Array, weights: Array, pair_weight: float
) -> tuple[Inputs, Array, Array]:
    """The documents, and then each joined with the next, which has the labels of both.

    Most documents have one label, from which a model would learn that a class speaks against
    every other.
    """
    following = np.roll(np.arange(len(targets)), 1)
    words = Weighting(norm="l2").apply(inputs.words + inputs.words[following])
    embeddings = inputs.embeddings
    if embeddings is not None:
        embeddings = np.vstack([embeddings, unit_length(embeddings + embeddings[following])])
    return (
        replace(inputs, words=sparse.vstack([inputs.words, words], "csr"), embeddings=embeddings),
        np.vstack([targets, np.maximum(targets, targets[following])]),
        np.vstack([weights, pair_weight * np.minimum(weights, weights[following])]),
    )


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
        loses = whole[block] < _NEAR_TIE * whole[block].max(axis=1, keepdims=True)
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


def _logistic(targets: Array, weights: Array) -> Term:
    """The weighted likelihood of each class's own yes or no."""

    def term(logits: Array) -> tuple[float, Array]:
        losses = np.maximum(logits, 0) + np.log1p(np.exp(-np.abs(logits))) - targets * logits
        chances = own_probabilities(logits)
        return float(np.sum(weights * losses, dtype=np.float64)), weights * (chances - targets)

    return term
