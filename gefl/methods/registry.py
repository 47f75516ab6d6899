"""The ways to train. A new one is a function and a line in `METHODS`."""

from collections.abc import Callable, Collection
from pkgutil import resolve_name
from typing import Any, NamedTuple

from gefl.features.sample import FEW_DOCUMENTS
from gefl.methods.auto.recipe import Recipe
from gefl.methods.scorer import Features, Scorer
from gefl.supervision.knowledge import Knowledge
from gefl.support.errors import GeflError, did_you_mean
from gefl.text.vocabulary import TextSettings


class Method(NamedTuple):
    """A way from features and knowledge to weights."""

    settings: Callable[[int], TextSettings]
    """Which terms it counts in a corpus of so many documents."""
    fit: Callable[[Features, Knowledge, Recipe], Scorer]
    correct: Callable[[Scorer, Features, Knowledge, Collection[int], Recipe], Scorer] | None
    """Its step for labelled documents. Without one, `fit` gets the labels too."""
    is_plain: bool
    """It takes the texts as they are: with their boilerplate and copies, and with no encoder."""


def _lazily(name: str) -> Callable[..., Any]:
    """A method is imported when it runs, since it brings numba with it."""
    return lambda *arguments: resolve_name(f"gefl.methods.{name}")(*arguments)


METHODS = {
    "auto": Method(
        lambda size: TextSettings(False, True, 1, min_documents=1 if size < FEW_DOCUMENTS else 2),
        _lazily("auto.fit:fit_auto"),
        _lazily("auto.labels:correct_with_labels"),
        is_plain=False,
    ),
    "ge-fl": Method(
        lambda size: TextSettings(),
        lambda features, knowledge, recipe: _lazily("ge_fl:fit_ge_fl")(features, knowledge),
        None,
        is_plain=True,
    ),
}
DEFAULT_METHOD = "auto"


def method_named(name: str) -> Method:
    """The method of this name, or an error that proposes one."""
    if name not in METHODS:
        raise GeflError(f"No method is named '{name}'. {did_you_mean(name, METHODS)}")
    return METHODS[name]
