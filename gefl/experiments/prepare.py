"""Load each distinct dataset once, and do the work that its cells share."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from gefl.annotate.simulated import Skill
from gefl.corpora.download import DownloadFailed
from gefl.corpora.named import source_of
from gefl.experiments.cells.cell import Cell
from gefl.experiments.cells.dataset import Dataset, load_dataset
from gefl.experiments.cells.study import read_skills, recorded_logs, simulated_logs
from gefl.experiments.config.consistency import check_for_several_labels
from gefl.experiments.config.experiment import Experiment
from gefl.experiments.workers import Job, Workers
from gefl.supervision.lda import lda_candidates
from gefl.support.arrays import Array
from gefl.support.errors import CorpusUnavailable
from gefl.support.progress import track


@dataclass
class Group:
    """A dataset with the cells that run on it."""

    dataset: Dataset
    cells: list[Cell]
    skills: dict[str, Skill] = field(default_factory=dict)


class Prepared(NamedTuple):
    groups: list[Group]
    not_run: dict[str, str]
    """The datasets that cannot run, with the reason."""
    failed_downloads: list[str]
    """Those of them whose corpus could not be downloaded."""


def prepare(experiment: Experiment, workers: Workers) -> Prepared:
    by_data = defaultdict(list)
    for cell in experiment.cells:
        by_data[cell.dataset, cell.data.model_dump_json()].append(cell)

    groups, errors = [], {}
    failed_files: dict[str | None, DownloadFailed] = {}  # so that no file is tried twice
    for cells in track(by_data.values(), f"{experiment.name}: datasets"):
        file = source_of(corpus).filename if (corpus := cells[0].data.corpus) else None
        try:
            if file in failed_files:
                raise failed_files[file]
            groups.append(_load(cells, experiment))
        except CorpusUnavailable as error:
            errors[cells[0].dataset] = error
            if isinstance(error, DownloadFailed):
                failed_files[file] = error

    _add_topics(groups, workers, experiment.name)
    _add_simulated_logs(groups, workers, experiment.name)
    failed = [name for name, error in errors.items() if isinstance(error, DownloadFailed)]
    return Prepared(groups, {name: str(error) for name, error in errors.items()}, failed)


def _load(cells: list[Cell], experiment: Experiment) -> Group:
    settings, folder = cells[0].data, experiment.folder
    group = Group(load_dataset(settings, folder), cells)
    if group.dataset.labels.ndim == 2:
        for cell in cells:
            check_for_several_labels(cell)
    if not any(map(_reads_texts, cells)):
        group.dataset = replace(group.dataset, texts=[])
    if any(cell.logs_read for cell in cells):
        if settings.logs:
            logs = recorded_logs(folder / settings.logs, group.dataset)
            group.dataset = replace(group.dataset, logs=logs)
        elif settings.simulated_annotators:
            group.skills = read_skills(folder / settings.simulated_annotators, cells[0].dataset)
        if not (group.dataset.logs or group.skills):
            raise CorpusUnavailable("no labelling log was made on its documents")
    return group


def _uses_lda(cell: Cell) -> bool:
    return "features" in cell.parts and cell.parts["features"].part.name == "lda"


def _reads_texts(cell: Cell) -> bool:
    """Otherwise they are not sent to the workers."""
    parts = [choice.part for choice in cell.parts.values()]
    return cell.needs == "text" or any("texts" in p.uses or not p.is_built_in for p in parts)


def _add_topics(groups: list[Group], workers: Workers, name: str) -> None:
    groups = [group for group in groups if group.skills or any(map(_uses_lda, group.cells))]
    groups.sort(key=lambda group: -group.dataset.counts.nnz)
    jobs = [Job(_topics, replace(g.dataset, texts=[]), (g.cells[0],)) for g in groups]
    for position, columns in track(workers(jobs), f"{name}: topics", len(jobs)):
        groups[position].dataset = replace(groups[position].dataset, lda_columns=columns)


def _topics(dataset: Dataset, cell: Cell) -> Array:
    """LDA sees the text of all the documents, and no label; every trial shares it."""
    return lda_candidates(dataset.counts, cell.data.lda_topics, cell.seed)


def _add_simulated_logs(groups: list[Group], workers: Workers, name: str) -> None:
    owners, jobs = [], []
    for group in (group for group in groups if group.skills):
        dataset, cell = replace(group.dataset, texts=[]), group.cells[0]
        for trial in range(1 + max(cell.trial for cell in group.cells)):
            owners.append(group)
            jobs.append(
                Job(simulated_logs, dataset, (cell.dataset, group.skills, cell.seed, trial))
            )
    draws = dict(track(workers(jobs), f"{name}: annotators", len(jobs)))
    for position, group in enumerate(owners):
        group.dataset = replace(group.dataset, logs=(*group.dataset.logs, draws[position]))
