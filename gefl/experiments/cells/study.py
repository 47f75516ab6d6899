"""Section 5.4: a dataset's labelling logs, real or simulated, and the cells that each gives."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from gefl.annotate.protocol import Study, is_held_out
from gefl.annotate.simulated import Skill, simulate
from gefl.experiments.cells.cell import Cell, random_numbers
from gefl.experiments.cells.dataset import Dataset
from gefl.experiments.cells.measures import MEASURES
from gefl.experiments.cells.settings import Settings
from gefl.experiments.schema import Name, Scalar, plain_data, validated
from gefl.supervision.log import Header, Log, read_log
from gefl.supervision.oracle import Oracle
from gefl.support.errors import GeflError
from gefl.support.yaml_file import read_yaml_node


def logs_read(settings: Settings) -> str | None:
    """'each log', 'all logs' or None."""
    if (reads := MEASURES[settings.measure].reads) != "a model":
        return reads
    return "each log" if "log" in (settings.associations, settings.labelled) else None


def recorded_logs(path: Path, dataset: Dataset) -> tuple[Log, ...]:
    """The logs, in a file or folder, that were made on this dataset's texts."""
    files = sorted(path.glob("*.jsonl")) if path.is_dir() else [path]
    by_annotator: dict[str, Log] = {}
    for file in files:
        if (log := read_log(file)).header.documents_digest != dataset.texts_digest:
            continue
        if problem := _mismatch(log, dataset):
            raise GeflError(f"{file}: {problem}.")
        if by_annotator.setdefault(log.header.annotator, log) is not log:
            raise GeflError(
                f"{file}: a second log by '{log.header.annotator}' of these documents. "
                "Move one away."
            )
    return tuple(by_annotator.values())


def read_skills(path: Path, dataset_name: str) -> dict[str, Skill]:
    """From a file that maps annotators to datasets to skills."""
    node = read_yaml_node(path)
    everyone = validated(dict[Name, dict[Name, Skill]], plain_data(node, path), path, node)
    return {name: its[dataset_name] for name, its in everyone.items() if dataset_name in its}


def simulated_logs(
    dataset: Dataset, name: str, skills: dict[str, Skill], seed: int
) -> tuple[Log, ...]:
    study = Study.of(dataset.counts, dataset.vocabulary, np.asarray(dataset.lda_columns))
    # What the annotators know of words comes from the training documents alone.
    showable = ~is_held_out(len(dataset.labels))[:, np.newaxis]
    oracle = Oracle((dataset.counts * showable).tocsr(), dataset.labels, len(dataset.classes))
    logs = []
    for annotator, skill in skills.items():
        header = Header(
            dataset=name,
            documents_digest=dataset.texts_digest,
            classes=dataset.classes,
            annotator=annotator,
        )
        rng = random_numbers(seed, name, annotator)
        logs.append(simulate(study, header, dataset.vocabulary, oracle, skill, rng))
    return tuple(logs)


def cells_for_logs(cell: Cell, logs: tuple[Log, ...]) -> Iterator[Cell]:
    """The cell for each annotator and, with `sample_every`, for each moment of their time."""
    if logs_read(cell.settings) != "each log":
        yield cell
        return
    for number, log in enumerate(logs):
        varied: dict[str, Scalar] = {"annotator": log.header.annotator} | cell.varied
        if not (step := cell.settings.sample_every):
            yield replace(cell, varied=varied, log=number)
            continue
        steps = math.ceil(max(log.seconds("word"), log.seconds("document")) / step)
        for seconds in (step * n for n in range(1, steps + 1)):
            settings = cell.settings.model_copy(update={"seconds": seconds})
            yield replace(cell, settings=settings, varied=varied | {"seconds": seconds}, log=number)


def _mismatch(log: Log, dataset: Dataset) -> str | None:
    if set(log.header.classes) != set(dataset.classes):
        return f"its classes are not the dataset's. Name them {', '.join(dataset.classes)}"
    showable = set(np.flatnonzero(~is_held_out(len(dataset.labels))).tolist())
    for answer in log.answers:
        if answer.item not in (dataset.vocabulary.columns if answer.kind == "word" else showable):
            return (
                f"a study of this dataset does not show the {answer.kind} {answer.item!r}. "
                "Use the default text settings, or remove that line"
            )
    return None
