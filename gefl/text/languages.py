"""Documents in another language than those that hold the keywords, found with no word lists."""

import numpy as np

from gefl.support.arrays import Array, Matrix
from gefl.text.constraint_weights import constraint_weights

_LEAST_SEEDS = 20
_STEPS = 4
_FAMILIAR_TERM = 0.25
"""A term is familiar if native documents use it at this part of their due rate, or more."""
_NATIVE_DOCUMENT = 0.3
"""A document is native if familiar terms make up this share of it."""
_LEAST_FOREIGN = 10
_LEAST_FOREIGN_SHARE = 0.01
_MOST_OVERLAP = 0.3


def foreign_documents(counts: Matrix, has_keyword: Array) -> Array:
    """(documents,) true for a group that shares hardly a word with the rest, and has no keyword.

    A language spreads from the documents with keywords, by way of its function words, to all
    that are written in it. Another topic still shares those words; another language does not.
    """
    presence = constraint_weights(counts, "presence")
    frequencies, lengths = presence.sum(axis=0), presence.sum(axis=1)
    nothing = np.zeros(len(lengths), bool)
    if not presence.nnz:
        return nothing
    native = has_keyword
    if native.sum() < _LEAST_SEEDS:
        native = native | (presence[:, [frequencies.argmax()]].sum(axis=1) > 0)
    for _ in range(_STEPS):
        is_familiar = native @ presence >= _FAMILIAR_TERM * native.mean() * frequencies
        native = presence @ is_familiar >= _NATIVE_DOCUMENT * lengths
    foreign = ~native
    if foreign.sum() < max(_LEAST_FOREIGN, _LEAST_FOREIGN_SHARE * len(foreign)):
        return nothing
    ours, theirs = (side @ presence / (side @ lengths + 1) for side in (native, foreign))
    return foreign if np.sqrt(ours * theirs).sum() < _MOST_OVERLAP else nothing
