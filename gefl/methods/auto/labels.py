"""Labelled documents correct the keyword model, by a penalised regression on top of its logits.

Any labels may correct it near themselves. Only a fair sample, chosen without sight of the labels,
may also say how large the classes are and how good the keywords. To learn that from one class's
examples, or from corrected errors, would ruin the model.
"""

from collections.abc import Collection
from dataclasses import replace
from enum import Enum, auto

import numpy as np
from scipy import sparse
from scipy.special import chdtrc
from threadpoolctl import threadpool_limits

from gefl.learn.fit import fit_linear
from gefl.learn.linear import LinearModel, sigmoid, softmax
from gefl.learn.terms import likelihood
from gefl.methods.auto.inputs import inputs_of, linear_model_of, logits_of, with_linear_model
from gefl.methods.auto.recipe import Recipe
from gefl.methods.auto.several_labels import logistic_loss
from gefl.methods.scorer import Features, Scorer
from gefl.supervision.knowledge import Knowledge
from gefl.support.arrays import Array, Matrix

_SIGNIFICANCE = 0.05
_NEARLY_ALL = 0.9


class Chosen(Enum):
    """How some labelled documents were chosen."""

    AS_A_SAMPLE = auto()
    BY_CLASS = auto()
    AS_ERRORS = auto()


# As in a case-control study, choosing by class shifts only the intercept. So there a free one takes
# up the shift, and is then thrown away. Corrected errors get next to no intercept.
_INTERCEPT_VARIANCES = {Chosen.BY_CLASS: 10.0, Chosen.AS_ERRORS: 0.01}


def correct_with_labels(
    scorer: Scorer,
    features: Features,
    knowledge: Knowledge,
    sampled: Collection[int],
    recipe: Recipe,
) -> Scorer:
    """Correct a keyword model with the labels in `knowledge`.

    Args:
        scorer: The keyword model.
        features: The documents that it was fitted to.
        knowledge: The keywords, and the labelled rows, each of a different text.
        sampled: The rows that are known to be a fair sample. The others are tested for being one.
        recipe: The variances.
    """
    assert features.sample
    rows, labels = knowledge.labelled_rows, knowledge.labels
    if not len(rows):
        return scorer
    share = len(rows) / len(features.sample)
    is_sampled = np.isin(rows, list(sampled)) | (share > _NEARLY_ALL)
    inputs, model = inputs_of(scorer, features, rows), linear_model_of(scorer)
    with threadpool_limits(1, user_api="blas"):
        chosen = Chosen.BY_CLASS
        if not is_sampled.all():
            usual = logits_of(model, inputs_of(scorer, features, features.studied_rows))
            own = logits_of(model, inputs[~is_sampled])
            chosen = how_chosen(labels[~is_sampled], own, usual, knowledge.multi_label)
            # Most of the documents speak for all, unless they are just the model's errors.
            if chosen == Chosen.AS_A_SAMPLE or (chosen == Chosen.BY_CLASS and share > 0.5):
                chosen, is_sampled = Chosen.BY_CLASS, np.ones(len(rows), bool)
        # A person who answers for one class alone has not labelled a sample, whoever drew it.
        is_sampled &= len(np.unique(labels[is_sampled], axis=0)) > 1
        for how, among in (Chosen.AS_A_SAMPLE, is_sampled), (chosen, ~is_sampled):
            if among.any():
                taught = replace(knowledge, labels=labels[among])
                scorer = _corrected(scorer, inputs[among], taught, how, recipe)
        if knowledge.multi_label and is_sampled.any():
            scorer = _with_enough_labels(scorer, model, features, labels[is_sampled], recipe)
    return replace(scorer, expected_accuracy=None)


def _with_enough_labels(
    scorer: Scorer, keyword_model: LinearModel, features: Features, sample: Array, recipe: Recipe
) -> Scorer:
    """Lower the thresholds of several labels, until documents get as many labels as they have.

    On a hard task a faithful fit leaves most probabilities under one half, and gives few labels.
    """
    inputs, model = inputs_of(scorer, features, features.studied_rows), linear_model_of(scorer)
    guessed = np.mean(logits_of(keyword_model, inputs) > 0)
    rate = np.average([sample.mean(), guessed], weights=[len(sample), recipe.labels_to_trust])
    shift = min(0, np.quantile(logits_of(model, inputs), 1 - rate))
    return with_linear_model(scorer, LinearModel(model.weights, model.intercept - shift))


def how_chosen(labels: Array, logits: Array, usual: Array, multi_label: bool) -> Chosen:
    """Tell how labelled documents were chosen, from what the keyword model makes of them.

    Args:
        labels: (labelled documents, classes) True where the document has the class.
        logits: The keyword model's, for those documents.
        usual: The keyword model's logits for documents at large.
        multi_label: Whether each class has its own yes or no.
    """
    own, usual = ((sigmoid if multi_label else softmax)(x.astype(float)) for x in (logits, usual))
    guesses = own > 0.5 if multi_label else own == own.max(axis=1, keepdims=True)
    expected = np.maximum(own, 1 - own).prod(axis=1) if multi_label else own.max(axis=1)
    sizes = labels.sum(axis=0)
    # Chance seldom gives most classes just the same number of labels.
    if 2 * np.sum(sizes == sizes.max()) > np.count_nonzero(sizes):
        return Chosen.BY_CLASS
    if 2 * (guesses == labels).all(axis=1).sum() < expected.sum():
        return Chosen.AS_ERRORS
    # This is Hotelling's test of whether their mean probabilities are those of all documents.
    gap, covariance = own.mean(axis=0) - usual.mean(axis=0), np.atleast_2d(np.cov(usual.T, ddof=0))
    statistic = len(own) * gap @ np.linalg.pinv(covariance, rtol=1e-6, hermitian=True) @ gap
    is_typical = chdtrc(len(gap) - (not multi_label), statistic) > _SIGNIFICANCE
    return Chosen.AS_A_SAMPLE if is_typical else Chosen.BY_CLASS


def _corrected(
    scorer: Scorer, inputs: Matrix, knowledge: Knowledge, chosen: Chosen, recipe: Recipe
) -> Scorer:
    """The scorer plus a linear model of the labels, under a Gaussian prior."""
    model, is_sample = linear_model_of(scorer), chosen == Chosen.AS_A_SAMPLE
    deviations = np.ones(inputs.shape[1], np.float32)
    if (idf := scorer.weighting.idf) is not None and idf.any():
        # Labels can tell what common words say of a class, so the prior undoes a part of the idf.
        deviations[: len(idf)] = np.divide(idf + 1, idf, out=np.zeros_like(idf), where=idf > 0)
        deviations[: len(idf)] /= 1 + 1 / np.median(idf[idf > 0])
    deviations *= np.sqrt(recipe.sample_variance if is_sample else recipe.label_variance)
    pooled = _pooled_features(model, inputs, knowledge) * is_sample
    design = sparse.hstack([inputs * deviations, sparse.csr_array(inputs @ pooled)], format="csr")

    variance = _INTERCEPT_VARIANCES.get(chosen, recipe.intercept_variance)
    logits, labels = logits_of(model, inputs), knowledge.labels.astype(np.float32)
    loss = logistic_loss(labels) if knowledge.multi_label else likelihood(labels)
    stretch = np.float32(variance**-0.5)  # The fit has one variance, which is the intercept's.
    if is_sample:  # A wide prior would let a handful of labels undo the keywords by chance.
        variance *= len(labels) / (len(labels) + recipe.labels_to_trust)
    fit = fit_linear(design * stretch, labels.shape[1], [lambda x: loss(logits + x)], variance)
    own, shared = np.split(fit.weights * stretch, [inputs.shape[1]])
    weights = model.weights + deviations[:, np.newaxis] * own + pooled @ shared
    intercept = model.intercept + is_sample * fit.intercept
    return with_linear_model(scorer, LinearModel(weights, intercept))


def _pooled_features(model: LinearModel, inputs: Matrix, knowledge: Knowledge) -> Array:
    """(inputs, features) sums of inputs: each class's keywords, and the keyword model's logits.

    Through these a few labels can tell how far to trust the keywords, and which classes the model
    confuses. Each kind is scaled to a typical size of 1.
    """
    columns = knowledge.associations.columns
    keywords, values = np.zeros_like(model.weights), inputs[:, columns].data
    keywords[columns] = knowledge.associations.classes / (values.mean() if len(values) else 1)
    logits = model.weights - model.weights.mean(axis=1, keepdims=True) * (not knowledge.multi_label)
    size = np.linalg.norm(inputs @ logits) / np.sqrt(inputs.shape[0])
    return np.hstack([keywords, logits / max(size, 1)]).astype(np.float32)
