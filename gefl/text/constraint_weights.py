"""x_k of section 3: how much a document counts toward a labelled word's expectation."""

from typing import Literal

import numpy as np

from gefl.support.arrays import Matrix

ConstraintWeighting = Literal["presence", "count"]


def constraint_weights(counts: Matrix, weighting: ConstraintWeighting) -> Matrix:
    """The counts as they are, or as 1 wherever a word is present."""
    return (counts != 0).astype(np.float32) if weighting == "presence" else counts
