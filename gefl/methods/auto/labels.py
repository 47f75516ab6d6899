"""Labelled documents correct the keyword model, by a penalised regression on top of its logits.

Any labels may correct it near themselves. Only a fair sample may also say how large the classes
are and how good the keywords: to learn that from one class's examples, or from corrected errors,
would ruin the model. A sample is fair if it was chosen without sight of the labels.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.special import gammaln, xlogy
from threadpoolctl import threadpool_limits

from gefl.learn.fit import fit_linear
from gefl.learn.linear import LinearModel, sigmoid, softmax
from gefl.learn.terms import likelihood
from gefl.methods.auto.experts import mean_values
from gefl.methods.auto.inputs import inputs_of, linear_model_of, with_linear_model
from gefl.methods.auto.recipe import Recipe
from gefl.methods.auto.several_labels import logistic_loss
from gefl.methods.auto.student import logits_of
from gefl.methods.scorer import Features, Scorer
from gefl.supervision.knowledge import Knowledge
from gefl.support.arrays import Array

SH = [0]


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
        knowledge: The labelled rows, each a different text, and the keywords.
        sampled: The rows that are a fair sample. The others are tested for being one.
        recipe: The variances.
    """
    if not len(knowledge.labels):
        return scorer
    rows, labels, model = knowledge.labelled_rows, knowledge.labels, linear_model_of(scorer)
    inputs = inputs_of(scorer, features, rows)
    is_sampled = np.isin(rows, list(sampled))
    if not is_sampled.all():
        assert features.sample
        usual = logits_of(model, inputs_of(scorer, features, features.studied_rows))
        SH[0] = softmax(usual).mean(axis=0)
        own = labels[~is_sampled], logits_of(model, inputs[~is_sampled])
        is_most = 2 * len(rows) > len(features.sample)
        is_sampled |= is_most or resembles_a_sample(*own, usual, knowledge.multi_label, recipe)
    # A person who answers for one class alone has not labelled a sample, whoever drew it.
    is_sampled &= len(np.unique(labels[is_sampled], axis=0)) > 1

    with threadpool_limits(1, user_api="blas"):
        for is_fair, chosen in (True, is_sampled), (False, ~is_sampled):
            if chosen.any():
                model = _corrected(
                    model, scorer, inputs[chosen], labels[chosen], knowledge, is_fair, recipe
                )
    return replace(with_linear_model(scorer, model), expected_accuracy=None)


def resembles_a_sample(
    labels: Array, logits: Array, usual_logits: Array, multi_label: bool, recipe
) -> bool:
    n_classes = labels.shape[1]
    counts = np.bincount(logits.argmax(axis=1), minlength=n_classes)
    usual = np.bincount(usual_logits.argmax(axis=1), minlength=n_classes) + 1
    if_sample = xlogy(counts, usual / usual.sum()).sum()
    if_picked = gammaln(counts + 1).sum() + gammaln(n_classes) - gammaln(len(labels) + n_classes)
    if multi_label:
        right, expected = ((logits > 0) == labels).all(axis=1), sigmoid(np.abs(logits)).prod(axis=1)
    else:
        right, expected = (
            labels[np.arange(len(labels)), logits.argmax(axis=1)],
            softmax(logits).max(axis=1),
        )
    sizes = labels.sum(axis=0)
    is_by_class = 2 * np.sum(sizes == sizes.max()) > np.count_nonzero(sizes)
    own, usual = (
        (sigmoid if multi_label else softmax)(x.astype(float)) for x in (logits, usual_logits)
    )
    gap = own.mean(axis=0) - usual.mean(axis=0)
    from scipy.stats import chi2

    stat = (
        len(own) * gap @ np.linalg.pinv(np.atleast_2d(np.cov(usual.T)), 1e-6, hermitian=True) @ gap
    )
    ok = (
        chi2.sf(stat, n_classes - (not multi_label)) > recipe.level
        if recipe.level
        else if_sample > if_picked
    )
    return bool(ok and 2 * right.sum() > expected.sum() and not is_by_class)


def _corrected(model, scorer, inputs, labels, knowledge, is_fair, recipe):
    idf, n_terms = scorer.weighting.idf, len(scorer.linear.weights)
    variance = recipe.sample_variance if is_fair else recipe.label_variance
    deviations = np.full(inputs.shape[1], np.sqrt(variance * recipe.emb), np.float32)
    deviations[:n_terms] = np.sqrt(variance)
    if idf is not None and recipe.idfp:
        top = np.median(idf[inputs.indices[inputs.indices < n_terms]])
        deviations[:n_terms] *= (
            (idf + recipe.idfp) / np.maximum(idf, 1e-2) * top / (top + recipe.idfp)
        )
    shared = np.zeros((inputs.shape[1], 0), np.float32)
    scale, bias = 1.0, recipe.nuisance
    if is_fair:
        scale, bias = recipe.keyword_model_weight, recipe.bias
        columns = knowledge.associations.columns
        by_class = np.zeros_like(model.weights)
        by_class[columns] = (
            recipe.kwv**0.5
            * knowledge.associations.classes
            / np.maximum(mean_values(inputs[:, columns].reshape(-1, 1))[0], 1e-3)
        )
        centred = model.weights - model.weights.mean(axis=1, keepdims=True) * (
            not knowledge.multi_label
        )
        size = np.sqrt(((inputs @ centred) ** 2).sum(axis=1).mean()) + 1e-6
        shared = np.hstack([by_class, centred * recipe.mix**0.5 / size]).astype(np.float32)
    logits = scale * logits_of(model, inputs)
    w = np.ones((len(labels), 1), np.float32)
    if not is_fair and not knowledge.multi_label:
        w = (labels @ np.minimum(1, SH[0] / (labels.mean(axis=0) + 1e-9)))[:, None] ** recipe.imp
        w = w * np.where(labels.argmax(1) == logits.argmax(1), recipe.err, 1)[:, None]
    loss = (
        logistic_loss(labels.astype(np.float32))
        if knowledge.multi_label
        else likelihood(w * labels)
    )
    design = sparse.hstack(
        [inputs * deviations, sparse.csr_array(inputs @ shared)], format="csr"
    ) / np.float32(bias**0.5)
    fit = fit_linear(design, labels.shape[1], [lambda change: loss(logits + change)], bias)
    own, pooled = np.split(fit.weights / np.float32(bias**0.5), [inputs.shape[1]])
    change = deviations[:, np.newaxis] * own + shared @ pooled
    return LinearModel(
        scale * model.weights + change, scale * model.intercept + fit.intercept * is_fair
    )
