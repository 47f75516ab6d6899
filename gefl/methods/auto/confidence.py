"""How sure the model may be. Self-training is always sure, so its own confidence is no guide."""

import numpy as np

from gefl.learn.kernels import softmax
from gefl.learn.linear import own_probabilities
from gefl.methods.auto.experts import Discriminant
from gefl.methods.auto.self_training import SelfTraining
from gefl.support.arrays import Array
from gefl.support.product import multiply

_FOLDS = 4
_MOST_DOCUMENTS = 20_000
_SHARED_MISTAKES = 1.1
"""Views that agree are sometimes both wrong, so their rate of agreement is raised to this power."""
_TERMS_PER_CLASS = 1_500
"""With so many words of text for each class, and no encoder, keywords reach half of the rest."""
_GAIN_OVER_HALF = 0.15
_HALF_ROUNDS = 4
_LABELS_TO_TRUST = 50
_SCALES = 1e-3, 4.0


def expected_accuracy(training: SelfTraining, start: Array, logits: Array) -> float:
    """An estimate from how often independent opinions agree, and from any labelled documents.

    One pair of opinions is the first guess and the last. The other is the words' and the dense
    view's, each fitted without the document in question.
    """
    views, knowledge = training.views, training.knowledge
    by_words, by_dense = _cross_fitted(training, training.soft_labels(logits))
    judged = len(by_dense)
    agreement = np.mean(by_words[:judged].argmax(axis=1) == by_dense.argmax(axis=1)) / 2
    agreement += np.mean(start.argmax(axis=1) == logits.argmax(axis=1)) / 2
    estimate = agreement**_SHARED_MISTAKES
    if not views.embedded:  # both views rest on the same words, so in a small corpus they err alike
        chance, covered = 1 / logits.shape[1], training.votes.holds.any(axis=1).mean()
        reach = views.words.nnz / (views.words.nnz + _TERMS_PER_CLASS / chance)
        estimate = chance + (estimate - chance) * (covered + (1 - covered) * reach)
        if len(logits) <= _MOST_DOCUMENTS // _FOLDS:  # self-training finds themes even in noise
            estimate = min(estimate, _agreement_of_halves(training) + _GAIN_OVER_HALF)

    by_words[:judged] += by_dense
    guesses = (by_words + training.votes.logits)[knowledge.labelled_rows].argmax(axis=1)
    right = knowledge.labels[np.arange(len(guesses)), guesses].sum()
    return float((right + _LABELS_TO_TRUST * estimate) / (len(guesses) + _LABELS_TO_TRUST))


def scale_for(logits: Array, accuracy: float, multi_label: bool = False) -> float:
    """The factor on `logits` at which the mean confidence equals `accuracy`, by bisection.

    With several labels, to get them all right is no easier than to get the main one, so the
    factor only ever lowers the confidence.
    """
    logits, (low, high) = logits[:_MOST_DOCUMENTS], _SCALES
    # Even where the views agree by chance alone, the surest documents should stand out.
    wanted = max(
        accuracy, 1.1 / (2 ** min(logits.shape[1], 10) if multi_label else logits.shape[1])
    )
    for _ in range(14):
        middle = np.float32(np.sqrt(low * high))
        if multi_label:
            is_too_sure = own_probabilities(middle * abs(logits)).prod(axis=1).mean() > wanted
        else:
            is_too_sure = softmax(middle * logits).max(axis=1).mean() > wanted
        low, high = (low, float(middle)) if is_too_sure else (float(middle), high)
    return min(low, 1) if multi_label else low


def _agreement_of_halves(training: SelfTraining) -> float:
    """How often two halves of the documents, each learning from the keywords alone, agree."""
    votes, knowledge, outcomes = training.votes, training.knowledge, []
    seeds = (votes.holds & (votes.holds.sum(axis=1, keepdims=True) == 1)).astype(np.float32)
    if knowledge.catch_all is not None:
        seeds[:, knowledge.catch_all] = ~votes.holds.any(axis=1)
    seeds[knowledge.labelled_rows] = knowledge.labels
    for half in range(2):
        soft_labels, is_own = seeds, (np.arange(len(seeds)) % 2 == half)[:, np.newaxis]
        for _ in range(_HALF_ROUNDS):
            logits = training.recipe.bayes_weight * training.by_words(soft_labels * is_own)[0]
            logits += votes.logits
            soft_labels = softmax(logits)
        outcomes.append(logits.argmax(axis=1))
    return float(np.mean(np.equal(*outcomes)))


def _cross_fitted(training: SelfTraining, soft_labels: Array) -> tuple[Array, Array]:
    """Logits by naive Bayes for all the documents, and by a discriminant for the first ones."""
    views, recipe = training.views, training.recipe
    dense = training.on_embeddings if views.embedded else training.on_latent
    points = dense.points[:_MOST_DOCUMENTS]
    prior = np.log(soft_labels.sum(axis=0) + 1e-6)
    by_words, by_dense = np.tile(prior, (len(soft_labels), 1)), np.tile(prior, (len(points), 1))
    for fold in range(min(_FOLDS, len(points) - 1)):
        others, own = soft_labels.copy(), slice(fold, None, _FOLDS)
        others[own] = 0
        weights = training.naive_bayes.fit(others)
        by_words[own] += recipe.bayes_weight * multiply(views.words[own], weights)
        discriminant = Discriminant(np.delete(points, own, axis=0), recipe.shrinkage)
        model = discriminant.fit(np.delete(others[: len(points)], own, axis=0))
        by_dense[own] += model.logits(points[own])
    return by_words, by_dense
