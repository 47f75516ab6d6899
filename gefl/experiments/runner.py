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
from gefl.experiments.cells.study import cells_for_logs, draw_folder, unfinished_notes
from gefl.experiments.config.consistency import key_columns, metric_columns
from gefl.experiments.config.experiment import Experiment
from gefl.experiments.config.grid import MAX_CELLS, refuse_oversized
from gefl.experiments.prepare import CellGroup, Prepared, prepare
from gefl.experiments.reporting.report import as_csv, save_results, writing_to
from gefl.experiments.results import Manifest, Results, load_results
from gefl.experiments.schema import as_key
from gefl.experiments.workers import Job, Workers
from gefl.supervision.log import Log
from gefl.support.cache import code_digest, digest, library_versions, recall, remember
from gefl.support.errors import GeflError
from gefl.support.progress import note, track

_CELLS_PER_JOB = 12
"""A job's cells share a split, and one copy of the dataset."""


class _KeyedCell(NamedTuple):
    key: str
    group: CellGroup
    cell: Cell


class Finished(NamedTuple):
    """An experiment's results, and whether they were saved."""

    results: Results
    is_saved: bool


def run_experiment(experiment: Experiment, workers: Workers, folder: Path | None) -> Finished:
    """Run an experiment, and save its results in `folder`, if there is one.

    Earlier results there are left as they are if they have rows whose corpus is now missing.
    """
    if folder:
        with writing_to(folder):
            pass  # A folder that cannot be written should fail before the work, not after.
    started = time.perf_counter()
    prepared = prepare(experiment, workers)
    if not (prepared.groups or prepared.failed_downloads):
        reasons = "; ".join(f"{dataset}: {reason}" for dataset, reason in prepared.not_run.items())
        raise GeflError(f"{experiment.name}: no dataset can be run ({reasons}). Nothing was saved.")
    ready = time.perf_counter()

    tables: list[str] = [name for name in TABLES if name in experiment.config.keep]
    cells = _keyed_cells(prepared.groups, tables)
    finished: dict[str, Outcome] = {key: found for key, _, _ in cells if (found := recall(key))}
    if n_cached := sum(key in finished for key, _, _ in cells):
        note(f"{experiment.name}: {n_cached:,} of {len(cells):,} cells are already in the cache.")
    distinct = {entry.key: entry for entry in cells if entry.key not in finished}
    jobs = _jobs(list(distinct.values()), tables)
    for _, outcomes in track(workers(jobs), f"{experiment.name}: cells", len(jobs)):
        finished |= outcomes
        for key in (key for key in outcomes if not recall(key)):
            remember(key, outcomes[key])  # A worker on another machine has a cache of its own.

    rows = [(cell, row) for key, _, cell in cells for row in finished[key].rows]
    _note_doubtful(rows, experiment.name)
    timings = {
        "prepare_seconds": round(ready - started, 2),
        "cell_seconds": round(time.perf_counter() - ready, 2),
        "cells": len(cells),
        "cells_from_cache": n_cached,
    }
    manifest = _manifest(experiment, prepared, len(rows), timings)
    for remark in manifest.notes:
        note(remark)
    results = Results(manifest, _table(rows, manifest))
    if not folder:
        return Finished(results, is_saved=False)
    if _would_lose_rows(folder, prepared):
        missing = ", ".join(prepared.unavailable)
        note(f"{folder}: the earlier results are left as they are, since {missing} could not run.")
        return Finished(results, is_saved=False)
    by_cell = [(cell, finished[key]) for key, _, cell in cells]
    files = {f"{name}.csv": _kept_table(name, by_cell, manifest) for name in tables}
    logs = _simulated_logs(prepared.groups) if experiment.config.store_logs else {}
    save_results(results, logs, folder, files)
    return Finished(results, is_saved=True)


def _would_lose_rows(folder: Path, prepared: Prepared) -> bool:
    """Whether the folder has rows that this run could not make again for lack of a corpus."""
    if not (prepared.unavailable and (folder / "runs.csv").exists()):
        return False
    try:
        earlier = set(load_results(folder).runs["dataset"])
    except GeflError:
        return True
    return bool(earlier.intersection(prepared.unavailable) if prepared.groups else earlier)


def _manifest(
    experiment: Experiment, prepared: Prepared, n_rows: int, timings: dict[str, float]
) -> Manifest:
    digests = defaultdict(set)
    for group in prepared.groups:
        digests[group.cells[0].dataset].add(group.dataset.corpus_digest)
    logs = [log for group in prepared.groups for draw in group.dataset.logs for log in draw]
    notes = (
        remark
        for group in prepared.groups
        for remark in unfinished_notes(group.cells[0].dataset, group.dataset)
    )
    return Manifest(
        name=experiment.name,
        config=experiment.config.model_dump(mode="json", exclude_unset=True),
        overrides=list(experiment.overrides),
        default_settings=_default_settings(experiment.cells),
        keys=key_columns(experiment.cells),
        metrics=metric_columns(experiment.cells, "time" in experiment.config.keep),
        rows=n_rows,
        simulated=experiment.config.simulated
        or any(log.header.simulated for log in logs)
        or any(cell.settings.minutes is not None for cell in experiment.cells),
        notes=list(dict.fromkeys(notes)),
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


def _simulated_logs(groups: list[CellGroup]) -> dict[str, Log]:
    return {
        (draw_folder(trial) / f"{log.header.dataset}.{log.header.annotator}.jsonl").as_posix(): log
        for group in groups
        if group.skills
        for trial, draw in enumerate(group.dataset.logs)
        for log in draw
    }


def _keyed_cells(groups: list[CellGroup], tables: list[str]) -> list[_KeyedCell]:
    """A key covers all that a cell's outcome depends on; the cache itself covers gefl's code."""
    keyed = []
    for group in groups:
        dataset = group.dataset
        data = digest(dataset.key, group.cells[0].data, dataset.logs, tables)
        part_keys: dict[str, str] = {}  # A part's key can be slow to make, so each is made once.
        cells = (each for cell in group.cells for each in cells_for_logs(cell, dataset))
        for cell in islice(cells, MAX_CELLS + 1):
            named = {repr((role, c.part.name, c.values)): c for role, c in cell.parts.items()}
            for name in named.keys() - part_keys.keys():
                part_keys[name] = named[name].cache_key(dataset.texts)
            parts = [part_keys[name] for name in named]
            key = digest("cell", data, cell.settings, parts, cell.seed, cell.trial, cell.log)
            keyed.append(_KeyedCell(key, group, cell))
        refuse_oversized(len(keyed))
    return keyed


def _jobs(cells: list[_KeyedCell], tables: list[str]) -> list[Job]:
    sharing = defaultdict(list)
    for entry in cells:
        # The cells of one strategy stay together, since they continue one interview.
        strategy = entry.cell.parts.get("strategy")
        asking = strategy and (strategy.part.name, repr(strategy.values))
        sharing[id(entry.group), split_key(entry.cell), asking].append(entry)
    ranked = []
    for entries in sharing.values():
        dataset = entries[0].group.dataset
        for start in range(0, len(entries), _CELLS_PER_JOB):
            batch = {key: cell for key, _, cell in entries[start : start + _CELLS_PER_JOB]}
            # Large datasets come first, so that no worker is left with a long job at the end.
            # Splits take turns, so that two workers do not fit the same topics at once.
            rank = -dataset.counts.nnz * len(dataset.classes), start
            ranked.append((rank, Job(run_cells, dataset, (batch, tables))))
    return [job for _, job in sorted(ranked, key=lambda entry: entry[0])]


def _note_doubtful(rows: list[tuple[Cell, Row]], name: str) -> None:
    if unsettled := sum(not row.get("converged", True) for _, row in rows):
        note(f"{name}: {unsettled} runs did not converge. Raise max_iterations, or EM's epochs.")
    wordless = [cell for cell, row in rows if row.get("words_kept") == 0]
    if guessing := sum("features" in cell.parts for cell in wordless):
        note(
            f"{name}: {guessing} runs had no labelled word, since the oracle kept none. "
            "To give them some, raise shown, or lower frequency_threshold or lift."
        )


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
    return as_csv(table)
