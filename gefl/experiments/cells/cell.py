"""One run of one method on one dataset."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from gefl.experiments.cells.settings import DataSettings, RunSettings
from gefl.experiments.parts import Choice, Role
from gefl.experiments.schema import Scalar
from gefl.supervision.log import Kind
from gefl.support.cache import digest


@dataclass(frozen=True)
class Cell:
    """All that decides a run, apart from the dataset's content."""

    dataset: str
    method: str
    data: DataSettings
    settings: RunSettings
    parts: dict[Role, Choice]
    """Its measure, and whichever other parts it needs."""
    varied: dict[str, Scalar] = field(default_factory=dict)
    """The values that set it apart from the other cells of its dataset and method."""
    seed: int = 0
    trial: int = 0
    log: int | None = None
    """Which of the dataset's labelling logs it reads."""

    @property
    def needs(self) -> str | None:
        """What its trainer learns from, if it has one."""
        return self.parts["trainer"].part.needs if "trainer" in self.parts else None

    @property
    def uses(self) -> set[str]:
        """All that its parts read of a task and its pool."""
        return {use for choice in self.parts.values() for use in choice.part.uses}

    @property
    def asks(self) -> Sequence[str]:
        """What its strategy asks about, if it has one."""
        return self.parts["strategy"].part.asks if "strategy" in self.parts else ()

    @property
    def logged_kinds(self) -> list[Kind]:
        """The kinds of answer that its trainer takes from a labelling log."""
        sources: dict[Kind, object] = {
            "word": self.settings.associations,
            "document": self.settings.labelled,
        }
        return [kind for kind, source in sources.items() if source == "log"]

    @property
    def logs_read(self) -> str | None:
        """'each log', 'all logs' or None."""
        if (reads := self.parts["measure"].part.reads) != "a model":
            return reads
        return "each log" if self.logged_kinds else None


def random_numbers(*purpose: object) -> np.random.Generator:
    """A generator seeded by names, so that adding a method or a dataset changes no other draw."""
    return np.random.default_rng(int(digest(*purpose), 16))


def random_seed(*purpose: object) -> int:
    """A seed for a library that takes no generator."""
    return int(random_numbers(*purpose).integers(2**31))
