"""A config becomes cells. Layers apply in order: settings, dataset, method, --set."""

import math
from itertools import product
from typing import Any

from gefl.corpora.named import corpus_names
from gefl.experiments.cells.cell import Cell
from gefl.experiments.cells.measures import MEASURES
from gefl.experiments.cells.settings import Settings
from gefl.experiments.cells.trainers import TRAINERS
from gefl.experiments.config.model import Config, Layer
from gefl.support.errors import GeflError, did_you_mean

MAX_CELLS = 200_000


def grid(config: Config, forced: Layer) -> list[Cell]:
    cells: list[Cell] = []
    for dataset, method in product(config.datasets, config.methods):
        layers = config.settings, config.datasets[dataset], config.methods[method]
        fixed, swept = _merge(*layers)
        trials = range(min(config.trials, *(layer.trials or config.trials for layer in layers)))
        # A swept setting that --set fixes keeps its column, so its rows still match a full run's.
        pinned = {key: [value] for key, value in _given(forced).items() if key in swept}
        fixed |= _given(forced)
        swept |= pinned | _given(forced.sweep)
        _name_defaults(fixed, {*fixed, *swept}, dataset, method)
        _refuse_unread(config.methods[method], swept.get("trainer", [fixed.get("trainer")]), method)
        refuse_oversized(len(cells) + trials.stop * math.prod(map(len, swept.values())))
        for values in product(*swept.values()):
            varied = dict(zip(swept, values, strict=True))
            settings = Settings(**fixed | varied)
            cells += [Cell(dataset, method, settings, varied, config.seed, t) for t in trials]
    return cells


def refuse_oversized(n_cells: int) -> None:
    if n_cells > MAX_CELLS:
        raise GeflError(
            f"the grid has over {MAX_CELLS:,} cells, the limit for one experiment. "
            "Sweep fewer values or run fewer trials."
        )


def _merge(*layers: Layer) -> tuple[dict[str, Any], dict[str, list[Any]]]:
    fixed: dict[str, Any] = {}
    swept: dict[str, list[Any]] = {}
    for layer in layers:
        fixed |= _given(layer)
        swept = {key: values for key, values in swept.items() if key not in _given(layer)}
        swept |= _given(layer.sweep)
    return fixed, swept


def _given(layer: Any) -> dict[str, Any]:
    settings = layer.model_fields_set - {"sweep", "trials"}
    given = {key: value for key, value in layer if key in settings}
    for key, values in given.items():
        if isinstance(values, list) and len(set(map(repr, values))) < len(values):
            raise GeflError(f"the sweep of {key} has a value twice. Remove one.")
    return given


def _refuse_unread(layer: Layer, trainers: list[str | None], method: str) -> None:
    """Shared settings may be for other methods, but a method's own must have an effect."""
    optional = {key for trainer in TRAINERS.values() for key in trainer.reads}
    read = {key for name in trainers if name for key in TRAINERS[name].reads}
    if unread := sorted(optional.intersection(_given(layer) | _given(layer.sweep)) - read):
        raise GeflError(f"methods.{method}: its trainer does not read {unread[0]}. Remove it.")


def _name_defaults(fixed: dict[str, Any], given: set[str], dataset: str, method: str) -> None:
    """A dataset's name stands for its corpus, and a method's for its trainer, unless one is set."""
    if not given & {"corpus", "documents"}:
        if dataset not in corpus_names():
            raise GeflError(
                f"datasets.{dataset}: not a named corpus, and it sets neither corpus nor "
                f"documents. {did_you_mean(dataset, corpus_names())}"
            )
        fixed["corpus"] = dataset
    if "trainer" not in given and MEASURES[fixed.get("measure", "accuracy")].reads == "a model":
        if method not in TRAINERS:
            raise GeflError(
                f"methods.{method}: not a trainer's name, and it sets no trainer. "
                f"{did_you_mean(method, TRAINERS)}"
            )
        fixed["trainer"] = method
