"""What a method returns. Quick to import."""

from dataclasses import dataclass

from gefl.learn.linear import LinearModel
from gefl.text.weighting import Weighting


@dataclass(frozen=True)
class Scorer:
    """What a method fits: counts are weighted, then go through a linear softmax model."""

    weighting: Weighting
    linear: LinearModel
