"""What each class scores before any word is read.

Self-training evens out skewed classes, as a small one takes over a theme of a large one. The prior
leans against that: a little always, and more where the keywords' frequencies show the same skew.
"""

import numpy as np

from gefl.support.arrays import Array

_LEANING = 1.3
"""Much above this, and one class of a weakly marked pair swallows the other."""
_KEYWORD_TRUST = 2.0
_NEARLY_EVEN = 0.15
_EXTRA_DOCUMENTS = 5
"""Added to every class, so that chance decides nothing in a tiny corpus."""


def class_prior(sizes: Array, keyword_votes: Array) -> Array:
    """(classes,) logits, from the classes' current sizes and (documents, classes) votes."""
    prior = _LEANING * _log_skew(sizes)
    hits = keyword_votes.sum(axis=0)
    if (listed := hits > 0).any():
        found, by_keywords = _log_skew(sizes[listed]), _log_skew(hits[listed])
        clear = np.sign(found) * np.clip(np.abs(found) - _NEARLY_EVEN, 0, 1)
        confirmed = np.clip(clear, np.minimum(by_keywords, 0), np.maximum(by_keywords, 0))
        # Rare keywords say more about the choice of words than about the classes.
        coverage = np.mean(keyword_votes.sum(axis=1) > 0)
        prior[listed] += _KEYWORD_TRUST * coverage * confirmed
    return prior


def _log_skew(sizes: Array) -> Array:
    log_sizes = np.log(sizes + _EXTRA_DOCUMENTS)
    return log_sizes - log_sizes.mean()
