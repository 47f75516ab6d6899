"""Section 5.4: a dataset's labelling logs, real or simulated, and the cells that each gives."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, count, takewhile
from pathlib import Path

import numpy as np

from gefl.annotate.protocol import STUDY_LENGTH, Study, is_held_out
from gefl.annotate.simulated import Skill, simulate
from gefl.experiments.cells.cell import Cell, random_numbers, random_seed
from gefl.experiments.cells.dataset import Dataset, Draw
from gefl.experiments.schema import Name, Scalar, plain_data, validated
from gefl.supervision.lda import lda_candidates
from gefl.supervision.log import Header, Kind, Log, read_log
from gefl.supervision.oracle import Oracle
from gefl.support.cache import cached, digest
from gefl.support.errors import GeflError
from gefl.support.progress import note
from gefl.support.yaml_file import read_yaml_node


def seconds_needed(cell: Cell, log: Log) -> float:
    """When the annotator had given all the answers that the cell reads."""
    return sum(map(log.seconds, cell.logged_kinds)) if cell.logged_kinds else _longer_part(log)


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
    """Each annotator's skill on one dataset, from a file that maps annotators to datasets."""
    node = read_yaml_node(path)
    everyone = validated(dict[Name, dict[Name, Skill]], plain_data(node, path), path, node)
    return {name: its[dataset_name] for name, its in everyone.items() if dataset_name in its}


def simulated_logs(dataset: Dataset, cell: Cell, skills: dict[str, Skill], trial: int) -> Draw:
    """One trial's logs. It has its own topics, its own first document and its own errors."""
    data, seed = cell.data, random_seed(cell.seed, "study", trial)

    def logs() -> Draw:
        # The topics, and what the annotators know of words, come from the training documents.
        is_shown = ~is_held_out(len(dataset.labels))
        columns = lda_candidates(dataset.counts[is_shown], data.lda_topics, seed)
        study = replace(Study.of(dataset.counts, dataset.vocabulary, columns), seed=seed)
        shown_counts = (dataset.counts * is_shown[:, np.newaxis]).tocsr()
        oracle = Oracle(shown_counts, dataset.labels, len(dataset.classes))
        return tuple(log_of(annotator, study, oracle) for annotator in skills)

    def log_of(annotator: str, study: Study, oracle: Oracle) -> Log:
        header = Header(
            dataset=cell.dataset,
            documents_digest=dataset.texts_digest,
            classes=dataset.classes,
            annotator=annotator,
        )
        skill, rng = skills[annotator], random_numbers(cell.seed, cell.dataset, annotator, trial)
        return simulate(
            study, header, dataset.vocabulary, oracle, skill, rng, data.annotator_discard
        )

    choices = data.lda_topics, data.annotator_discard
    return cached(digest("logs", dataset.key, cell.dataset, choices, skills, seed), logs)


def cells_for_logs(cell: Cell, dataset: Dataset) -> Iterator[Cell]:
    """The cell for each annotator and, with `sample_every`, for each moment of their time."""
    settings, draws = cell.settings, dataset.logs
    samples_documents = settings.labelled_per_class or settings.labelled not in (0, "all", "log")
    if cell.logs_read and cell.trial >= len(draws) and not samples_documents:
        return  # It would repeat an earlier trial, and pass for more evidence.
    if cell.logs_read != "each log":
        yield cell
        return
    for number, log in enumerate(draws[cell.trial % len(draws)]):
        if not all(map(log.of_kind, cell.logged_kinds)):
            continue  # The annotator stopped before a part that the cell trains on.
        varied: dict[str, Scalar] = {"annotator": log.header.annotator} | cell.varied
        if not (step := settings.sample_every):
            yield replace(cell, varied=varied, log=number)
            continue
        # Moments after the last answer get equal settings, so that they are one fit.
        last_step = math.ceil(seconds_needed(cell, log) / step)
        for n in range(1, math.ceil(_end_of_curve(cell, log, dataset) / step) + 1):
            timed = settings.model_copy(update={"seconds": step * min(n, last_step)})
            yield replace(cell, settings=timed, varied=varied | {"seconds": step * n}, log=number)


def unfinished_notes(name: str, dataset: Dataset) -> Iterator[str]:
    """What to say of each log of the dataset that has fewer answers than its study asks for."""
    for log in chain(*dataset.logs):
        if log.header.simulated or not _unfinished_kinds(log, dataset):
            continue
        lengths = _lengths(log, dataset)
        parts = [f"{len(log.of_kind(kind))} of {n} {kind}s" for kind, n in lengths.items()]
        message = f"{log.header.annotator}'s study of {name} is unfinished: {' and '.join(parts)}."
        for kind in (kind for kind in lengths if not log.of_kind(kind)):
            message += f" It adds nothing to the methods that need labelled {kind}s."
        yield message


def _end_of_curve(cell: Cell, log: Log, dataset: Dataset) -> float:
    """An annotator's finished curves all end together, so each point is a mean of every trial."""
    if _unfinished_kinds(log, dataset).intersection(cell.logged_kinds):
        return seconds_needed(cell, log)
    own = [each for each in chain(*dataset.logs) if each.header.annotator == log.header.annotator]
    return max(max(seconds_needed(cell, each), _longer_part(each)) for each in own)


def _longer_part(log: Log) -> float:
    return max(log.seconds("word"), log.seconds("document"))


def _lengths(log: Log, dataset: Dataset) -> dict[Kind, int]:
    """How many answers of each kind a finished study has."""
    length, n_showable = (
        log.header.length or STUDY_LENGTH,
        np.sum(~is_held_out(len(dataset.labels))),
    )
    return {"word": min(length, len(dataset.vocabulary)), "document": min(length, int(n_showable))}


def _unfinished_kinds(log: Log, dataset: Dataset) -> set[Kind]:
    return {kind for kind, n in _lengths(log, dataset).items() if len(log.of_kind(kind)) < n}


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
