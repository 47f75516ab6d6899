"""Self-training: each view learns from the current labels, and together they relabel."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from gefl.learn.kernels import softmax
from gefl.learn.linear import LinearModel
from gefl.methods.auto.recipe import Recipe
from gefl.methods.auto.shares import (
    SCARCE_SHARE,
    catch_all_share,
    class_prior,
    lack_evidence,
    offsets_for_shares,
)
from gefl.methods.auto.start import Views
from gefl.methods.constraints import keyword_targets
from gefl.supervision.knowledge import Knowledge
from gefl.support.arrays import Array, Matrix
from gefl.support.product import multiply
from gefl.text.constraint_weights import constraint_weights
from gefl.text.embeddings import unit_length
from gefl.text.weighting import inverse_document_frequencies

_BACKGROUND = 0.5
"""The share of any document's words that are taken to come from the corpus, not from its class."""
_LEAST_LIFT = 1e-3
_UNSEEN_PART = 0.6
_MINOR = 0.8
_SMALL, _SMALL_CELLS = 80_000, 2_000_000
_DOCUMENTS_PER_DIRECTION = 10
"""With fewer, a discriminant only repeats the labels that it is given."""
_HEAVIEST_LABEL = 10.0
_LABELLED_PART = 0.25
"""A labelled document counts as several guessed ones, until all together count as this share."""


def naive_bayes_weights(totals: Array, pseudo_count: float, sizes: Array | None = None) -> Array:
    """(terms, classes) log p(term | class) / p(term), from each class's sum of features.

    Every term gets `pseudo_count` more, divided as the classes divide the corpus, so a rare term
    says little, and smoothing favours neither large classes nor small ones.
    """
    class_totals = (totals.sum(axis=0, dtype=np.float64) if sizes is None else sizes) + 1e-9
    shares = (class_totals / class_totals.sum()).astype(np.float32)
    ratios = totals + pseudo_count * shares
    ratios /= ratios.sum(axis=1, keepdims=True)
    ratios *= (1 - _BACKGROUND) / shares
    ratios += _BACKGROUND
    return np.log(ratios, out=ratios)


class Discriminant:
    """Fisher's linear discriminant on fixed points, for labels that change.

    Naive Bayes counts correlated words many times over, and so drifts toward the corpus's loudest
    themes. Here a loud theme counts no more than a quiet one.
    """

    def __init__(self, points: Array, shrinkage: float) -> None:
        self.points, self._shrinkage = points, shrinkage
        self._second_moment = points.T @ points

    def fit(self, soft_labels: Array) -> LinearModel:
        """Each class's log likelihood, up to a constant, with one shrunken covariance for all."""
        sizes = soft_labels.sum(axis=0) + 1e-6
        means = self.points.T @ soft_labels / sizes
        # Only the few documents that do not count exactly once change the second moment.
        excess = soft_labels.sum(axis=1) - 1
        unusual = np.abs(excess) > 0.01
        moment = (
            self._second_moment + self.points[unusual].T * excess[unusual] @ self.points[unusual]
        )
        mean_variance = max(np.trace(self._second_moment) / self.points.size, 1e-9)
        within = (1 - self._shrinkage) * (moment - means * sizes @ means.T) / sizes.sum()
        within += self._shrinkage * mean_variance * np.eye(len(means), dtype=np.float32)
        weights = np.linalg.solve(within, means)
        return LinearModel(weights, -(means * weights).sum(axis=0) / 2)


@dataclass
class SelfTraining:
    views: Views
    knowledge: Knowledge
    copies: Array
    """How many of the user's documents each row stands for."""
    recipe: Recipe

    def __post_init__(self) -> None:
        self._scarce = np.zeros(len(self.knowledge.classes), bool)

    def run(self, start: Array) -> Array:
        """(documents, classes) the logits that the first guess leads to."""
        logits = self.recipe.sharpening * start
        logits += offsets_for_shares(logits, self.knowledge.shares, self.copies)
        for _ in range(self.recipe.rounds if self.recipe.self_training else 1):
            soft_labels = self.soft_labels(logits)
            by_words, by_others = self._by_words(soft_labels)
            logits = self._relabel(soft_labels, by_words, start)
            logits += offsets_for_shares(logits, self._shares(logits, by_others), self.copies)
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

    def word_weights(self, soft_labels: Array) -> Array:
        return naive_bayes_weights(multiply(self._by_term, soft_labels), self._pseudo_count)

    @cached_property
    def keyword_weights(self) -> Array:
        """(keywords, classes) weights on tf-idf that cast the keywords' votes, on average."""
        holders = self.keywords.count_nonzero(axis=0)
        scales = holders / np.maximum(self.keywords.sum(axis=0), 1e-9)
        return (self._log_odds * scales[:, np.newaxis] + self._match_votes).astype(np.float32)

    @cached_property
    def on_embeddings(self) -> Discriminant:
        assert self.views.embedded
        return Discriminant(self.views.embedded.places[: self.views.read], self.recipe.shrinkage)

    @cached_property
    def on_latent(self) -> Discriminant:
        directions = max(1, len(self.copies) // _DOCUMENTS_PER_DIRECTION)
        points = self.views.latent.places(directions, power=0.5)
        return Discriminant(points - points.mean(axis=0), self.recipe.shrinkage)

    def _by_words(self, soft_labels: Array) -> tuple[Array, Array]:
        """Naive Bayes' logits from all the words, and from those that are not keywords.

        In a small corpus with no encoder, a document's rare words would only confirm its own
        label, so there each document is judged by what the others teach.
        """
        words, columns = self.views.words, self.knowledge.associations.columns
        totals, pseudo_count = multiply(self._by_term, soft_labels), self._pseudo_count
        is_small = words.nnz <= _SMALL and words.nnz * soft_labels.shape[1] <= _SMALL_CELLS
        if self.views.embedded or not is_small:
            weights = naive_bayes_weights(totals, pseudo_count)
            logits = multiply(words, weights)
            return logits, logits - multiply(self.keywords, weights[columns])
        own = soft_labels.repeat(np.diff(words.indptr), axis=0) * words.data[:, np.newaxis]
        others = np.maximum(totals[words.indices] - own, 0)
        weights = naive_bayes_weights(others, pseudo_count, totals.sum(axis=0))
        weights *= self.recipe.left_out_weight
        cells = sparse.csr_array((words.data, np.arange(words.nnz), words.indptr))
        is_other = ~np.isin(words.indices, columns)[:, np.newaxis]
        return multiply(cells, weights), multiply(cells, weights * is_other)

    @cached_property
    def _pseudo_count(self) -> float:
        mean_feature = float(self.views.words.data.mean())
        return self.recipe.smoothing * len(self.knowledge.classes) * mean_feature

    def _relabel(self, soft_labels: Array, by_words: Array, start: Array) -> Array:
        recipe, views, read = self.recipe, self.views, self.views.read
        logits = recipe.bayes_weight * by_words
        if recipe.discriminant and (
            not views.embedded or read < len(logits) or views.embedded.unseen
        ):
            by_latent = self.on_latent.fit(soft_labels).logits(self.on_latent.points)
            logits += recipe.latent_weight / (logits.shape[1] + 1) * by_latent
        if views.embedded:
            with_encoder = self._with_encoder(soft_labels[:read], by_words[:read], start[:read])
            logits[:read] += (1 - _UNSEEN_PART * views.embedded.unseen) * (
                with_encoder - logits[:read]
            )
        logits += self.votes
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

    def embedding_model(self, soft_labels: Array) -> LinearModel:
        """The discriminant on the embeddings of the documents read, at its weight."""
        model = self.on_embeddings.fit(soft_labels)
        trust = min(1, len(soft_labels) / self.recipe.documents_for_embeddings)
        factor = trust * self.recipe.embedding_weight
        return LinearModel(factor * model.weights, factor * model.intercept)

    def _shares(self, logits: Array, by_others: Array) -> Array:
        """The known shares, and those of the catch-all and of scarce classes; NaN for the rest."""
        shares, catch_all = self.knowledge.shares.copy(), self.knowledge.catch_all
        is_open, has_keyword = np.isnan(shares), self._keyword_counts > 0
        if is_open.sum() < 2 or (catch_all is None and not self._may_be_scarce.any()):
            return shares
        # A keyword always speaks for its own class, so it is what the other words say that counts.
        scarce = self._may_be_scarce & lack_evidence(
            logits, by_others, has_keyword, self.views.similarities
        )
        self._scarce |= scarce & is_open
        found = self.copies @ softmax(logits) / self.copies.sum()
        shares[self._scarce & (found > SCARCE_SHARE)] = SCARCE_SHARE
        if catch_all is not None and is_open[catch_all] and self.recipe.catch_all_share:
            rivals = np.delete(by_others, catch_all, axis=1).max(axis=1)
            if has_keyword.any():
                estimate = catch_all_share(
                    by_others[:, catch_all] - rivals, self._keyword_counts.sum(axis=1) > 0
                )
                shares[catch_all] = min(estimate, 1 - np.nansum(shares))
        return shares

    def _uphold_keywords(self, logits: Array) -> None:
        """Raise a class that has lost most of the documents that hold its keywords and no other."""
        holds = self._keyword_counts > 0
        rows = np.flatnonzero(holds.sum(axis=1) == 1)
        claimed = holds[rows].argmax(axis=1)
        lags = logits[rows].max(axis=1) - logits[rows, claimed]
        is_free = np.isnan(self.knowledge.shares) & ~self._scarce & ~self._has_labels
        lost = 2 * np.bincount(claimed, lags > 0, len(is_free)) > holds[rows].sum(axis=0)
        for number in np.flatnonzero(lost & is_free):
            own = claimed == number
            logits[rows[own], number] += np.median(lags[own]) + 1

    @cached_property
    def _has_labels(self) -> bool:
        return bool(len(self.knowledge.labelled_rows))

    @cached_property
    def _may_be_scarce(self) -> Array:
        """(classes,) those with under their due of the keywords' matches and of the labels."""
        hits, labels = (self._keyword_counts > 0).sum(axis=0), self.knowledge.labels.sum(axis=0)
        due = 1 / len(hits)
        is_minor = (hits <= _MINOR * due * hits.sum()) & (labels <= 2 * SCARCE_SHARE * labels.sum())
        is_listed = np.arange(len(hits)) != self.knowledge.catch_all
        return is_minor & is_listed & (self.recipe.scarce_classes and due > 2.5 * SCARCE_SHARE)

    @cached_property
    def keywords(self) -> Matrix:
        return self.views.words[:, self.knowledge.associations.columns]

    @cached_property
    def _log_odds(self) -> Array:
        lifts = keyword_targets(self.knowledge)[0] * len(self.knowledge.classes)
        log_odds = np.log(np.maximum(lifts, _LEAST_LIFT))
        log_odds -= log_odds.mean(axis=1, keepdims=True)
        log_odds *= self.recipe.votes * self.recipe.vote_weight * self.knowledge.strengths[:, None]
        return log_odds.astype(np.float32)

    @cached_property
    def matches(self) -> Array:
        """Each class's keywords as a tf-idf vector, which favours no class for having many."""
        idf = inverse_document_frequencies(self.keywords)
        vectors = unit_length(self.knowledge.associations.classes.T * idf).T
        return (vectors).astype(np.float32)

    @property
    def _match_votes(self) -> Array:
        return self.recipe.votes * self.recipe.match_weight * self.matches

    @cached_property
    def votes(self) -> Array:
        """A keyword's vote is the same in a long text as in a short one."""
        votes = multiply(constraint_weights(self.keywords, "presence"), self._log_odds)
        return votes + multiply(self.keywords, self._match_votes)

    @cached_property
    def _keyword_counts(self) -> Array:
        return self.knowledge.associations.votes(self.views.words)

    @cached_property
    def _by_term(self) -> Matrix:
        return self.views.words.T.tocsr()

    @cached_property
    def _is_blank(self) -> Array:
        is_blank = np.diff(self.views.words.indptr) == 0
        is_blank[: self.views.read] = False
        return is_blank
