"""Checks of settings that are valid alone but make no sense together."""

from collections.abc import Sequence
from pathlib import Path

from gefl.experiments.cells.cell import Cell
from gefl.experiments.cells.settings import PATH_SETTINGS
from gefl.experiments.cells.stress import ADDING
from gefl.experiments.presentation import Presentation
from gefl.experiments.schema import as_key
from gefl.support.errors import GeflError, did_you_mean


def check_cell(cell: Cell, folder: Path) -> None:
    """Raise if the cell cannot run. Its paths are relative to `folder`."""
    data, run, needs, asks = cell.data, cell.settings, cell.needs, cell.asks
    for key in PATH_SETTINGS:
        if (path := getattr(data, key)) and not (folder / path).exists():
            raise GeflError(
                f"{key} of {cell.dataset}: {folder / path} is not there. Check the path."
            )
    has_labels = run.labelled or run.labelled_per_class
    problems = {
        "it reads words from a file. Set words_file": (
            (run.associations == "file" or data.stress) and not data.words_file
        ),
        "it reads labelling logs. Set logs or simulated_annotators": (
            cell.logs_read and not (data.logs or data.simulated_annotators)
        ),
        "labelling logs cover the study's own split. Set split: study": (
            cell.logs_read and run.split != "study"
        ),
        "its trainer learns from labelled documents. Set labelled or labelled_per_class": (
            needs == "documents" and not (has_labels or asks)
        ),
        "it sets both corpus and documents. Remove one": data.corpus and data.documents,
        "it sets both words and words_per_class. Remove one": run.words and run.words_per_class,
        "it sets both labelled and labelled_per_class. Remove one": (
            run.labelled and run.labelled_per_class
        ),
        "the documents that this stress adds have no label to ask for. Use keywords alone": (
            data.stress in ADDING and (has_labels or asks or "features" in cell.parts)
        ),
        "its strategy asks about words, which its trainer cannot use. Change one of the two": (
            "words" in asks and needs == "documents"
        ),
        "its strategy asks about documents, which its trainer cannot use. Change one of the two": (
            "documents" in asks and needs != "documents" and "labelled" not in cell.uses
        ),
        "labelled_from: errors needs a first model, trained on words. Choose another trainer": (
            run.labelled_from == "errors" and needs == "documents"
        ),
        "with a strategy, labelled is the most documents to ask about. Give a number": (
            asks and isinstance(run.labelled, str)
        ),
        "its strategy has no budget. Set minutes, or labelled for a number of documents": (
            asks and run.minutes is None and not run.labelled
        ),
    }
    for problem, applies in problems.items():
        if applies:
            _refuse(cell, problem)


def check_for_several_labels(cell: Cell) -> None:
    """Raise if the cell cannot run on documents that have several labels."""
    remedies = {
        "measure": "Set measure: multi-label",
        "features": "Set associations: file",
    }
    for role, choice in cell.parts.items():
        if not choice.part.takes_several_labels:
            remedy = remedies.get(role, f"Remove the {role}")
            _refuse(cell, f"{role} '{choice.part.name}' needs one label a document. {remedy}")
    if cell.logs_read:
        _refuse(cell, "a labelling log has one label a document. Use a dataset that has too")
    if cell.settings.labelled_per_class or cell.settings.labelled_from != "random":
        _refuse(cell, "documents have several labels. Remove labelled_per_class and labelled_from")


def _refuse(cell: Cell, problem: str) -> None:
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
    """The columns of numbers that the rows have."""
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
