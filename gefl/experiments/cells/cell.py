"""One run of one method on one dataset."""

from dataclasses import dataclass, field

import numpy as np

from gefl.experiments.cells.settings import Settings
from gefl.experiments.schema import Scalar
from gefl.support.cache import digest


@dataclass(frozen=True)
class Cell:
    dataset: str
    method: str
    settings: Settings
    varied: dict[str, Scalar] = field(default_factory=dict)
    """What tells it from the other cells of its dataset and method."""
    seed: int = 0
    trial: int = 0
    log: int | None = None
    """Which of the dataset's labelling logs it reads."""


def random_numbers(*purpose: object) -> np.random.Generator:
    """Seeded by names, so that adding a method or a dataset moves nobody's splits."""
    return np.random.default_rng(int(digest(*purpose), 16))
