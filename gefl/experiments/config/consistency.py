"""Checks of settings that are valid alone but make no sense together."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from gefl.experiments.cells.cell import Cell
from gefl.experiments.cells.settings import PATH_SETTINGS
from gefl.experiments.cells.stress import ADDING
from gefl.experiments.presentation import Presentation
from gefl.experiments.schema import as_key
from gefl.support.errors import GeflError, did_you_mean


def check_cell(cell: Cell, folder: Path) -> None:
    data, s, needs = cell.data, cell.settings, cell.needs
    for key in PATH_SETTINGS:
        if (path := getattr(data, key)) and not (folder / path).exists():
            raise GeflError(
                f"{key} of {cell.dataset}: {folder / path} is not there. Check the path."
            )
    problems = {
        "it reads words from a file. Set words_file": (
            (s.associations == "file" or needs == "text" or data.stress) and not data.words_file
        ),
        "it reads labelling logs. Set logs or simulated_annotators": (
            cell.logs_read and not (data.logs or data.simulated_annotators)
        ),
        "labelling logs cover the study's own split. Set split: study": (
            cell.logs_read and s.split != "study"
        ),
        "its trainer learns from labelled documents. Set labelled or labelled_per_class": (
            needs == "documents" and not (s.labelled or s.labelled_per_class)
        ),
        "it sets both corpus and documents. Remove one": data.corpus and data.documents,
        "it sets both words and words_per_class. Remove one": s.words and s.words_per_class,
        "it sets both labelled and labelled_per_class. Remove one": (
            s.labelled and s.labelled_per_class
        ),
        "the documents that this stress adds have no label to ask for. Use keywords alone": (
            data.stress in ADDING
            and (s.labelled or s.labelled_per_class or "features" in cell.parts)
        ),
    }
    _refuse(cell, problems)


def check_for_several_labels(cell: Cell) -> None:
    """For a dataset whose documents turn out to have labels joined by |."""
    problems = {
        "documents have several labels. Set measure: multi-label": (
            cell.parts["measure"].part.name in ("accuracy", "messy") or cell.logs_read
        ),
        "the oracle needs one label for each document. Set associations: file": (
            "features" in cell.parts
        ),
        "documents have several labels. Set labelled in place of labelled_per_class": (
            cell.settings.labelled_per_class
        ),
    }
    _refuse(cell, problems)


def _refuse(cell: Cell, problems: Mapping[str, object]) -> None:
    for problem, applies in problems.items():
        if applies:
            raise GeflError(f"method {cell.method} on {cell.dataset}: {problem}.")


def key_columns(cells: Sequence[Cell]) -> list[str]:
    """The columns that tell rows apart, the trial aside."""
    keys = ["dataset", "method"]
    for cell in cells:
        if cell.logs_read == "each log":
            keys += ["annotator", *(["seconds"] if cell.settings.sample_every else [])]
        keys += [*cell.varied, *cell.parts["measure"].part.keys]
    return list(dict.fromkeys(keys))


def metric_columns(cells: Sequence[Cell], with_time: bool) -> list[str]:
    metrics = [metric for cell in cells for metric in cell.parts["measure"].part.metrics]
    over_time = any(cell.settings.sample_every and cell.logs_read for cell in cells)
    return list(dict.fromkeys(metrics + ["finished"] * over_time + ["fit_seconds"] * with_time))


def misnamed(presentation: Presentation, cells: Sequence[Cell], with_time: bool) -> str | None:
    """The first place that names a column, a metric or a value that the rows will not have."""
    swept: dict[str, set[str]] = {}
    for cell in cells:
        for column, value in cell.varied.items():
            swept.setdefault(column, {"last"}).add(as_key(value))
    valid = {
        "column": key_columns(cells),
        "metric": metric_columns(cells, with_time),
        "dataset": [cell.dataset for cell in cells],
        "method": [cell.method for cell in cells],
    } | {column: list(values) for column, values in swept.items()}
    for place, kind, name in presentation.names_used():
        if name not in valid.get(kind, [name]):
            return f"{place}: there is no {kind} '{name}'. {did_you_mean(name, set(valid[kind]))}"
    return None
