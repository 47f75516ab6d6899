"""Self-training: each view learns from the current labels, and together they relabel."""

from functools import cached_property

import numpy as np

from gefl.learn.kernels import softmax
from gefl.learn.linear import LinearModel
from gefl.methods.auto.experts import Discriminant, NaiveBayes, Votes
from gefl.methods.auto.recipe import Recipe
from gefl.methods.auto.shares import Shares, class_prior, offsets_for_shares
from gefl.methods.auto.start import Views
from gefl.supervision.knowledge import Knowledge
from gefl.support.arrays import Array
from gefl.support.product import multiply

_SMALL, _SMALL_TERMS, _SMALL_CELLS = 3_000, 80_000, 2_000_000
"""A small corpus's most documents, terms in all of them, and such terms times classes."""
_DOCUMENTS_PER_DIRECTION = 10
"""With fewer, a discriminant only repeats the labels that it is given."""
_HEAVIEST_LABEL = 10.0
_LABELLED_PART = 0.25
"""A labelled document counts as several guessed ones, until all together count as this share."""
_LABELS_TO_OVERRULE = 5
"""For each class. With so many, the labels may show that a class's keywords are wrong."""


class SelfTraining:
    """Rounds of learning from guessed labels and guessing again.

    Parameters
    ----------
    views : the documents of a sample
    knowledge : in terms of their rows
    copies : how many of the user's documents each row stands for
    recipe : the stages and constants
    """

    def __init__(self, views: Views, knowledge: Knowledge, copies: Array, recipe: Recipe) -> None:
        self.views, self.knowledge, self.copies, self.recipe = views, knowledge, copies, recipe
        self.naive_bayes = NaiveBayes(views.words, len(knowledge.classes), recipe.smoothing)
        self.votes = Votes(views.words, knowledge, recipe)
        self.shares = Shares(knowledge, self.votes.holds, views.similarities, copies, recipe)
        self._keyword_counts = knowledge.associations.votes(views.words)
        self._is_blank = np.diff(views.words.indptr) == 0
        self._is_blank[: views.read] = False

    def run(self, start: Array) -> Array:
        """(documents, classes) the logits that the first guess leads to."""
        logits = self.recipe.sharpening * start
        logits += offsets_for_shares(logits, self.knowledge.shares, self.copies)
        for _ in range(self.recipe.rounds if self.recipe.self_training else 1):
            soft_labels = self.soft_labels(logits)
            by_words, by_other_words = self.by_words(soft_labels)
            logits = self._relabel(soft_labels, by_words, start)
            logits += self.shares.offsets(logits, by_other_words)
            self._uphold_keywords(logits)
        return logits

    def soft_labels(self, logits: Array) -> Array:
        """(documents, classes) what each document teaches: its known label, or the guess."""
        soft_labels, rows = softmax(logits), self.knowledge.labelled_rows
        soft_labels[self._is_blank] = 0  # they would only echo the shares
        if len(rows):
            weight = np.clip(_LABELLED_PART * len(logits) / len(rows), 1, _HEAVIEST_LABEL)
            soft_labels[rows] = weight * self.knowledge.labels
        return soft_labels

    @cached_property
    def on_embeddings(self) -> Discriminant:
        assert self.views.embedded
        return Discriminant(self.views.embedded.places[: self.views.read], self.recipe.shrinkage)

    @cached_property
    def on_latent(self) -> Discriminant:
        directions = max(1, len(self.copies) // _DOCUMENTS_PER_DIRECTION)
        points = self.views.latent.places(directions, power=0.5)
        return Discriminant(points - points.mean(axis=0), self.recipe.shrinkage)

    def embedding_model(self, soft_labels: Array) -> LinearModel:
        """The discriminant on the embeddings of the documents read, at its weight."""
        model = self.on_embeddings.fit(soft_labels)
        trust = min(1, len(soft_labels) / self.recipe.documents_for_embeddings)
        factor = trust * self.recipe.embedding_weight
        return LinearModel(factor * model.weights, factor * model.intercept)

    def by_words(self, soft_labels: Array) -> tuple[Array, Array]:
        """Naive Bayes' logits from all the words, and from those that are not keywords."""
        (n_documents, n_classes), keywords = soft_labels.shape, self.knowledge.associations.columns
        most_terms = min(_SMALL_TERMS, _SMALL_CELLS / n_classes)
        if self.views.embedded or n_documents > _SMALL or self.views.words.nnz > most_terms:
            return self.naive_bayes.logits(soft_labels, keywords)
        # With nothing else to go by, a document's rare words would only confirm its own label.
        by_words, by_other_words = self.naive_bayes.left_out_logits(soft_labels, keywords)
        return self.recipe.left_out_weight * by_words, by_other_words

    def _relabel(self, soft_labels: Array, by_words: Array, start: Array) -> Array:
        recipe, embedded, read = self.recipe, self.views.embedded, self.views.read
        logits = recipe.bayes_weight * by_words
        if recipe.discriminant and (not embedded or read < len(logits) or embedded.unseen):
            by_latent = self.on_latent.fit(soft_labels).logits(self.on_latent.points)
            logits += recipe.latent_weight / (logits.shape[1] + 1) * by_latent
        if embedded:
            with_encoder = self._with_encoder(soft_labels[:read], by_words[:read], start[:read])
            part = 1 - recipe.long_text_discount * embedded.unseen
            logits[:read] += part * (with_encoder - logits[:read])
        logits += self.votes.logits
        return logits + class_prior(soft_labels.sum(axis=0), self._keyword_counts, recipe)

    def _with_encoder(self, soft_labels: Array, by_words: Array, start: Array) -> Array:
        recipe, views = self.recipe, self.views
        assert views.embedded
        logits = recipe.read_bayes_weight * by_words + recipe.start_weight * start
        if recipe.discriminant:
            logits += self.embedding_model(soft_labels).logits(self.on_embeddings.points)
        if views.similarities is not None:
            logits += recipe.similarity_weight * views.similarities
        if recipe.neighbours:
            around = multiply(views.embedded.neighbours, soft_labels)
            logits += recipe.neighbour_weight * np.log(around + 0.1 / around.shape[1])
        return logits

    def _uphold_keywords(self, logits: Array) -> None:
        """Raise a class that has lost most of the documents that hold its keywords and no other."""
        holds, n_classes = self.votes.holds, logits.shape[1]
        if len(self.knowledge.labels) >= _LABELS_TO_OVERRULE * n_classes:
            return
        rows = np.flatnonzero(holds.sum(axis=1) == 1)
        claimed = holds[rows].argmax(axis=1)
        lags = logits[rows].max(axis=1) - logits[rows, claimed]
        is_lost = 2 * np.bincount(claimed, lags > 0, n_classes) > holds[rows].sum(axis=0)
        is_free = np.isnan(self.knowledge.shares) & ~self.shares.is_scarce
        for number in np.flatnonzero(is_lost & is_free):
            own = claimed == number
            logits[rows[own], number] += np.median(lags[own]) + 1
