"""Accuracy regression: compare the results in one folder with those in another, cell by cell."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from gefl.experiments.results import Results, load_results, result_folders
from gefl.support.errors import GeflError

_METRICS = ("accuracy", "macro_f1")


class Tolerances(NamedTuple):
    """How far scores may move. Processors round differently, so a fit can end elsewhere."""

    run: float
    """For one run."""
    mean: float
    """For the mean of five or more runs of a method on one dataset."""


@dataclass(frozen=True)
class Comparison:
    """How many rows were compared, and a line for each difference."""

    n_rows: int
    n_reference_rows: int
    problems: list[str]


def compare_folders(folder: Path, reference: Path, tolerances: Tolerances) -> Comparison:
    """Compare each experiment in `folder` with the one of the same name in `reference`."""
    references = {path.resolve(): load_results(path) for path in result_folders(reference)}
    by_name = {results.manifest.name: results for results in references.values()}
    n_rows, n_reference_rows, problems = 0, 0, []
    for path in result_folders(folder):
        if path.resolve() in references:
            raise GeflError(
                f"{path} is on both sides, so the check could not fail. Run the experiment into "
                "another folder with --out, and check that one."
            )
        results = load_results(path)
        name = results.manifest.name
        if name not in by_name:
            problems.append(f"{name}: not in {reference}")
            continue
        problems += [f"{name}: {found}" for found in _compare(results, by_name[name], tolerances)]
        n_rows += len(results.runs)
        n_reference_rows += len(by_name[name].runs)
    return Comparison(n_rows, n_reference_rows, problems)


def _compare(new: Results, old: Results, tolerances: Tolerances) -> list[str]:
    keys = [*dict.fromkeys([*old.manifest.keys, *new.manifest.keys]), "trial"]
    metrics = [m for m in _METRICS if m in old.manifest.metrics or m in new.manifest.metrics]
    tables = [side.runs.reindex(columns=keys, fill_value="") for side in (new, old)]
    tables = [
        t.join(s.runs.reindex(columns=metrics)) for t, s in zip(tables, (new, old), strict=True)
    ]
    rows = tables[0].merge(tables[1], on=keys, how="outer", suffixes=("", "_was"), indicator=True)

    def named(row: pd.Series, columns: list[str] = keys) -> str:
        return ", ".join(f"{key} {row[key]}" for key in columns if row[key] != "")

    problems = [] if len(new.runs) else ["there are no rows"]
    # A run that --set narrowed is meant to cover only part of the reference.
    is_narrowed = bool(set(new.manifest.overrides) - set(old.manifest.overrides))
    is_narrowed &= len(new.runs) == new.manifest.rows
    for _, row in rows[rows["_merge"] != "both"].iterrows():
        if row["_merge"] == "left_only":
            problems.append(f"{named(row)}: has no counterpart in the reference")
        elif not is_narrowed or row["dataset"] in new.manifest.not_run:
            problems.append(f"{named(row)}: is in the reference, but has no counterpart here")

    paired = rows[rows["_merge"] == "both"]
    for metric in metrics:
        pair = [metric, f"{metric}_was"]
        runs = paired.dropna(subset=pair, how="all")
        groups = runs.groupby(["dataset", "method"], as_index=False)
        means = groups.filter(lambda g: len(g) >= 5).groupby(keys[:2], as_index=False)[pair].mean()
        levels = (runs, keys, tolerances.run, ""), (means, keys[:2], tolerances.mean, "mean ")
        for table, columns, tolerance, prefix in levels:
            is_close = (table[pair[0]] - table[pair[1]]).abs() <= tolerance
            problems += [
                f"{named(row, columns)}: {prefix}{metric} went from {row[pair[1]]:.4f} to "
                f"{row[pair[0]]:.4f} (tolerance {tolerance})"
                for _, row in table[~is_close].iterrows()
            ]
    return problems
