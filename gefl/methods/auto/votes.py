"""What the keywords say by themselves, which keeps self-training from drifting away from them."""

from dataclasses import dataclass

import numpy as np

from gefl.methods.constraints import keyword_targets
from gefl.supervision.knowledge import Knowledge
from gefl.support.arrays import Array, Matrix
from gefl.support.product import multiply
from gefl.text.constraint_weights import constraint_weights
from gefl.text.vocabulary import document_frequencies

_TRUST = 0.4
"""The part of a reference distribution's log odds that a keyword adds to its own learned weight."""
_LEAST_LIFT = 1e-3


@dataclass(frozen=True)
class Votes:
    features: Matrix
    """(documents, keywords)"""
    log_odds: Array
    """(keywords, classes)"""

    @classmethod
    def of(cls, features: Matrix, knowledge: Knowledge) -> "Votes":
        lifts = keyword_targets(knowledge)[0] * len(knowledge.classes)
        log_odds = np.log(np.maximum(lifts, _LEAST_LIFT))
        log_odds -= log_odds.mean(axis=1, keepdims=True)
        log_odds *= _TRUST * knowledge.strengths[:, None]
        return cls(features[:, knowledge.associations.columns], log_odds.astype(np.float32))

    def logits(self) -> Array:
        """(documents, classes) a keyword's vote is the same in a long text as in a short one."""
        return multiply(constraint_weights(self.features, "presence"), self.log_odds)

    def weights(self) -> Array:
        """(keywords, classes) weights on the features that cast the same votes on average."""
        scales = document_frequencies(self.features) / np.maximum(self.features.sum(axis=0), 1e-9)
        return self.log_odds * scales[:, None]
