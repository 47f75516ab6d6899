"""The keys of a config file. Which settings there are depends on the parts that are loaded."""

from collections import defaultdict
from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import BeforeValidator, Field, NonNegativeInt, PositiveInt, create_model

from gefl.experiments.cells.settings import DataSettings, RunSettings
from gefl.experiments.parts import Catalogue, Settings
from gefl.experiments.presentation import Presentation
from gefl.experiments.schema import Name, Strict, one_of
from gefl.support.errors import GeflError

GROUPS = ("datasets", "methods")


class Layer(Strict):
    """Any settings, and under `sweep` a list of values for any others; see `layer_model`."""

    trials: PositiveInt | None = None
    """Fewer than the config's, for cells that cost much."""

    def given(self) -> tuple[dict[str, Any], dict[str, list[Any]]]:
        """The fixed settings and the swept ones, as JSON has them."""
        fixed = self.model_dump(mode="json", exclude_unset=True, exclude={"trials"})
        swept = fixed.pop("sweep", {})
        for key, values in swept.items():
            if len(set(map(repr, values))) < len(values):
                raise GeflError(f"the sweep of {key} has a value twice. Remove one.")
        return fixed, swept


def by_name(entries: Any) -> Any:
    """A list of names is short for a mapping with nothing under each."""
    if isinstance(entries, list) and all(isinstance(name, str) for name in entries):
        entries = dict.fromkeys(entries)
    if isinstance(entries, dict):
        return {name: {} if layer is None else layer for name, layer in entries.items()}
    return entries


AnyLayer = TypeVar("AnyLayer", bound=Layer)


class Config(Presentation, Generic[AnyLayer]):
    """A whole config file. docs/configs.md describes each key."""

    extends: str | None = None
    plugins: list[str] = []
    seed: NonNegativeInt = 0
    trials: PositiveInt = 1
    store_logs: bool = True
    keep: list[Literal["words", "predictions", "time"]] = []
    settings: AnyLayer = Field(default_factory=Layer)  # type: ignore[assignment]
    datasets: Annotated[dict[Name, AnyLayer], BeforeValidator(by_name), Field(min_length=1)]
    methods: Annotated[dict[Name, AnyLayer], BeforeValidator(by_name), Field(min_length=1)]


def layer_model(parts: Catalogue) -> type[Layer]:
    """A layer that takes the settings of these parts, so that a mistake is found at its line."""
    kinds: dict[str, list[Any]] = defaultdict(list)
    for role, named in parts.items():
        choice: Any = Annotated[str, one_of(named)]
        kinds[role].append(choice | None if role == "strategy" else choice)
    owners: list[type[Settings]] = [DataSettings, RunSettings]
    owners += [part.settings for named in parts.values() for part in named.values()]
    for owner in dict.fromkeys(owners):
        for name, field in owner.model_fields.items():
            if name in ("sweep", "trials") or hasattr(Layer, name):
                raise GeflError(f"{owner.__name__}: no setting can be named {name}. Rename it.")
            kind: Any = field.annotation
            kinds[name].append(Annotated[kind, *field.metadata] if field.metadata else kind)
    # A name that plug-ins use for different things is left to each of them to check.
    shared = {*DataSettings.model_fields, *RunSettings.model_fields}
    types = {
        name: found[0] if name in shared or found.count(found[0]) == len(found) else Any
        for name, found in kinds.items()
    }
    fixed: dict[str, Any] = {name: (kind, None) for name, kind in types.items()}
    lists: dict[str, Any] = {
        name: (Annotated[list[kind], Field(min_length=1)], None)  # type: ignore[valid-type]
        for name, kind in types.items()
    }
    sweep = create_model("Sweep", __base__=Strict, **lists)
    return create_model("Layer", __base__=Layer, sweep=(sweep, sweep()), **fixed)
