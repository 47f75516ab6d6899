"""Self-training: fit word weights to the current labels, relabel the documents, and repeat."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gefl.learn.kernels import softmax
from gefl.learn.linear import LinearModel
from gefl.methods.auto.class_prior import class_prior
from gefl.methods.auto.discriminant import Discriminant
from gefl.methods.auto.naive_bayes import word_weights
from gefl.methods.auto.recipe import Recipe
from gefl.methods.auto.shares import catch_all_share, offsets_for_shares
from gefl.methods.auto.statements import honour_statements
from gefl.methods.auto.votes import Votes
from gefl.supervision.knowledge import Knowledge
from gefl.support.arrays import Array, Matrix
from gefl.support.product import multiply

_ROUNDS = 10
_EVIDENCE = 2.5
"""The length to which a document's features are scaled: how far words outweigh class shares."""
_OCCURRENCES_PER_CLASS = 0.5
"""Added to every term, in smoothing."""
_FINAL_VOTE = 0.5
"""The word weights have already learned from the votes, so the model keeps only part of them."""
_HEAVIEST_LABEL = 10.0
_LABELLED_PART = 0.25
"""A labelled document counts as several guessed ones, until all together count as this share."""


@dataclass(frozen=True)
class SelfTraining:
    features: Matrix
    sample: Array
    """The rows on which scales and shares are measured."""
    knowledge: Knowledge
    discriminant: Discriminant
    recipe: Recipe

    def run(self, logits: Array) -> LinearModel:
        """The model that the starting `logits` of all the documents lead to."""
        votes = Votes.of(self.features, self.knowledge)
        voted = votes.logits() if self.recipe.votes else np.zeros_like(logits)
        logits = logits + offsets_for_shares(logits[self.sample], self.knowledge.shares)
        for _ in range(_ROUNDS - 1 if self.recipe.self_training else 0):
            model = self._fit(self._soft_labels(logits))
            model = honour_statements(model, self._seen, self.knowledge)
            logits = _logits(model, self.features)
            logits += voted
            logits += offsets_for_shares(logits[self.sample], self._shares(model))

        model = self._fit(self._soft_labels(logits))
        if self.recipe.votes:
            model.weights[self.knowledge.associations.columns] += _FINAL_VOTE * votes.weights()
        offsets = offsets_for_shares(_logits(model, self._seen), self._shares(model))
        return LinearModel(model.weights, model.intercept + offsets)

    def _soft_labels(self, logits: Array) -> Array:
        soft_labels, rows = softmax(logits), self.knowledge.labelled_rows
        soft_labels[np.diff(self.features.indptr) == 0] = 0  # they would only echo the shares
        if len(rows):
            weight = np.clip(_LABELLED_PART * len(logits) / len(rows), 1, _HEAVIEST_LABEL)
            soft_labels[rows] = 0
            soft_labels[rows, self.knowledge.labels] = weight
        return soft_labels

    def _fit(self, soft_labels: Array) -> LinearModel:
        n_classes = soft_labels.shape[1]
        totals = multiply(self._by_term, soft_labels)
        sizes = soft_labels.sum(axis=0, dtype=np.float64).astype(np.float32) + 1e-6
        pseudo_count = _OCCURRENCES_PER_CLASS * n_classes * float(self._seen.data.mean())
        model = LinearModel(word_weights(totals, pseudo_count), np.zeros(n_classes, np.float32))
        if self.recipe.discriminant and self.discriminant.directions >= n_classes:
            # The more classes there are, the less a few latent directions can tell them apart.
            model = self._blend(model, self.discriminant.fit(totals, sizes), 1 / (n_classes + 1))
        prior = class_prior(sizes, self._keyword_votes) if self.recipe.skew else np.log(sizes)
        return LinearModel(_EVIDENCE * model.weights, _EVIDENCE * model.intercept + prior)

    def _blend(self, main: LinearModel, other: LinearModel, part: float) -> LinearModel:
        """`other` is first brought to the scale of `main`."""
        main_spread, other_spread = (_spread(_logits(model, self._seen)) for model in (main, other))
        if other_spread < 1e-6:
            return main
        factor = part * main_spread / other_spread
        return LinearModel(
            (1 - part) * main.weights + factor * other.weights,
            (1 - part) * main.intercept + factor * other.intercept,
        )

    def _shares(self, model: LinearModel) -> Array:
        """The known shares, and an estimate of the catch-all's; NaN for the rest."""
        shares, catch_all = self.knowledge.shares.copy(), self.knowledge.catch_all
        if catch_all is None or not np.isnan(shares[catch_all]) or np.isnan(shares).sum() == 1:
            return shares
        if self.recipe.catch_all_share:
            masked = model.weights.copy()
            masked[self.knowledge.associations.columns] = 0
            logits = multiply(self._seen, masked)
            margins = logits[:, catch_all] - np.delete(logits, catch_all, axis=1).max(axis=1)
            estimate = catch_all_share(margins, self._keyword_votes.sum(axis=1) > 0)
            shares[catch_all] = min(estimate, 1 - np.nansum(shares))
        return shares

    @cached_property
    def _by_term(self) -> Matrix:
        return self.features.T.tocsr()

    @cached_property
    def _keyword_votes(self) -> Array:
        return self.knowledge.associations.votes(self._seen)

    @cached_property
    def _seen(self) -> Matrix:
        return self.features[self.sample]


def _logits(model: LinearModel, features: Matrix) -> Array:
    logits = multiply(features, model.weights)
    logits += model.intercept
    return logits


def _spread(logits: Array) -> float:
    """How much a class's lead over the average class varies among documents."""
    return float((logits - logits.mean(axis=1, keepdims=True)).std(axis=0).mean())
