"""The model that is saved: linear in the words, and for a small corpus in the embeddings too.

Self-training also used the neighbours and the first guess, which a new document does not have.
The student learns to do without them, and has the last word on the user's own labels.
"""

from dataclasses import dataclass

import numpy as np

from gefl.encoder.embeddings import MOST_READ, embed
from gefl.learn.damping import Damping
from gefl.learn.fit import fit_linear
from gefl.learn.lbfgs import Stopping, minimise
from gefl.learn.linear import LinearModel
from gefl.learn.spaces import WeightSpace
from gefl.learn.terms import Term, generalized_expectation, likelihood, total
from gefl.methods.auto.recipe import Recipe
from gefl.methods.auto.self_training import SelfTraining
from gefl.methods.constraints import completed, range_terms
from gefl.methods.sample import distinct_rows
from gefl.methods.scorer import Features
from gefl.supervision.knowledge import Knowledge
from gefl.support.arrays import Array, Matrix, unit_length
from gefl.support.product import multiply
from gefl.text.constraint_weights import constraint_weights
from gefl.text.weighting import Weighting

_TIMES_READ = 2
_WORTH_CORRECTING = 20_000_000
"""In terms of documents times classes. In a larger corpus the words have learned it all already."""
_ROUGHLY = Stopping(tolerance=5e-3)
_AS_A_KEYWORD = 0.9
"""By convention this only marks a keyword; holding a surer word down to it would add errors."""
_STATEMENT_VARIANCE = 100.0
_SCALE = 100.0
"""The intercept is not for a few documents to move, so their features are made to dwarf it."""


@dataclass(frozen=True)
class Inputs:
    """What the student reads of some documents. Its weights for embeddings follow the words'."""

    words: Matrix
    embeddings: Array | None = None
    embedding_scale: float = 1
    """Under 1, the prior holds the embeddings' weights more tightly than the words'."""

    def logits(self, model: LinearModel) -> Array:
        by_words, by_meaning = np.split(model.weights, [self.words.shape[1]])
        logits = multiply(self.words, by_words) + model.intercept
        return logits if self.embeddings is None else logits + self.embeddings @ by_meaning

    @property
    def width(self) -> int:
        return self.words.shape[1] + (0 if self.embeddings is None else self.embeddings.shape[1])


class _BothViews(WeightSpace):
    """The optimiser's vector for words and embeddings: a sparse product beside a dense one."""

    def __init__(self, inputs: Inputs) -> None:
        super().__init__(inputs.words)
        none = np.zeros((inputs.words.shape[0], 0), np.float32)
        self._scale = inputs.embedding_scale
        self._dense = none if inputs.embeddings is None else self._scale * inputs.embeddings

    def from_documents(self, coefficients: Array) -> Array:
        return np.vstack([self._dense.T @ coefficients, super().from_documents(coefficients)])

    def logits(self, vector: Array) -> Array:
        by_meaning, by_words = np.split(vector, [self._dense.shape[1]])
        return self._dense @ by_meaning + super().logits(by_words)

    def model(self, vector: Array) -> LinearModel:
        by_meaning, by_words = np.split(vector, [self._dense.shape[1]])
        model = super().model(by_words)
        return LinearModel(np.vstack([model.weights, self._scale * by_meaning]), model.intercept)


@dataclass(frozen=True)
class Lesson:
    """The documents that the student learns from: the sample's first, then other labelled ones."""

    inputs: Inputs
    n_guessed: int
    copies: Array
    knowledge: Knowledge

    @classmethod
    def of(cls, features: Features, weighting: Weighting, knowledge: Knowledge) -> "Lesson":
        sample, embedded = features.sample, features.embedded
        assert sample is not None
        # A small corpus has too few words to teach all that the encoder knows.
        if embedded and len(sample) > min(_TIMES_READ * len(embedded.vectors), MOST_READ):
            embedded = None
        n_guessed, places = len(embedded.vectors) if embedded else len(sample), sample.place_of_row
        beyond = knowledge.labelled_rows[places[knowledge.labelled_rows] >= n_guessed]
        beyond = beyond[distinct_rows([features.texts[row] for row in beyond])[0]]
        size = n_guessed + len(beyond)
        moved = np.where(places < n_guessed, places, size)
        moved[beyond] = np.arange(n_guessed, size)

        rows = np.append(sample.rows[:n_guessed], beyond)
        inputs = Inputs(weighting.apply(features.counts[rows]))
        if embedded:
            vectors = embedded.vectors
            if len(beyond):
                more = embed([features.texts[row] for row in beyond], embedded.encoder)
                vectors = np.vstack([vectors, more])
            centred = unit_length(vectors - embedded.vectors.mean(axis=0))
            inputs = Inputs(inputs.words, centred, 1 - embedded.unseen)
        copies = np.append(sample.copies[:n_guessed], np.zeros(len(beyond)))
        return cls(inputs, n_guessed, copies, knowledge.of_rows(moved, size))

    def trust_in_guesses(self, recipe: Recipe) -> float:
        """1 with no labels, and less as they grow."""
        per_class = len(self.knowledge.labels) / len(self.knowledge.classes)
        return 1 / (1 + per_class / recipe.labels_to_halve_guesses)


def fit_student(training: SelfTraining, logits: Array, lesson: Lesson) -> LinearModel:
    """Start from self-training's own linear parts, which say most about words seen seldom."""
    recipe, soft_labels, known = training.recipe, training.soft_labels(logits), lesson.knowledge
    weights = recipe.bayes_weight * training.naive_bayes.fit(soft_labels)
    weights[known.associations.columns] += training.votes.weights()
    intercept = np.log(soft_labels.sum(axis=0) + 1)
    if lesson.inputs.embeddings is not None:
        by_meaning = training.embedding_model(soft_labels[: lesson.n_guessed])
        weights = np.vstack([weights, by_meaning.weights + _by_names(training)])
        intercept += by_meaning.intercept
    intercept -= intercept.mean()

    trust = lesson.trust_in_guesses(recipe)
    if trust == 1 and lesson.inputs.words.nnz * logits.shape[1] > _WORTH_CORRECTING:
        return LinearModel(weights, intercept)
    targets = np.zeros((len(lesson.copies), logits.shape[1]), np.float32)
    targets[: lesson.n_guessed] = trust * recipe.guess_weight * soft_labels[: lesson.n_guessed]
    targets[known.labelled_rows] = recipe.label_weight * known.labels
    # Those parts have seen the labels, so at full weight they would leave nothing to learn.
    part = recipe.base_weight * trust
    base = LinearModel(part * weights, part * intercept)
    model = corrected(base, lesson.inputs, likelihood(targets), closely=trust < 1)
    rest = recipe.restored_part * (recipe.base_weight - part)
    return LinearModel(model.weights + rest * weights, model.intercept + rest * intercept)


def _by_names(training: SelfTraining) -> Array | float:
    """Weights toward the classes' own vectors: the fewer the documents, the more they must do."""
    recipe, views = training.recipe, training.views
    if views.embedded is None or views.class_vectors is None:
        return 0
    scarcity = max(0, 1 - views.read / recipe.documents_for_embeddings)
    boost = recipe.small_corpus_boost * scarcity * (1 - views.embedded.cut_share)
    return recipe.similarity_weight * (1 + boost) * views.class_vectors


def corrected(base: LinearModel, inputs: Inputs, loss: Term, closely: bool) -> LinearModel:
    """`base` plus the smallest change to its weights, under a unit prior, that lowers the loss."""
    offsets, stopping = inputs.logits(base), Stopping() if closely else _ROUGHLY
    space = _BothViews(inputs)
    minimum = minimise(space, Damping(), lambda x: loss(offsets + x), offsets.shape, 1, stopping)
    change = space.model(minimum.vector)
    return LinearModel(base.weights + change.weights, base.intercept + change.intercept)


def honour_statements(model: LinearModel, inputs: Inputs, knowledge: Knowledge) -> LinearModel:
    """`model`, with the weights of negative words and words with a probability refitted by GE-FL.

    A plain keyword is a hint that the corpus may overrule. These are corrections, so it may not.
    """
    is_plain = (knowledge.stated >= _AS_A_KEYWORD).any(axis=1, keepdims=True)
    given = np.where(knowledge.against, 0, np.where(is_plain, np.nan, knowledge.stated))
    has_target = ~np.isnan(given).all(axis=1) & (given != 0).any(axis=1)
    columns = knowledge.associations.columns
    occurs = inputs.words[:, columns].sum(axis=0) > 0
    words = np.flatnonzero(occurs & (has_target | ~np.isnan(knowledge.bounds).all(axis=(1, 2))))
    if not len(words):
        return model
    values = inputs.words[:, columns[words]]
    rows = np.diff(values.indptr) > 0
    values, base = values[rows], inputs.logits(model)[rows]
    presence, strengths = constraint_weights(values, "presence"), knowledge.strengths[words]
    targets, pooled = completed(np.where(has_target[:, np.newaxis], given, np.nan)[words])
    loss = total(
        generalized_expectation(presence, targets, strengths * has_target[words], pooled),
        *range_terms(presence, knowledge.bounds[words], strengths),
    )
    scales = _SCALE * presence.sum(axis=0) / values.sum(axis=0)
    terms, variance = [lambda logits: loss(base + logits)], _STATEMENT_VARIANCE / _SCALE**2
    fit = fit_linear(values * scales, base.shape[1], terms, variance)
    weights = model.weights.copy()
    weights[columns[words]] += fit.weights * scales[:, np.newaxis]
    return LinearModel(weights, model.intercept)
