"""What a trainer is, and the list of them."""

from collections.abc import Callable
from typing import NamedTuple

from gefl.experiments.cells.split import Unlabelled
from gefl.experiments.cells.supervise import Task
from gefl.support.arrays import Array

Predictor = Callable[[Unlabelled], Array]
"""Documents become (documents, classes) probabilities; zeros for one that gets no label."""
Train = Callable[[Task], Predictor]

_OF_WORDS = "features frequency_threshold shown associations lift discard words words_per_class"
_OF_COUNTS = "stop_list numbers min_length min_documents"


class Trainer(NamedTuple):
    train: Train
    needs: str
    """'words' (associations), 'documents' (labelled ones) or 'text' (with a words file)."""
    reads: frozenset[str]
    """Its settings. A method that sets those of another trainer is refused."""


TRAINERS: dict[str, Trainer] = {}


def trainer(name: str, needs: str, reads: str = "") -> Callable[[Train], Train]:
    implied = {"words": f"{_OF_WORDS} {_OF_COUNTS}", "documents": _OF_COUNTS, "text": ""}[needs]

    def register(train: Train) -> Train:
        TRAINERS[name] = Trainer(train, needs, frozenset(f"{reads} {implied}".split()))
        return train

    return register
