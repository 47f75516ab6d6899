"""An experiment's stored results: runs.csv and manifest.json. Everything else derives from them."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel

from gefl.corpora.sources import CAVEATS
from gefl.experiments.presentation import Presentation, Selection, as_list
from gefl.experiments.schema import as_key
from gefl.support.errors import GeflError

FORMAT_VERSION = 3


class Manifest(BaseModel):
    """The content of manifest.json: how the rows were made."""

    version: int = FORMAT_VERSION
    name: str
    config: dict[str, Any]
    """As written, with --set applied to its keys."""
    overrides: list[str] = []
    default_settings: dict[str, Any] = {}
    keys: list[str]
    """With the trial, these columns tell the rows apart."""
    metrics: list[str]
    rows: int | None = None
    simulated: bool = False
    not_run: dict[str, str] = {}
    """Datasets, with the reason."""
    failed_downloads: list[str] = []
    """Those of them whose corpus could not be downloaded."""
    notes: list[str] = []
    """What a reader of the results must know, such as that a log is unfinished."""
    corpus_digests: dict[str, list[str]] = {}
    versions: dict[str, str] = {}
    timings: dict[str, float] = {}
    files: list[str] = []


@dataclass(frozen=True, eq=False)
class Results:
    """An experiment's rows with their manifest."""

    manifest: Manifest
    runs: pd.DataFrame
    """Keys are text; '' where a key does not apply to a row."""

    @cached_property
    def presentation(self) -> Presentation:
        config = self.manifest.config
        return Presentation(
            **{key: config[key] for key in Presentation.model_fields if key in config}
        )

    @cached_property
    def rows(self) -> pd.DataFrame:
        """The runs, each with the published accuracy that it is compared to."""
        return self._with_published(self.runs)

    @cached_property
    def caveats(self) -> dict[str, str]:
        """What must be said wherever a dataset appears, for those that have rows."""
        config, found = self.manifest.config, {}
        for name in self.runs["dataset"].unique():
            layer = config.get("settings", {}) | config.get("datasets", {}).get(name, {})
            if caveat := CAVEATS.get(layer.get("corpus", name)):
                found[name] = caveat
        return found

    def summary(self) -> pd.DataFrame:
        """A row for each setting, and an empty one for each that was not run."""
        keys, metrics = self.manifest.keys, self.manifest.metrics
        groups = self.runs.groupby(keys, sort=False)
        summary = groups[metrics].agg(["mean", "std"])
        summary.columns = summary.columns.map("_".join)
        summary = summary.assign(trials=groups.size()).reset_index()
        missing = pd.DataFrame(
            dict.fromkeys(keys, "") | {"dataset": dataset, "method": method, "trials": 0}
            for dataset in self.manifest.not_run
            for method in self.manifest.config["methods"]
        )
        summary = self._with_published(pd.concat([summary, missing], ignore_index=True))
        notes = {name: f"not run: {why}" for name, why in self.manifest.not_run.items()}
        usual = "simulated" * self.manifest.simulated
        return summary.assign(
            note=[
                notes.get(name) or "; ".join(filter(None, [usual, self.caveats.get(name)]))
                for name in summary["dataset"]
            ]
        )

    def _with_published(self, rows: pd.DataFrame) -> pd.DataFrame:
        published = pd.Series(np.nan, index=rows.index)
        for at, value in self.presentation.paper.entries():
            published[select(rows, dict(at)).index] = value
        return rows.assign(paper=published)


def select(rows: pd.DataFrame, selection: Selection) -> pd.DataFrame:
    """The rows that have the selection's values. 'last' is the highest of each curve."""
    for column, values in selection.items():
        if column not in rows:
            return rows.iloc[:0]
        if values == "last":
            numbers = pd.to_numeric(rows[column], errors="coerce")
            curves = [rows[key] for key in ("dataset", "method", "annotator") if key in rows]
            rows = rows[numbers == numbers.groupby(curves).transform("max")]
        else:
            rows = rows[rows[column].isin([as_key(value) for value in as_list(values)])]
    return rows


def result_folders(folder: Path) -> list[Path]:
    """The experiments' folders: `folder` itself if it holds one, else its subfolders that do."""
    found = [folder] if (folder / "runs.csv").is_file() else sorted(folder.glob("*/"))
    if not (found := [path for path in found if {*_STORED} & {p.name for p in path.iterdir()}]):
        raise GeflError(f"{folder}: no results here. `gefl run CONFIG --out {folder}` makes some.")
    return found


_STORED = ("runs.csv", "manifest.json")


def load_results(folder: Path) -> Results:
    """Read one experiment's folder, written by this or any earlier release."""
    try:
        stored = json.loads((folder / "manifest.json").read_bytes())
        if stored["version"] > FORMAT_VERSION:
            raise GeflError(f"{folder}: results of a newer gefl. Upgrade gefl.")
        manifest = Manifest(**stored)
        runs = pd.read_csv(folder / "runs.csv", dtype=str, keep_default_na=False)
        runs = runs[[*manifest.keys, "trial", *manifest.metrics]]
        runs[manifest.metrics] = runs[manifest.metrics].replace("", "nan").astype(float)
        results = Results(manifest, runs)
        results.rows  # noqa: B018 - so that a damaged config is reported here
    except GeflError:
        raise
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise GeflError(
            f"{folder}: runs.csv or manifest.json is missing or damaged. Run the experiment again."
        ) from error
    return results
