"""Section 5.4: a dataset's labelling logs, real or simulated, and the cells that each gives."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, count, takewhile
from pathlib import Path

import numpy as np

from gefl.annotate.protocol import Study, is_held_out
from gefl.annotate.simulated import Skill, simulate
from gefl.experiments.cells.cell import Cell, random_numbers
from gefl.experiments.cells.dataset import Dataset, Draw
from gefl.experiments.cells.settings import RunSettings
from gefl.experiments.schema import Name, Scalar, plain_data, validated
from gefl.supervision.log import Header, Log, read_log
from gefl.supervision.oracle import Oracle
from gefl.support.cache import cached, digest
from gefl.support.errors import GeflError
from gefl.support.progress import note
from gefl.support.yaml_file import read_yaml_node


def seconds_needed(settings: RunSettings, log: Log) -> float:
    """When the annotator had given all the answers that these settings train on."""
    words, documents = log.seconds("word"), log.seconds("document")
    if (settings.associations == "log") == (settings.labelled == "log"):
        return max(words, documents)
    return words if settings.associations == "log" else documents


def draw_folder(trial: int) -> Path:
    """Where a trial's logs lie in a folder of logs."""
    return Path(f"trial-{trial}" if trial else "")


def recorded_logs(path: Path, dataset: Dataset) -> tuple[Draw, ...]:
    """The logs, in a file or folder, that were made on this dataset's texts."""
    folders = takewhile(Path.exists, (path / draw_folder(trial) for trial in count()))
    return tuple(takewhile(bool, (_recorded_draw(folder, dataset) for folder in folders)))


def _recorded_draw(path: Path, dataset: Dataset) -> Draw:
    files = sorted(path.glob("*.jsonl")) if path.is_dir() else [path]
    by_annotator: dict[str, Log] = {}
    for file in files:
        if (log := read_log(file)).header.documents_digest != dataset.texts_digest:
            continue
        if not log.answers:
            note(f"{file}: no answers yet, so it is ignored.")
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
    dataset: Dataset, name: str, skills: dict[str, Skill], seed: int, trial: int
) -> Draw:
    """One trial's logs."""
    study = Study.of(dataset.counts, dataset.vocabulary, np.asarray(dataset.lda_columns))
    # What the annotators know of words comes from the training documents alone.
    showable = ~is_held_out(len(dataset.labels))[:, np.newaxis]
    oracle = Oracle((dataset.counts * showable).tocsr(), dataset.labels, len(dataset.classes))

    def log_of(annotator: str) -> Log:
        header = Header(
            dataset=name,
            documents_digest=dataset.texts_digest,
            classes=dataset.classes,
            annotator=annotator,
        )
        rng = random_numbers(seed, name, annotator, trial)
        return simulate(study, header, dataset.vocabulary, oracle, skills[annotator], rng)

    key = digest("logs", dataset.key, study.words, name, skills, seed, trial)
    return cached(key, lambda: tuple(map(log_of, skills)))


def cells_for_logs(cell: Cell, draws: tuple[Draw, ...]) -> Iterator[Cell]:
    """The cell for each annotator and, with `sample_every`, for each moment of their time."""
    settings = cell.settings
    samples_documents = settings.labelled_per_class or settings.labelled not in (0, "all", "log")
    if cell.logs_read and cell.trial >= len(draws) and not samples_documents:
        return  # it would repeat an earlier trial, and pass for more evidence
    if cell.logs_read != "each log":
        yield cell
        return
    for number, log in enumerate(draws[cell.trial % len(draws)]):
        varied: dict[str, Scalar] = {"annotator": log.header.annotator} | cell.varied
        if not (step := settings.sample_every):
            yield replace(cell, varied=varied, log=number)
            continue
        # An annotator's curves all end together, so that each point is a mean of every trial.
        own = [each for each in chain(*draws) if each.header.annotator == log.header.annotator]
        end = max(each.seconds(kind) for each in own for kind in ("word", "document"))
        # Moments after the last answer get equal settings, so that they are one fit.
        last_step = math.ceil(seconds_needed(settings, log) / step)
        for n in range(1, math.ceil(end / step) + 1):
            timed = settings.model_copy(update={"seconds": step * min(n, last_step)})
            yield replace(cell, settings=timed, varied=varied | {"seconds": step * n}, log=number)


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
