"""The ways to train. A new one is a function and a line in `METHODS`."""

from collections.abc import Callable
from typing import NamedTuple

from gefl.methods.auto.recipe import FEW_DOCUMENTS, Recipe
from gefl.methods.scorer import Features, Scorer
from gefl.supervision.knowledge import Knowledge
from gefl.support.errors import GeflError, did_you_mean
from gefl.text.vocabulary import TextSettings


class Method(NamedTuple):
    """A way from features and knowledge to weights."""

    settings: Callable[[int], TextSettings]
    """Which terms it counts in a corpus of so many documents."""
    fit: Callable[[Features, Knowledge, Recipe], Scorer]
    is_plain: bool
    """It takes the texts as they are: with their boilerplate and copies, and with no encoder."""


# Each method is imported when it runs, since it brings numba with it.
def _auto(features: Features, knowledge: Knowledge, recipe: Recipe) -> Scorer:
    from gefl.methods.auto.fit import fit_auto

    return fit_auto(features, knowledge, recipe)


def _ge_fl(features: Features, knowledge: Knowledge, recipe: Recipe) -> Scorer:
    from gefl.methods.ge_fl import fit_ge_fl

    return fit_ge_fl(features, knowledge)


def _every_word(n_documents: int) -> TextSettings:
    return TextSettings(False, True, 1, min_documents=1 if n_documents < FEW_DOCUMENTS else 2)


METHODS = {
    "auto": Method(_every_word, _auto, is_plain=False),
    "ge-fl": Method(lambda n_documents: TextSettings(), _ge_fl, is_plain=True),
}
DEFAULT_METHOD = "auto"


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise GeflError(f"No method is named '{name}'. {did_you_mean(name, METHODS)}")
    return METHODS[name]
