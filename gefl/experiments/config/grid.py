"""A config becomes cells. Layers apply in order: settings, dataset, method, --set."""

import math
from collections.abc import Collection
from dataclasses import replace
from itertools import product
from typing import Any, TypeVar

from gefl.corpora.named import corpus_names
from gefl.experiments.cells.cell import Cell
from gefl.experiments.cells.settings import DataSettings, RunSettings
from gefl.experiments.config.model import Config, Layer
from gefl.experiments.config.relevance import unread_settings
from gefl.experiments.parts import Catalogue, Choice, Part, Role, Settings
from gefl.experiments.schema import validated
from gefl.support.errors import GeflError, did_you_mean

MAX_CELLS = 200_000
DEFAULT_PARTS = {"features": "oracle", "reference": "voted", "measure": "accuracy"}

SomeSettings = TypeVar("SomeSettings", bound=Settings)


def grid(config: Config, forced: Layer, parts: Catalogue) -> list[Cell]:
    """Make a cell for each dataset, method, swept value and trial.

    A sweep applies only to the cells that read its setting.

    Args:
        config: The checked config.
        forced: The settings that --set forces on every cell.
        parts: The parts that the config may name.
    """
    cells: list[Cell] = []
    forced_values, forced_sweep = forced.given()
    for dataset, method in product(config.datasets, config.methods):
        layers = config.settings, config.datasets[dataset], config.methods[method]
        fixed, swept = _merge(*layers)
        trials = range(min(config.trials, *(layer.trials or config.trials for layer in layers)))
        # A swept setting that --set fixes keeps its column, so its rows still match a full run's.
        swept |= {key: [value] for key, value in forced_values.items() if key in swept}
        fixed |= forced_values
        swept |= forced_sweep
        refuse_oversized(len(cells) + trials.stop * math.prod(map(len, swept.values())))

        distinct: dict[str, Cell] = {}
        never_read = set().union(*config.methods[method].given())
        for values in product(*swept.values()):
            varied = dict(zip(swept, values, strict=True))
            cell = _cell(dataset, method, DEFAULT_PARTS | fixed | varied, parts)
            never_read &= (unread := unread_settings(cell, parts))
            cell = _without(unread, replace(cell, varied=varied, seed=config.seed))
            distinct.setdefault(repr(cell.varied), cell)
        # Shared settings may be meant for other methods, and --set may switch a method's own off.
        if never_read and not (forced_values or forced_sweep):
            raise GeflError(
                f"methods.{method}: this method does not read {min(never_read)}. Remove it."
            )
        cells += [replace(cell, trial=trial) for cell in distinct.values() for trial in trials]
    return cells


def refuse_oversized(n_cells: int) -> None:
    """Raise if an experiment has too many cells."""
    if n_cells > MAX_CELLS:
        raise GeflError(
            f"the grid has over {MAX_CELLS:,} cells, the limit for one experiment. "
            "Sweep fewer values or run fewer trials."
        )


def _merge(*layers: Layer) -> tuple[dict[str, Any], dict[str, list[Any]]]:
    fixed: dict[str, Any] = {}
    swept: dict[str, list[Any]] = {}
    for own_values, own_sweep in map(Layer.given, layers):
        fixed |= own_values
        swept = {key: values for key, values in swept.items() if key not in own_values} | own_sweep
    return fixed, swept


def _cell(dataset: str, method: str, values: dict[str, Any], parts: Catalogue) -> Cell:
    """A dataset's name stands for its corpus, and a method's for its trainer, unless one is set."""

    def picked(kind: type[SomeSettings]) -> SomeSettings:
        own = {name: values[name] for name in kind.model_fields if name in values}
        return validated(kind, own, f"method {method} on {dataset}")

    def choose(role: Role) -> Part:
        part = parts[role][values[role]]
        chosen[role] = Choice(part, picked(part.settings).model_dump(mode="json"))
        return part

    if not (values.get("corpus") or values.get("documents")):
        problem = (
            f"datasets.{dataset}: not a named corpus, and it sets neither corpus nor documents"
        )
        values["corpus"] = _named(dataset, corpus_names(), problem)
    if has_trainer := parts["measure"][values["measure"]].reads == "a model":
        if "trainer" not in values:
            problem = f"methods.{method}: not a trainer's name, and it sets no trainer"
            values["trainer"] = _named(method, parts["trainer"], problem)
        if parts["trainer"][values["trainer"]].needs == "text":
            values.setdefault("associations", "file")
    data, settings = picked(DataSettings), picked(RunSettings)
    values = settings.model_dump(exclude_none=True) | values  # A part may read these too.

    chosen: dict[Role, Choice] = {}
    choose("measure")
    if has_trainer:
        trainer = choose("trainer")
        if values.get("strategy"):
            choose("strategy")
        elif trainer.needs != "documents" and settings.associations == "oracle":
            choose("features")
        if trainer.needs == "words" and "targets" in trainer.uses:
            choose("reference")
    return Cell(dataset, method, data, settings, chosen)


def _without(unread: set[str], cell: Cell) -> Cell:
    """The cell with the settings that it does not read at their defaults, and out of its row."""
    read = {name: value for name, value in cell.settings if name not in unread}
    varied = {name: value for name, value in cell.varied.items() if name not in unread}
    return replace(cell, settings=RunSettings.model_construct(**read), varied=varied)


def _named(name: str, valid: Collection[str], problem: str) -> str:
    if name not in valid:
        raise GeflError(f"{problem}. {did_you_mean(name, valid)}")
    return name
