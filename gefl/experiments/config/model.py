"""The keys of a config file."""

from typing import TYPE_CHECKING, Annotated, Any, get_type_hints

from pydantic import BeforeValidator, Field, NonNegativeInt, PositiveInt, create_model

from gefl.corpora.named import corpus_names
from gefl.experiments.cells.measures import MEASURES
from gefl.experiments.cells.settings import Settings
from gefl.experiments.cells.stress import STRESSES
from gefl.experiments.cells.supervise import FEATURES, REFERENCES
from gefl.experiments.cells.trainers import TRAINERS
from gefl.experiments.presentation import Presentation
from gefl.experiments.schema import Name, Strict, one_of
from gefl.methods.auto.recipe import STAGES
from gefl.methods.registry import METHODS

_CHOICES = {
    "corpus": corpus_names(),
    "features": FEATURES,
    "reference": REFERENCES,
    "trainer": TRAINERS,
    "recipe": METHODS,
    "without": STAGES,
    "stress": STRESSES,
    "measure": MEASURES,
}
_TYPES: dict[str, Any] = {
    name: Annotated[str, one_of(_CHOICES[name])] if name in _CHOICES else kind
    for name, kind in get_type_hints(Settings, include_extras=True).items()
    if name in Settings.model_fields
}


def _optional_fields(name: str, kinds: dict[str, Any]) -> Any:
    fields: dict[str, Any] = {key: (kind, None) for key, kind in kinds.items()}
    return create_model(name, __base__=Strict, **fields)


if TYPE_CHECKING:
    _Values = Strict
    _Sweep = Strict
else:
    _Values = _optional_fields("Values", _TYPES)
    _Sweep = _optional_fields(
        "Sweep", {key: Annotated[list[kind], Field(min_length=1)] for key, kind in _TYPES.items()}
    )


class Layer(_Values):
    """Any settings, and under `sweep` a list of values for any others."""

    sweep: _Sweep = _Sweep()
    trials: PositiveInt | None = None
    """Fewer than the config's, for cells that cost much."""


def _by_name(entries: Any) -> Any:
    """A list of names is short for a mapping with nothing under each."""
    if isinstance(entries, list) and all(isinstance(name, str) for name in entries):
        entries = dict.fromkeys(entries)
    if isinstance(entries, dict):
        return {name: {} if layer is None else layer for name, layer in entries.items()}
    return entries


Layers = Annotated[dict[Name, Layer], BeforeValidator(_by_name), Field(min_length=1)]


class Config(Presentation):
    seed: NonNegativeInt = 0
    trials: PositiveInt = 1
    store_logs: bool = True
    settings: Layer = Layer()
    datasets: Layers
    methods: Layers
