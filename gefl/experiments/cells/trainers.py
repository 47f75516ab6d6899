"""The trainers that a config can name. A new one is a function with `@trainer` above it."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from gefl.experiments.cells.split import Unlabelled
from gefl.experiments.cells.supervise import Task
from gefl.learn import classifiers, em, terms
from gefl.learn.boosting import KeywordPrior, boost
from gefl.learn.fit import fit_linear
from gefl.learn.ge import Constraints, train_ge
from gefl.model import training
from gefl.model.auto.fit import fit_auto
from gefl.model.auto.recipe import Recipe, text_settings
from gefl.model.knowledge import gather_knowledge
from gefl.model.model_file import load_model, save_model
from gefl.model.text_model import TextModel
from gefl.model.weighting import Weighting
from gefl.support.arrays import Array, Matrix
from gefl.text.vocabulary import document_frequencies

Predictor = Callable[[Unlabelled], Array]
"""Documents become (documents, classes) probabilities."""
Train = Callable[[Task], Predictor]
Represent = Callable[[Matrix], Matrix]


class Trainer(NamedTuple):
    train: Train
    needs: tuple[str, ...]
    """Any of 'words' (associations), 'documents' (labelled ones) and 'text' (with a words file)."""


TRAINERS: dict[str, Trainer] = {}


def trainer(name: str, *needs: str) -> Callable[[Train], Train]:
    def register(train: Train) -> Train:
        TRAINERS[name] = Trainer(train, needs)
        return train

    return register


@trainer("ge-fl", "words")
def ge_fl(task: Task) -> Predictor:
    return _ge(task, _representation(task))


@trainer("vote", "words")
def vote(task: Task) -> Predictor:
    """Baseline 1."""
    return lambda documents: task.associations.soft_labels(documents.counts)


@trainer("ge-labelled-words-only", "words")
def ge_on_labelled_words(task: Task) -> Predictor:
    """Baseline 2: no other word has a weight."""
    represent = _representation(task)
    return _ge(task, lambda counts: represent(counts)[:, task.associations.columns])


@trainer("logistic-on-votes", "words")
def logistic_on_votes(task: Task) -> Predictor:
    """Baseline 3."""
    return _linear(task, [terms.likelihood(task.associations.soft_labels(task.pool.counts))])


@trainer("logistic", "documents")
def logistic(task: Task) -> Predictor:
    """Supervised, with label regularization where class shares are given."""
    if task.shares is None:
        return _linear(task, [terms.likelihood(_one_hot(task))], task.labelled.rows)
    return _linear(task, _supervised_terms(task))


@trainer("entropy-regularization", "documents")
def entropy_regularization(task: Task) -> Predictor:
    """The unlabelled documents together weigh `entropy_weight` times the labelled ones."""
    unlabelled = np.setdiff1d(np.arange(len(task.pool.rows)), task.labelled.rows)
    weight = task.settings.entropy_weight * len(task.labelled.rows) / max(1, len(unlabelled))
    return _linear(task, [*_supervised_terms(task), terms.entropy(weight, unlabelled)])


@trainer("boosting", "documents")
def boosting(task: Task) -> Predictor:
    return _boost(task, None)


@trainer("boosting-with-prior", "words")
def boosting_with_prior(task: Task) -> Predictor:
    return _boost(task, KeywordPrior(task.associations.columns, task.targets))


@trainer("naive-bayes", "documents")
def naive_bayes(task: Task) -> Predictor:
    represent, settings = _length_normalised(task), task.settings
    features = represent(task.pool.counts[task.labelled.rows])
    train = classifiers.NaiveBayes(features, settings.first_word_prior, settings.class_prior)
    return _predictor(train(_one_hot(task)).predict_proba, represent)


@trainer("em", "documents")
def em_from_documents(task: Task) -> Predictor:
    return _em(task, _known_labels(task))


@trainer("em-from-words", "words")
def em_from_words(task: Task) -> Predictor:
    """The first model learns from the documents that have a vote."""
    votes = task.associations.votes(task.pool.counts)
    votes[task.labelled.rows] = _one_hot(task)
    return _em(task, votes / np.maximum(1, votes.sum(axis=1, keepdims=True)))


@trainer("gefl-train", "text")
def gefl_train(task: Task) -> Predictor:
    """What `gefl train --method RECIPE` saves, as `gefl predict` reads it back."""
    pool = task.pool
    assert pool.words
    trained = training.train(pool.texts, pool.words, task.settings.recipe, _named_labels(task))
    with TemporaryDirectory() as folder:
        save_model(trained.model, path := Path(folder, "model.gefl"))
        return _from_text(load_model(path), task)


@trainer("auto-without", "text")
def auto_without(task: Task) -> Predictor:
    """The default recipe less the stage that `without` names."""
    pool, stage = task.pool, task.settings.without
    assert pool.words
    vocabulary, counts = training.count_texts(pool.texts, pool.words, "auto")
    knowledge = gather_knowledge(pool.words, vocabulary, _named_labels(task))
    scorer = fit_auto(counts, vocabulary, knowledge, Recipe(**{stage: False} if stage else {}))
    settings = text_settings(len(pool.texts))
    model = TextModel(knowledge.classes, vocabulary, scorer, pool.words, "auto", settings)
    return _from_text(model, task)


def _from_text(model: TextModel, task: Task) -> Predictor:
    to_dataset_classes = np.equal.outer(model.classes, task.pool.classes)
    return lambda documents: model.predict(documents.texts).probabilities @ to_dataset_classes


def _named_labels(task: Task) -> dict[int, str]:
    return {int(row): task.pool.classes[label] for row, label in zip(*task.labelled, strict=True)}


def _ge(task: Task, represent: Represent) -> Predictor:
    counts, settings = task.pool.counts, task.settings
    fit = train_ge(
        represent(counts),
        Constraints.on_columns(counts, task.associations.columns, task.targets, settings.weighting),
        settings.variance,
        labelled=task.labelled,
        shares=task.shares,
        shares_strength=settings.shares_strength,
        stopping=settings.stopping,
    )
    return _predictor(fit.predict_proba, represent)


def _linear(task: Task, losses: list[terms.Term], rows: Array | slice = slice(None)) -> Predictor:
    represent, settings = _representation(task), task.settings
    features, n_classes = represent(task.pool.counts[rows]), len(task.pool.classes)
    fit = fit_linear(features, n_classes, losses, settings.variance, settings.stopping)
    return _predictor(fit.predict_proba, represent)


def _supervised_terms(task: Task) -> list[terms.Term]:
    losses = [terms.likelihood(_one_hot(task), task.labelled.rows)]
    if task.shares is not None:
        losses.append(terms.label_regularization(task.shares, task.settings.shares_strength))
    return losses


def _boost(task: Task, prior: KeywordPrior | None) -> Predictor:
    model = boost(task.pool.counts[task.labelled.rows], _one_hot(task), task.settings.rounds, prior)
    return lambda documents: model.predict_proba(documents.counts)


def _em(task: Task, first_labels: Array) -> Predictor:
    settings = task.settings
    is_bayes = settings.classifier == "naive-bayes"
    represent = _length_normalised(task) if is_bayes else _representation(task)
    features = represent(task.pool.counts)

    def classifier(word_prior: float) -> classifiers.Classifier:
        if is_bayes:
            return classifiers.NaiveBayes(features, word_prior, settings.class_prior)
        return classifiers.LogisticRegression(features, settings.variance)

    result = em.expectation_maximisation(
        classifier(settings.word_prior),
        classifier(settings.first_word_prior)(first_labels),
        features,
        _known_labels(task),
        settings.unlabelled_weight,
        em.Annealing(
            settings.temperature_start, settings.temperature_rate, settings.temperature_end
        ),
        settings.epochs,
    )
    return _predictor(result.model.predict_proba, represent)


def _one_hot(task: Task) -> Array:
    return np.eye(len(task.pool.classes), dtype=np.float32)[task.labelled.labels]


def _known_labels(task: Task) -> Array:
    known = np.zeros((len(task.pool.rows), len(task.pool.classes)), np.float32)
    known[task.labelled.rows] = _one_hot(task)
    return known


def _representation(task: Task) -> Represent:
    if task.settings.representation == "counts":
        return Weighting().apply
    frequencies = document_frequencies(task.pool.counts)
    idf = 1 + np.log((1 + len(task.pool.rows)) / (1 + frequencies))
    return Weighting("sublinear", idf * (frequencies > 0), "l2").apply


def _length_normalised(task: Task) -> Represent:
    represent, length = _representation(task), task.settings.document_length
    if length is None:
        return represent
    return lambda counts: Weighting(norm="l1").apply(represent(counts)) * length


def _predictor(predict_proba: Callable[[Matrix], Array], represent: Represent) -> Predictor:
    return lambda documents: predict_proba(represent(documents.counts))
