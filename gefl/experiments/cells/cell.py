"""One run of one method on one dataset."""

from dataclasses import dataclass, field

import numpy as np

from gefl.experiments.cells.settings import DataSettings, RunSettings
from gefl.experiments.parts import Choice, Role
from gefl.experiments.schema import Scalar
from gefl.support.cache import digest


@dataclass(frozen=True)
class Cell:
    dataset: str
    method: str
    data: DataSettings
    settings: RunSettings
    parts: dict[Role, Choice]
    """Its measure, and those of the other parts that it has a use for."""
    varied: dict[str, Scalar] = field(default_factory=dict)
    """What tells it from the other cells of its dataset and method."""
    seed: int = 0
    trial: int = 0
    log: int | None = None
    """Which of the dataset's labelling logs it reads."""

    @property
    def needs(self) -> str | None:
        """What its trainer learns from, if it has one."""
        return self.parts["trainer"].part.needs if "trainer" in self.parts else None

    @property
    def logs_read(self) -> str | None:
        """'each log', 'all logs' or None."""
        if (reads := self.parts["measure"].part.reads) != "a model":
            return reads
        return "each log" if "log" in (self.settings.associations, self.settings.labelled) else None


def random_numbers(*purpose: object) -> np.random.Generator:
    """Seeded by names, so that adding a method or a dataset moves nobody's splits."""
    return np.random.default_rng(int(digest(*purpose), 16))
