"""The ways to train. A new one is a function and a line in `METHODS`."""

from collections.abc import Callable
from typing import NamedTuple

from gefl.methods.auto.fit import fit_auto
from gefl.methods.auto.recipe import text_settings
from gefl.methods.ge_fl import fit_ge_fl
from gefl.methods.scorer import Scorer
from gefl.supervision.knowledge import Knowledge
from gefl.support.arrays import Matrix
from gefl.support.errors import GeflError, did_you_mean
from gefl.text.vocabulary import TextSettings, Vocabulary


class Method(NamedTuple):
    settings: Callable[[int], TextSettings]
    """For a corpus of so many documents."""
    fit: Callable[[Matrix, Vocabulary, Knowledge], Scorer]


METHODS = {
    "auto": Method(text_settings, fit_auto),
    "ge-fl": Method(lambda n_documents: TextSettings(), fit_ge_fl),
}
DEFAULT_METHOD = "auto"


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise GeflError(f"No method is named '{name}'. {did_you_mean(name, METHODS)}")
    return METHODS[name]
