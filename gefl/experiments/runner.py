"""Run an experiment's cells, those that the cache does not already hold, and gather the rows."""

import platform
import time
from collections import defaultdict
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from gefl import __version__
from gefl.experiments.cells.cell import Cell
from gefl.experiments.cells.run import TABLES, Outcome, Row, run_cells
from gefl.experiments.cells.split import split_key
from gefl.experiments.cells.study import cells_for_logs, draw_folder
from gefl.experiments.config.consistency import key_columns, metric_columns
from gefl.experiments.config.experiment import Experiment
from gefl.experiments.config.grid import MAX_CELLS, refuse_oversized
from gefl.experiments.prepare import Group, Prepared, prepare
from gefl.experiments.reporting.report import save_results, writing_to
from gefl.experiments.results import Manifest, Results
from gefl.experiments.schema import as_key
from gefl.experiments.workers import Job, Workers
from gefl.supervision.log import Log
from gefl.support.cache import code_digest, digest, library_versions, recall, remember
from gefl.support.errors import GeflError
from gefl.support.progress import note, track

_CELLS_PER_JOB = 8  # they share a split and one copy of the dataset; a crash loses no more


class _Keyed(NamedTuple):
    key: str
    group: Group
    cell: Cell


def run_experiment(experiment: Experiment, workers: Workers, folder: Path | None) -> Results:
    """The results, which are also saved in `folder`, if there is one."""
    if folder:
        with writing_to(folder):
            pass  # a folder that cannot be written should fail before the work, not after
    started = time.perf_counter()
    prepared = prepare(experiment, workers)
    if not (prepared.groups or prepared.failed_downloads):
        reasons = "; ".join(f"{dataset}: {reason}" for dataset, reason in prepared.not_run.items())
        raise GeflError(f"{experiment.name}: no dataset can be run ({reasons}).")
    ready = time.perf_counter()

    tables: list[str] = [name for name in TABLES if name in experiment.config.keep]
    cells = _keyed_cells(prepared.groups, tables)
    finished: dict[str, Outcome] = {key: found for key, _, _ in cells if (found := recall(key))}
    if n_cached := sum(key in finished for key, _, _ in cells):
        note(f"{experiment.name}: {n_cached:,} of {len(cells):,} cells are already in the cache.")
    distinct = {entry.key: entry for entry in cells if entry.key not in finished}
    jobs, keys_of_jobs = _jobs(list(distinct.values()), tables)
    for position, outcomes in track(workers(jobs), f"{experiment.name}: cells", len(jobs)):
        for key, outcome in zip(keys_of_jobs[position], outcomes, strict=True):
            remember(key, outcome)
            finished[key] = outcome

    rows = [(cell, row) for key, _, cell in cells for row in finished[key].rows]
    _note_doubtful(rows, experiment.name)
    timings = {
        "prepare_seconds": round(ready - started, 2),
        "cell_seconds": round(time.perf_counter() - ready, 2),
        "cells": len(cells),
        "cells_from_cache": n_cached,
    }
    manifest = _manifest(experiment, prepared, len(rows), timings)
    results = Results(manifest, _table(rows, manifest))
    if folder:
        by_cell = [(cell, finished[key]) for key, _, cell in cells]
        files = {f"{name}.csv": _kept_table(name, by_cell, manifest) for name in tables}
        logs = _simulated_logs(prepared.groups) if experiment.config.store_logs else {}
        save_results(results, logs, folder, files)
    return results


def _manifest(
    experiment: Experiment, prepared: Prepared, n_rows: int, timings: dict[str, float]
) -> Manifest:
    digests = defaultdict(set)
    for group in prepared.groups:
        digests[group.cells[0].dataset].add(group.dataset.corpus_digest)
    logs = [log for group in prepared.groups for draw in group.dataset.logs for log in draw]
    return Manifest(
        name=experiment.name,
        config=experiment.config.model_dump(mode="json", exclude_unset=True),
        overrides=list(experiment.overrides),
        default_settings=_default_settings(experiment.cells),
        keys=key_columns(experiment.cells),
        metrics=metric_columns(experiment.cells, "time" in experiment.config.keep),
        rows=n_rows,
        simulated=experiment.config.simulated or any(log.header.simulated for log in logs),
        not_run=prepared.not_run,
        failed_downloads=prepared.failed_downloads,
        corpus_digests={name: sorted(found) for name, found in digests.items()},
        versions={"gefl": __version__, "code": code_digest(), "python": platform.python_version()}
        | library_versions()
        | {plugin.path.name: digest(plugin.source) for plugin in experiment.plugins},
        timings=timings,
    )


def _default_settings(cells: list[Cell]) -> dict[str, Any]:
    owners = {"data": type(cells[0].data), "run": type(cells[0].settings)} | {
        f"{role} {choice.part.name}": choice.part.settings
        for cell in cells
        for role, choice in cell.parts.items()
        if choice.values
    }
    return {name: kind.model_construct().model_dump(mode="json") for name, kind in owners.items()}


def _simulated_logs(groups: list[Group]) -> dict[str, Log]:
    return {
        (draw_folder(trial) / f"{log.header.dataset}.{log.header.annotator}.jsonl").as_posix(): log
        for group in groups
        if group.skills
        for trial, draw in enumerate(group.dataset.logs)
        for log in draw
    }


def _keyed_cells(groups: list[Group], tables: list[str]) -> list[_Keyed]:
    """A key covers all that a cell's outcome depends on; the cache itself covers gefl's code."""
    keyed = []
    part_keys: dict[str, str] = {}  # one may be slow to make
    for group in groups:
        logs = group.dataset.logs
        data = digest(group.dataset.key, group.cells[0].data, logs, tables)
        cells = (each for cell in group.cells for each in cells_for_logs(cell, logs))
        for cell in islice(cells, MAX_CELLS + 1):
            named = {repr((role, c.part.name, c.values)): c for role, c in cell.parts.items()}
            part_keys |= {name: c.cache_key() for name, c in named.items() if name not in part_keys}
            parts = [part_keys[name] for name in named]
            key = digest("cell", data, cell.settings, parts, cell.seed, cell.trial, cell.log)
            keyed.append(_Keyed(key, group, cell))
        refuse_oversized(len(keyed))
    return keyed


def _jobs(cells: list[_Keyed], tables: list[str]) -> tuple[list[Job], list[list[str]]]:
    """The largest datasets come first, so that no worker is left with a long job at the end."""
    sharing = defaultdict(list)
    by_size = sorted(cells, key=lambda c: -c[1].dataset.counts.nnz * len(c[1].dataset.classes))
    for entry in by_size:
        sharing[id(entry.group), split_key(entry.cell)].append(entry)
    jobs, keys_of_jobs = [], []
    for entries in sharing.values():
        for start in range(0, len(entries), _CELLS_PER_JOB):
            keys, groups, batch = zip(*entries[start : start + _CELLS_PER_JOB], strict=True)
            jobs.append(Job(run_cells, groups[0].dataset, (batch, tables)))
            keys_of_jobs.append(list(keys))
    return jobs, keys_of_jobs


def _note_doubtful(rows: list[tuple[Cell, Row]], name: str) -> None:
    if unsettled := sum(not row.get("converged", True) for _, row in rows):
        note(f"{name}: {unsettled} runs did not converge. Raise max_iterations, or EM's epochs.")
    wordless = [cell for cell, row in rows if row.get("words_kept") == 0 and cell.log is None]
    if guessing := sum(cell.needs == "words" for cell in wordless):
        note(f"{name}: {guessing} runs had no labelled word. See frequency_threshold and lift.")


def _keys(cell: Cell, row: Row, manifest: Manifest) -> dict[str, str]:
    values = {"dataset": cell.dataset, "method": cell.method, "trial": cell.trial}
    values |= cell.varied | row
    return {key: as_key(values[key]) if key in values else "" for key in [*manifest.keys, "trial"]}


def _table(rows: list[tuple[Cell, Row]], manifest: Manifest) -> pd.DataFrame:
    records = [
        _keys(cell, row, manifest)
        | {metric: round(float(row.get(metric, "nan")), 6) for metric in manifest.metrics}
        for cell, row in rows
    ]
    table = pd.DataFrame(records, columns=[*manifest.keys, "trial", *manifest.metrics])
    return table.astype(dict.fromkeys(manifest.metrics, float))


def _kept_table(name: str, outcomes: list[tuple[Cell, Outcome]], manifest: Manifest) -> str:
    frames = [
        pd.DataFrame(_keys(cell, {}, manifest) | outcome.tables[name])
        for cell, outcome in outcomes
        if outcome.tables
    ]
    table = pd.concat(frames) if frames else pd.DataFrame(columns=manifest.keys)
    return table.to_csv(index=False, float_format="%.6g", lineterminator="\n")
