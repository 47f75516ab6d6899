"""The parts that a config chooses by name: trainers, selectors, estimators, strategies, measures.

A part is a function with a decorator above it. If it has settings, it takes them as a parameter
`settings`, annotated with a subclass of `Settings`. gefl's own are written as plug-ins are.
"""

import threading
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from inspect import signature
from typing import Any, Literal, NamedTuple, TypeVar, get_args, get_type_hints

from gefl.experiments.plugins import Plugin, execute
from gefl.experiments.schema import Strict
from gefl.support.cache import digest
from gefl.support.errors import GeflError, did_you_mean

Function = TypeVar("Function", bound=Callable[..., Any])
Role = Literal["trainer", "features", "reference", "strategy", "measure"]
"""Also the setting that chooses a part of that kind."""
Needs = Literal["words", "documents", "text"]
_OF_POOL = ("texts", "topics")
"""What a part may use of a pool besides its counts. A plug-in is taken to use both."""


class Settings(Strict):
    """The base of a part's settings: a pydantic model whose fields a config may set and sweep."""

    def cache_key(self) -> str:
        """What a cached run depends on. Extend it if a setting names a file that can change."""
        return self.model_dump_json()

    def cache_key_for(self, texts: Sequence[str]) -> str:
        """Anything else that a run on these texts depends on, such as a model chosen for them."""
        return ""


@dataclass(frozen=True)
class Part:
    """A registered function. The decorators below describe the fields that they set."""

    role: Role
    name: str
    function: Callable[..., Any]
    settings: type[Settings] = Settings
    plugins: tuple[Plugin, ...] = ()
    """The files that it was loaded with."""

    needs: Needs | None = None
    uses: Sequence[str] = ()
    asks: Sequence[str] = ()
    takes_several_labels: bool = True

    metrics: Sequence[str] = ()
    keys: Sequence[str] = ()
    reads: str = ""

    @property
    def is_built_in(self) -> bool:
        return self.function.__module__.startswith("gefl.")

    def __reduce_ex__(self, protocol: Any) -> Any:
        """A worker has no file to import a plug-in from, so it gets the text."""
        if self.plugins:
            return _from_plugins, (self.plugins, self.role, self.name)
        return super().__reduce_ex__(protocol)


class Choice(NamedTuple):
    """A part with the values of its settings, as JSON has them."""

    part: Part
    values: dict[str, Any]

    def __call__(self, *arguments: Any) -> Any:
        if self.part.settings is Settings:
            return self.part.function(*arguments)
        return self.part.function(*arguments, settings=self.part.settings(**self.values))

    def cache_key(self, texts: Sequence[str]) -> str:
        """What its results depend on. A notebook's part has no source, so its key is random."""
        part = self.part
        if not (part.is_built_in or part.plugins):
            return uuid.uuid4().hex
        sources = [plugin.source for plugin in part.plugins]
        settings = part.settings(**self.values)
        return digest(part.name, settings.cache_key(), settings.cache_key_for(texts), sources)


Catalogue = dict[Role, dict[str, Part]]


def trainer(
    name: str, needs: Needs, uses: Sequence[str] = ("targets", "labelled", "shares", *_OF_POOL)
) -> Callable[[Function], Function]:
    """Register a function from a `Task` to a `Predictor`.

    Args:
        name: What `trainer:`, or the name of a method, calls it.
        needs: 'words' (labelled words), 'documents' (labelled ones) or 'text' (and a words file).
        uses: What else it reads of its task. The settings behind the rest do not apply to it.
    """
    if needs not in get_args(Needs):
        raise GeflError(f"a trainer cannot need '{needs}'. {did_you_mean(needs, get_args(Needs))}")
    return _registering("trainer", name, needs=needs, uses=uses)


def feature_selector(name: str, uses: Sequence[str] = _OF_POOL) -> Callable[[Function], Function]:
    """Register, for `features:`, a function of a `Pool` and the `Oracle`.

    It returns the columns to show to the oracle, best first.

    Args:
        name: What a config calls it.
        uses: What it reads of the pool besides the counts: 'texts' or 'topics'.
    """
    return _registering("features", name, uses=uses, takes_several_labels=False)


def reference_estimator(
    name: str, uses: Sequence[str] = _OF_POOL
) -> Callable[[Function], Function]:
    """Register, for `reference:`, a function of the `Associations`, a `Pool` and the `Oracle`.

    It returns a (words, classes) array with a distribution in each row.

    Args:
        name: What a config calls it.
        uses: What it reads of the pool besides the counts: 'texts' or 'topics'.
    """
    return _registering("reference", name, uses=uses)


def strategy(
    name: str, asks: Sequence[str] = ("words", "documents"), uses: Sequence[str] = _OF_POOL
) -> Callable[[Function], Function]:
    """Register, for `strategy:`, a generator that takes a `Session` and yields questions.

    A question is a word, or a document's row in the pool. The session holds the answer by the
    time that the generator goes on.

    Args:
        name: What a config calls it.
        asks: What it asks about: 'words', 'documents' or both.
        uses: What it reads of the pool besides the counts: 'texts' or 'topics'.
    """
    if not asks or set(asks) - {"words", "documents"}:
        raise GeflError(
            f"the strategy '{name}' must ask for a list of 'words', 'documents' or both."
        )
    return _registering("strategy", name, asks=asks, uses=uses, takes_several_labels=False)


def measure(
    name: str,
    metrics: Sequence[str],
    keys: Sequence[str] = (),
    reads: str = "a model",
    takes_several_labels: bool = True,
) -> Callable[[Function], Function]:
    """Register, for `measure:`, a function from a `Run` to a list of rows.

    Args:
        name: What a config calls it.
        metrics: The rows' columns of numbers.
        keys: The columns that tell one run's rows apart.
        reads: 'a model', 'each log' or 'all logs'.
        takes_several_labels: False if it can only score documents that have one label each.
    """
    traits = {"metrics": metrics, "keys": keys, "reads": reads}
    return _registering("measure", name, **traits, takes_several_labels=takes_several_labels)


def catalogue(plugins: tuple[Plugin, ...] = ()) -> Catalogue:
    """The parts registered so far, and those of the plug-ins, which no other config will see."""
    with _lock:
        parts = [*_registered, *_load(plugins)]
    found: Catalogue = {role: {} for role in get_args(Role)}
    for part in parts:
        earlier = found[part.role].get(part.name)
        if earlier and (earlier.is_built_in or earlier.plugins):
            raise GeflError(f"{part.role}: there is already a '{part.name}'. Rename yours.")
        found[part.role][part.name] = part
    return found


_registered: list[Part] = []
_lock = threading.Lock()


def _registering(role: Role, name: str, **traits: Any) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        _registered.append(Part(role, name, function, _settings_of(function), **traits))
        return function

    return register


def _settings_of(function: Callable[..., Any]) -> type[Settings]:
    if "settings" not in signature(function).parameters:
        return Settings
    kind = get_type_hints(function).get("settings")
    if not (isinstance(kind, type) and Settings in kind.__mro__[1:]):
        raise GeflError(f"{function.__name__}: annotate `settings` with a subclass of Settings.")
    return kind


@lru_cache(maxsize=1)
def _load(plugins: tuple[Plugin, ...]) -> list[Part]:
    before = len(_registered)
    try:
        for plugin in plugins:
            execute(plugin)
    finally:
        added = _registered[before:]
        # What a plug-in imported from gefl or an installed package will not be imported again.
        modules = {plugin.module for plugin in plugins}
        _registered[before:] = [p for p in added if p.function.__module__ not in modules]
    return [replace(p, plugins=plugins) for p in added if not p.is_built_in]


def _from_plugins(plugins: tuple[Plugin, ...], role: Role, name: str) -> Part:
    return catalogue(plugins)[role][name]
