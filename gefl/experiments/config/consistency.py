"""Checks of settings that are valid alone but make no sense together."""

from collections.abc import Sequence
from pathlib import Path

from gefl.experiments.cells.cell import Cell
from gefl.experiments.cells.measures import MEASURES
from gefl.experiments.cells.settings import PATH_SETTINGS
from gefl.experiments.cells.study import logs_read
from gefl.experiments.cells.trainers import TRAINERS
from gefl.experiments.config.model import Config
from gefl.experiments.schema import as_key
from gefl.support.errors import GeflError, did_you_mean


def check_cell(cell: Cell, folder: Path) -> None:
    s = cell.settings
    for key in PATH_SETTINGS:
        if (path := getattr(s, key)) and not (folder / path).exists():
            raise GeflError(
                f"{key} of {cell.dataset}: {folder / path} is not there. Check the path."
            )
    needs = TRAINERS[s.trainer].needs if MEASURES[s.measure].reads == "a model" else ""
    problems = {
        "it reads words from a file. Set words_file": (
            (s.associations == "file" or needs == "text" or s.stress) and not s.words_file
        ),
        "it reads labelling logs. Set logs or simulated_annotators": (
            logs_read(s) and not (s.logs or s.simulated_annotators)
        ),
        "labelling logs cover the study's own split. Set split: study": (
            logs_read(s) and s.split != "study"
        ),
        f"'{s.trainer}' learns from labelled documents. Set labelled or labelled_per_class": (
            needs == "documents" and not (s.labelled or s.labelled_per_class)
        ),
        "suggested words go on without end. Set shown": s.features == "suggested" and not s.shown,
        "it sets both corpus and documents. Remove one": s.corpus and s.documents,
        "it sets both words and words_per_class. Remove one": s.words and s.words_per_class,
        "it sets both labelled and labelled_per_class. Remove one": (
            s.labelled and s.labelled_per_class
        ),
        "logistic regression needs sharpened labels. Set temperature_end below 1": (
            s.trainer in ("em", "em-from-words")
            and s.classifier == "logistic"
            and s.temperature_end >= 1
        ),
    }
    for problem, applies in problems.items():
        if applies:
            raise GeflError(f"method {cell.method} on {cell.dataset}: {problem}.")


def key_columns(cells: Sequence[Cell]) -> list[str]:
    """The columns that tell rows apart, the trial aside."""
    keys = ["dataset", "method"]
    for cell in cells:
        if logs_read(cell.settings) == "each log":
            keys += ["annotator", *(["seconds"] if cell.settings.sample_every else [])]
        keys += [*cell.varied, *MEASURES[cell.settings.measure].keys]
    return list(dict.fromkeys(keys))


def metric_columns(cells: Sequence[Cell]) -> list[str]:
    metrics = [metric for cell in cells for metric in MEASURES[cell.settings.measure].metrics]
    over_time = any(cell.settings.sample_every and logs_read(cell.settings) for cell in cells)
    return list(dict.fromkeys(metrics + ["finished"] * over_time))


def check_presentation(config: Config, cells: Sequence[Cell]) -> None:
    swept: dict[str, set[str]] = {}
    for cell in cells:
        for column, value in cell.varied.items():
            swept.setdefault(column, {"last"}).add(as_key(value))
    valid = {
        "column": key_columns(cells),
        "metric": metric_columns(cells),
        "dataset": list(config.datasets),
        "method": list(config.methods),
    } | {column: list(values) for column, values in swept.items()}
    for place, kind, name in config.names_used():
        if name not in valid.get(kind, [name]):
            raise GeflError(
                f"{place}: there is no {kind} '{name}'. {did_you_mean(name, valid[kind])}"
            )
