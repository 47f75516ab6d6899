"""Self-training: the experts learn from the current labels, and together they relabel."""

import numpy as np

from gefl.learn.kernels import softmax
from gefl.methods.auto.catch_all import catch_all_share
from gefl.methods.auto.experts import experts_for
from gefl.methods.auto.shares import class_prior, offsets_for_shares
from gefl.methods.auto.start import Problem, first_guess
from gefl.support.arrays import Array


class SelfTraining:
    """Rounds of learning from guessed labels and guessing again, for one problem.

    Attributes:
        start: (documents, classes) the logits of the first guess.
        shares: (classes,) those that were given or estimated; NaN for a class that was free.
        logits: (documents, classes) after the last round.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem, self.start = problem, first_guess(problem)
        self.experts = experts_for(problem, self.start)
        # A document with no known word, which the encoder has not read, would only echo the prior.
        self._teaches = np.diff(problem.words.indptr)[:, np.newaxis] > 0
        self._teaches[: len(problem.embedded.vectors) if problem.embedded else 0] = True

        catch_all, self.shares = problem.knowledge.catch_all, problem.knowledge.shares.copy()
        is_free = np.isnan(self.shares)
        can_be_held = catch_all is not None and is_free[catch_all] and is_free.sum() > 1
        if can_be_held and problem.recipe.catch_all_share:
            self.shares[catch_all] = catch_all_share(problem, self.start)
        self.logits = self._run()

    def soft_labels(self, logits: Array) -> Array:
        """(documents, classes) what each document teaches."""
        return softmax(logits) * self._teaches

    def first_logits(self) -> Array:
        """(documents, classes) the first guess, held to the shares."""
        logits = self.problem.recipe.sharpening * self.start
        return logits + offsets_for_shares(logits, self.shares, self.problem.sample.copies)

    def _run(self) -> Array:
        problem, recipe, logits = self.problem, self.problem.recipe, self.first_logits()
        is_estimated = np.isnan(problem.knowledge.shares) & ~np.isnan(self.shares)
        # On words alone the listed classes creep into a catch-all, so there it is pushed back up.
        push = recipe.catch_all_push * (1 - problem.encoder_trust)
        push *= min(1, len(logits) / recipe.small_corpus)
        for _ in range(recipe.rounds if recipe.self_training else 1):
            soft_labels = self.soft_labels(logits)
            logits = np.sum([expert(soft_labels).logits for expert in self.experts], axis=0)
            logits += class_prior(problem, soft_labels)
            offsets = offsets_for_shares(logits, self.shares, problem.sample.copies)
            offsets -= offsets[~is_estimated].mean()
            logits += np.where(is_estimated, offsets.clip(0, push), offsets)
        return logits
