"""Documents in another language than those that hold the keywords, found with no word lists."""

from collections.abc import Sequence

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
_BEYOND_LATIN = "\u0370"
_FUNCTION_LENGTH, _FUNCTION_WORDS, _FUNCTION_SHARE = 3, 30, 0.15


def foreign_documents(terms: Sequence[str], counts: Matrix, has_keyword: Array) -> Array:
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
    is_apart = np.sqrt(ours * theirs).sum() < _MOST_OVERLAP
    return foreign if is_apart and _are_languages(terms, ours, theirs) else nothing


def _are_languages(terms: Sequence[str], *usages: Array) -> bool:
    """Product titles on two topics share no word either.

    Two languages differ in their script, or else each has short function words of its own.
    """
    is_latin = np.array([term[0] < _BEYOND_LATIN for term in terms])
    is_short = np.array([term.isalpha() and len(term) <= _FUNCTION_LENGTH for term in terms])
    latin = [usage @ is_latin for usage in usages]
    by_function = [np.sort(usage * is_short)[-_FUNCTION_WORDS:].sum() for usage in usages]
    return max(latin) - min(latin) > 0.5 or min(by_function) > _FUNCTION_SHARE
