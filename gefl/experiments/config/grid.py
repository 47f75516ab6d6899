"""A config becomes cells. Layers apply in order: settings, dataset, method, --set."""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import product
from typing import Any, TypeVar

from gefl.corpora.named import corpus_names
from gefl.experiments.cells.cell import Cell
from gefl.experiments.cells.settings import DataSettings, RunSettings
from gefl.experiments.config.model import Config, Layer
from gefl.experiments.parts import Catalogue, Choice, Part, Role, Settings
from gefl.experiments.schema import validated
from gefl.support.errors import GeflError, did_you_mean

MAX_CELLS = 200_000
DEFAULT_PARTS = {"features": "oracle", "reference": "voted", "measure": "accuracy"}

_SETTINGS_BEHIND = {
    "words": "features shown associations lift discard words words_per_class",
    "counts": "stop_list numbers min_length min_documents literal",
    "targets": "reference",
    "labelled": "labelled labelled_per_class",
    "shares": "class_shares",
}
"""What a trainer may need or use, with the settings that have no effect if it does not."""

Kind = TypeVar("Kind", bound=Settings)


def grid(config: Config, forced: Layer, parts: Catalogue) -> list[Cell]:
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
        firsts = []
        for values in product(*swept.values()):
            varied = dict(zip(swept, values, strict=True))
            firsts.append(_cell(dataset, method, DEFAULT_PARTS | fixed | varied, parts))
            cells += [replace(firsts[-1], varied=varied, seed=config.seed, trial=t) for t in trials]
        _refuse_unread(config.methods[method], firsts, parts)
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
    for own_values, own_sweep in map(Layer.given, layers):
        fixed |= own_values
        swept = {key: values for key, values in swept.items() if key not in own_values} | own_sweep
    return fixed, swept


def _cell(dataset: str, method: str, values: dict[str, Any], parts: Catalogue) -> Cell:
    """A dataset's name stands for its corpus, and a method's for its trainer, unless one is set."""

    def picked(kind: type[Kind]) -> Kind:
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
    data, settings = picked(DataSettings), picked(RunSettings)
    values = (
        settings.model_dump(exclude_none=True) | values
    )  # for a part that reads one of these too
    chosen: dict[Role, Choice] = {}
    if choose("measure").reads == "a model":
        if "trainer" not in values:
            problem = f"methods.{method}: not a trainer's name, and it sets no trainer"
            values["trainer"] = _named(method, parts["trainer"], problem)
        if (trainer := choose("trainer")).needs == "words":
            if settings.associations == "oracle":
                choose("features")
            if "targets" in trainer.uses:
                choose("reference")
    return Cell(dataset, method, data, settings, chosen)


def _named(name: str, valid: Collection[str], problem: str) -> str:
    if name not in valid:
        raise GeflError(f"{problem}. {did_you_mean(name, valid)}")
    return name


def _refuse_unread(layer: Layer, cells: list[Cell], parts: Catalogue) -> None:
    """Shared settings may be for other methods, but a method's own must have an effect."""

    def of_parts(named: Mapping[str, Part]) -> set[str]:
        return {name for part in named.values() for name in part.settings.model_fields}

    behind = {use: set(names.split()) for use, names in _SETTINGS_BEHIND.items()}
    behind["words"] |= of_parts(parts["features"])
    behind["targets"] |= of_parts(parts["reference"])
    optional = of_parts(parts["trainer"]).union(of_parts(parts["measure"]), *behind.values())
    for cell in cells:
        for choice in cell.parts.values():
            optional -= set(choice.values)
        if cell.needs:
            uses = [cell.needs, *cell.parts["trainer"].part.uses, "counts" * (cell.needs != "text")]
            optional = optional.difference(*(behind.get(use, ()) for use in uses))
    fixed, swept = layer.given()
    if unread := sorted(optional.intersection(fixed | swept)):
        raise GeflError(
            f"methods.{cells[0].method}: its trainer does not read {unread[0]}. Remove it."
        )
