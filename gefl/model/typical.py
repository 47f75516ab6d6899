"""Chooses the documents that best stand for a group."""

import numpy as np

from gefl.support.arrays import Array, Matrix

_ALIKE = 0.85
"""From this cosine up, a document would only repeat one that is already chosen."""


def typical_rows(points: Array | Matrix, count: int = 3) -> list[int]:
    """The documents nearest to their group's centre, passing over near copies if there are others.

    Args:
        points: (documents, dimensions) unit vectors, dense or sparse.
        count: How many to choose, at most.
    """
    merit, chosen = points @ points.sum(axis=0) / points.shape[0], []
    for _ in range(min(count, points.shape[0])):
        chosen.append(best := int(merit.argmax()))
        point = points[[best]].sum(axis=0)  # Summing one row makes it dense.
        merit = merit - (points @ point >= _ALIKE)
        merit[best] = -np.inf
    return chosen
