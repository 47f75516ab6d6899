"""The default recipe from end to end: features and knowledge become one linear model."""

from dataclasses import replace
from itertools import compress

import numpy as np
from threadpoolctl import threadpool_limits

from gefl.learn.linear import LinearModel
from gefl.methods.auto.confidence import expected_accuracy, scale_for
from gefl.methods.auto.recipe import FEW_DOCUMENTS, FULL_RECIPE, Recipe
from gefl.methods.auto.self_training import SelfTraining
from gefl.methods.auto.several_labels import fit_several, with_a_rival
from gefl.methods.auto.shares import offsets_for_shares
from gefl.methods.auto.start import Views, class_vectors, first_guess
from gefl.methods.auto.student import Lesson, fit_student, honour_statements
from gefl.methods.ge_fl import fit_ge_fl
from gefl.methods.sample import weighting_for
from gefl.methods.scorer import Features, Meaning, Scorer, familiar_shares, term_sizes
from gefl.supervision.knowledge import Knowledge
from gefl.support.arrays import Matrix
from gefl.text.vocabulary import document_frequencies
from gefl.text.weighting import Weighting, inverse_document_frequencies

_UNFAMILIAR = 0.5
"""A text is unfamiliar if known words make up less than this part of their usual share of it."""


def fit_auto(features: Features, knowledge: Knowledge, recipe: Recipe = FULL_RECIPE) -> Scorer:
    """Guess by GE-FL, improve the guesses by self-training, and teach them to one linear model.

    Parameters
    ----------
    features : the documents, with their sample and, if there is an encoder, its embeddings
    knowledge : what is known of the classes and of any labelled documents
    recipe : the stages and constants
    """
    sample, embedded = features.sample, features.embedded
    assert sample is not None
    counts = features.counts[sample.rows]
    weighting = _weighting(features, counts, knowledge)
    words = weighting.apply(counts)
    words.eliminate_zeros()
    if not words.nnz:
        return fit_ge_fl(features, knowledge)  # there are only the shares to learn

    known = knowledge.of_rows(sample.place_of_row, len(sample))
    known = with_a_rival(known) if known.multi_label else known
    # Threaded BLAS would make the model depend on the number of cores.
    with threadpool_limits(1, user_api="blas"):
        names = class_vectors(embedded, known) if embedded and recipe.names else None
        views = Views(words, sample.latent, embedded, names)
        training = SelfTraining(views, known, sample.copies, recipe)
        start = first_guess(views, known, recipe)
        logits = training.run(start)
        accuracy = expected_accuracy(training, start, logits)
        unscaled = replace(weighting, norm="none")
        weighting = _for_labels(weighting, counts, knowledge, recipe)
        lesson = Lesson.of(features, weighting, knowledge)
        if knowledge.multi_label:
            lengths = np.sqrt(unscaled.apply(counts).power(2).sum(axis=1))
            model = fit_several(training, logits, lengths, lesson, accuracy)
        else:
            model = _finished(fit_student(training, logits, lesson), lesson, accuracy, recipe)

    by_words, by_meaning = np.split(model.weights.astype(np.float32), [words.shape[1]])
    meaning = None
    if embedded and len(by_meaning):
        meaning = Meaning(embedded.vectors.mean(axis=0), by_meaning)
    familiar = familiar_shares(sample.texts, counts, term_sizes(features.vocabulary, weighting))
    return Scorer(
        weighting,
        LinearModel(by_words, model.intercept.astype(np.float32)),
        meaning,
        least_familiar=_UNFAMILIAR * float(np.median(familiar)),
        agreement=accuracy,
        scarce=tuple(compress(known.classes, training.shares.is_scarce)),
    )


def _finished(model: LinearModel, lesson: Lesson, accuracy: float, recipe: Recipe) -> LinearModel:
    """The model at the right confidence, held to the shares and statements that the user gave."""
    logits, shares = lesson.inputs.logits(model), lesson.knowledge.shares
    scale = 1.0
    if recipe.calibration:
        is_read = lesson.inputs.embeddings is not None
        scale = scale_for(logits[(lesson.inputs.words.sum(axis=1) > 0) | is_read], accuracy)
    offsets = offsets_for_shares(scale * logits, shares, lesson.copies)
    model = LinearModel(scale * model.weights, scale * model.intercept + offsets)
    return honour_statements(model, lesson.inputs, lesson.knowledge)


def _weighting(features: Features, counts: Matrix, knowledge: Knowledge) -> Weighting:
    """A term has no idf, and so no say, if it is too rare once copies count once."""
    weighting, keywords = weighting_for(features.vocabulary, counts), knowledge.associations.columns
    assert weighting.idf is not None
    of_keywords = weighting.idf[keywords]
    weighting.idf[document_frequencies(counts) <= (counts.shape[0] >= FEW_DOCUMENTS)] = 0
    weighting.idf[keywords] = np.where(of_keywords, of_keywords, np.log(counts.shape[0] + 1))
    return weighting


def _for_labels(
    weighting: Weighting, counts: Matrix, knowledge: Knowledge, recipe: Recipe
) -> Weighting:
    """Labels can tell what common words say of a class, so those count for more as labels grow."""
    assert weighting.idf is not None
    per_class = len(knowledge.labels) / len(knowledge.classes)
    part = min(1, per_class / recipe.labels_to_halve_guesses / 2)
    fuller = np.maximum(weighting.idf, inverse_document_frequencies(counts)) + 1
    idf = (1 - part) * weighting.idf + part * fuller
    return replace(weighting, idf=idf * (weighting.idf > 0))
