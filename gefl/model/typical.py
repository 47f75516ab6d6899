"""Chooses the documents that best stand for a group."""

import numpy as np
from scipy import sparse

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
        point = points[[best]].toarray()[0] if sparse.issparse(points) else points[best]
        merit = merit - (points @ point >= _ALIKE)
        merit[best] = -np.inf
    return chosen
