"""Run an experiment's cells, those that the cache does not already hold, and gather the rows."""

import platform
import time
from collections import defaultdict
from itertools import islice

import pandas as pd

from gefl import __version__
from gefl.experiments.cells.cell import Cell
from gefl.experiments.cells.measures import Row, run_cells
from gefl.experiments.cells.settings import Settings
from gefl.experiments.cells.split import split_key
from gefl.experiments.cells.study import cells_for_logs, draw_folder
from gefl.experiments.cells.trainers import TRAINERS
from gefl.experiments.config.consistency import key_columns, metric_columns
from gefl.experiments.config.experiment import Experiment
from gefl.experiments.config.grid import MAX_CELLS, refuse_oversized
from gefl.experiments.prepare import Group, prepare
from gefl.experiments.results import Manifest, Results
from gefl.experiments.schema import as_key
from gefl.experiments.workers import Job, Workers
from gefl.supervision.log import Log
from gefl.support.cache import code_digest, digest, library_versions, recall, remember
from gefl.support.errors import GeflError
from gefl.support.progress import note, track

_CELLS_PER_JOB = 8  # they share a split and one copy of the dataset; a crash loses no more


def run_experiment(experiment: Experiment, workers: Workers) -> tuple[Results, dict[str, Log]]:
    """The results, and the simulated logs to store with them, by file name."""
    started = time.perf_counter()
    groups, not_run, failed_downloads = prepare(experiment, workers)
    if not (groups or failed_downloads):
        reasons = "; ".join(f"{dataset}: {reason}" for dataset, reason in not_run.items())
        raise GeflError(f"{experiment.name}: no dataset can be run ({reasons}).")
    prepared = time.perf_counter()

    cells = _keyed_cells(groups)
    finished = {key: rows for key, _, _ in cells if (rows := recall(key)) is not None}
    n_cached = sum(key in finished for key, _, _ in cells)
    if n_cached:
        note(f"{experiment.name}: {n_cached:,} of {len(cells):,} cells are already in the cache.")
    distinct = {entry[0]: entry for entry in cells if entry[0] not in finished}
    jobs, keys_of_jobs = _jobs(list(distinct.values()))
    for position, outcomes in track(workers(jobs), f"{experiment.name}: cells", len(jobs)):
        for key, rows in zip(keys_of_jobs[position], outcomes, strict=True):
            remember(key, rows)
            finished[key] = rows

    digests = defaultdict(set)
    for group in groups:
        digests[group.cells[0].dataset].add(group.dataset.corpus_digest)
    logs = [log for group in groups for draw in group.dataset.logs for log in draw]
    is_simulated = any(log.header.simulated for log in logs)
    manifest = Manifest(
        name=experiment.name,
        config=experiment.config.model_dump(mode="json", exclude_unset=True),
        overrides=list(experiment.overrides),
        default_settings=Settings().model_dump(mode="json"),
        keys=key_columns(experiment.cells),
        metrics=metric_columns(experiment.cells),
        rows=sum(len(finished[key]) for key, _, _ in cells),
        simulated=is_simulated or experiment.config.simulated,
        not_run=not_run,
        failed_downloads=failed_downloads,
        corpus_digests={name: sorted(found) for name, found in digests.items()},
        versions={"gefl": __version__, "code": code_digest(), "python": platform.python_version()}
        | library_versions(),
        timings={
            "prepare_seconds": round(prepared - started, 2),
            "cell_seconds": round(time.perf_counter() - prepared, 2),
            "cells": len(cells),
            "cells_from_cache": n_cached,
        },
    )
    all_rows = [(cell, row) for key, _, cell in cells for row in finished[key]]
    _note_doubtful(all_rows, experiment.name)
    results = Results(manifest, _table(all_rows, manifest))
    return results, _simulated_logs(groups) if experiment.config.store_logs else {}


def _simulated_logs(groups: list[Group]) -> dict[str, Log]:
    return {
        (draw_folder(trial) / f"{log.header.dataset}.{log.header.annotator}.jsonl").as_posix(): log
        for group in groups
        if group.skills
        for trial, draw in enumerate(group.dataset.logs)
        for log in draw
    }


def _keyed_cells(groups: list[Group]) -> list[tuple[str, Group, Cell]]:
    """A key covers all that a cell's rows depend on; the cache itself covers the code."""
    keyed = []
    for group in groups:
        logs = group.dataset.logs
        data = digest(group.dataset.key, logs)
        cells = (each for cell in group.cells for each in cells_for_logs(cell, logs))
        for cell in islice(cells, MAX_CELLS + 1):
            key = digest(
                "cell", data, cell.settings.model_dump_json(), cell.seed, cell.trial, cell.log
            )
            keyed.append((key, group, cell))
        refuse_oversized(len(keyed))
    return keyed


def _jobs(cells: list[tuple[str, Group, Cell]]) -> tuple[list[Job], list[list[str]]]:
    """The largest datasets come first, so that no worker is left with a long job at the end."""
    sharing = defaultdict(list)
    by_size = sorted(cells, key=lambda c: -c[1].dataset.counts.nnz * len(c[1].dataset.classes))
    for key, group, cell in by_size:
        sharing[id(group), split_key(cell)].append((key, group, cell))
    jobs, keys_of_jobs = [], []
    for entries in sharing.values():
        for start in range(0, len(entries), _CELLS_PER_JOB):
            keys, groups, batch = zip(*entries[start : start + _CELLS_PER_JOB], strict=True)
            jobs.append(Job(run_cells, groups[0].dataset, (batch,)))
            keys_of_jobs.append(list(keys))
    return jobs, keys_of_jobs


def _note_doubtful(rows: list[tuple[Cell, Row]], name: str) -> None:
    if unsettled := sum(not row.get("converged", True) for _, row in rows):
        note(f"{name}: {unsettled} runs did not converge. Raise max_iterations, or EM's epochs.")
    wordless = [
        cell.settings for cell, row in rows if row.get("words_kept") == 0 and cell.log is None
    ]
    if guessing := sum(TRAINERS[settings.trainer].needs == "words" for settings in wordless):
        note(f"{name}: {guessing} runs had no labelled word. See frequency_threshold and lift.")


def _table(rows: list[tuple[Cell, Row]], manifest: Manifest) -> pd.DataFrame:
    keys = [*manifest.keys, "trial"]
    records = []
    for cell, row in rows:
        values = {"dataset": cell.dataset, "method": cell.method, "trial": cell.trial}
        values |= cell.varied | row
        records.append(
            [as_key(values[key]) if key in values else "" for key in keys]
            + [round(float(row.get(metric, "nan")), 6) for metric in manifest.metrics]
        )
    return pd.DataFrame(records, columns=[*keys, *manifest.metrics]).astype(
        dict.fromkeys(manifest.metrics, float)
    )
