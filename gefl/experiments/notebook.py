"""Run experiments and read their results from Python, as DataFrames."""

import json
from collections.abc import Mapping
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from gefl.corpora.download import remembering_failures
from gefl.experiments.results import load_results, result_folders
from gefl.support.errors import GeflError
from gefl.support.progress import note
from gefl.support.spreadsheet import as_typed

_TEXT = ("dataset", "method", "annotator", "word", "label", "predicted", "label_column")
_TYPES = {"converged": "boolean", "finished": "boolean", "words_kept": "Int64"}


def run(
    config: str | PathLike[str] | Mapping[str, Any],
    *,
    out: str | PathLike[str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    **overrides: Any,
) -> pd.DataFrame:
    """Run an experiment, as `gefl run` does, and return one row for each run.

    Args:
        config: A file, the name of a bundled config, or a dict laid out as a file.
        out: Also save the results, in `out/NAME/`. A dict's name is `config`.
        jobs: Worker processes; one for each core by default.
        scheduler: The address of a Dask cluster to run the cells on.
        **overrides: As `--set`: `trials=3`, `datasets=["webkb"]`, `variance=[0.1, 1, 10]`.
    """
    from gefl.experiments.config.experiment import load_experiment  # `load` needs no trainer
    from gefl.experiments.runner import run_experiment
    from gefl.experiments.workers import open_workers

    changes = [f"{key}={json.dumps(value, default=_plain)}" for key, value in overrides.items()]
    experiment = load_experiment(config if isinstance(config, Mapping) else Path(config), changes)
    if not out and set(experiment.config.keep) - {"time"}:
        raise GeflError("keep: words and predictions are saved as files. Give out, then load them.")
    with open_workers(jobs, scheduler) as workers, remembering_failures():
        folder = Path(out, experiment.name) if out else None
        results = run_experiment(experiment, workers, folder).results
    for dataset, reason in results.manifest.not_run.items():
        note(f"{dataset} was not run: {reason}.")
    return _typed(results.runs)


def load(
    folder: str | PathLike[str], table: Literal["runs", "words", "predictions"] = "runs"
) -> pd.DataFrame:
    """Read stored results.

    Args:
        folder: An experiment's folder. One that holds several adds the column `experiment`.
        table: The runs, or what the config's `keep` asked for.
    """
    folders = result_folders(Path(folder))
    if folders == [Path(folder)]:
        return _typed(_stored(Path(folder), table))
    tables = {path.name: _stored(path, table) for path in folders}
    return _typed(pd.concat(tables, names=["experiment"]).reset_index(0).reset_index(drop=True))


def _stored(folder: Path, table: str) -> pd.DataFrame:
    results = load_results(folder)
    if table == "runs":
        return results.runs
    if f"{table}.csv" not in results.manifest.files:
        raise GeflError(f"{folder}: its {table} were not kept. Run it with keep: [{table}].")
    return pd.read_csv(folder / f"{table}.csv", dtype=str, keep_default_na=False)


def _typed(table: pd.DataFrame) -> pd.DataFrame:
    """Stored keys are text. A column of settings gets their type, if they all have the same."""

    def typed(name: str, column: pd.Series) -> pd.Series:
        if pd.api.types.is_numeric_dtype(column):
            return column.astype(_TYPES.get(name, float))
        spellings = list(column.dropna().unique())
        meant = dict(zip(spellings, as_typed(spellings), strict=True))
        if name not in (*_TEXT, "experiment"):
            with suppress(ValueError):
                values = column.map({x: json.loads(meant[x] or "null") for x in spellings})
                return values.convert_dtypes() if values.hasnans else values
        return column.map(meant)

    return pd.DataFrame({name: typed(name, column) for name, column in table.items()})


def _plain(value: object) -> object:
    """Paths, ranges and numpy's values, for JSON."""
    return str(value) if isinstance(value, PathLike) else np.asarray(value).tolist()
