"""The documents that a model would learn most from: doubtful, typical, and unlike each other.

Doubt alone would pick oddities, whose labels teach little. So each choice is the document that adds
most to the doubt-weighted coverage of the others (greedy facility location), and is in doubt.
"""

import numpy as np

from gefl.support.arrays import Array, unit_length

_MOST_CANDIDATES = 1_500


def doubt_of(probabilities: Array, multi_label: bool) -> Array:
    """(documents,) 1 less the margin between the two likeliest answers."""
    if multi_label:
        return 1 - np.abs(2 * probabilities - 1).min(axis=1)
    second, best = np.partition(probabilities, -2, axis=1)[:, -2:].T
    return 1 - (best - second)


def next_documents(points: Array, doubt: Array, answered: Array, count: int) -> Array:
    """Choose up to `count` documents, best first. A longer choice starts with a shorter one.

    Args:
        points: (documents, dimensions) Similar documents have a high cosine.
        doubt: (documents,) From 0 to 1. A document with no doubt is never chosen.
        answered: The documents that have labels already.
        count: How many to choose.
    """
    ranked = np.argsort(-doubt, kind="stable")
    ranked = ranked[(doubt[ranked] > 0) & ~np.isin(ranked, answered)]
    candidates, rest = np.split(ranked, [_MOST_CANDIDATES])
    own, weights = unit_length(points[candidates]), doubt[candidates].astype(np.float32)
    cosines = own @ own.T
    covered = (own @ unit_length(points[answered]).T).max(axis=1, initial=0)
    gains = weights @ np.maximum(cosines - covered[:, np.newaxis], 0)
    chosen: list[int] = []
    for _ in range(min(count, len(candidates))):
        worth = gains * np.sqrt(weights)
        worth[chosen] = -np.inf
        chosen.append(best := int(worth.argmax()))
        # Only the documents that the choice covers better have any less to gain from the next.
        rows = np.flatnonzero(cosines[best] > covered)
        before, after = covered[rows, np.newaxis], cosines[best, rows, np.newaxis]
        gains -= weights[rows] @ (cosines[rows].clip(before, after) - before)
        covered[rows] = cosines[best, rows]
    return np.append(candidates[chosen], rest[: count - len(chosen)])
