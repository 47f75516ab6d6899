"""Load each distinct dataset once, and do the work that its cells share."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from gefl.annotate.simulated import Skill
from gefl.experiments.cells.cell import Cell
from gefl.experiments.cells.dataset import Dataset, load_dataset
from gefl.experiments.cells.study import logs_read, read_skills, recorded_logs, simulated_logs
from gefl.experiments.cells.trainers import TRAINERS
from gefl.experiments.config.experiment import Experiment
from gefl.experiments.workers import Job, Workers
from gefl.supervision.lda import lda_candidates
from gefl.supervision.log import Log
from gefl.support.arrays import Array
from gefl.support.cache import cached, digest
from gefl.support.errors import CorpusUnavailable
from gefl.support.progress import track


@dataclass
class Group:
    """A dataset with the cells that run on it."""

    dataset: Dataset
    cells: list[Cell]
    skills: dict[str, Skill] = field(default_factory=dict)


def prepare(experiment: Experiment, workers: Workers) -> tuple[list[Group], dict[str, str]]:
    """The groups that can run, and the reason for each dataset that cannot."""
    by_data = defaultdict(list)
    for cell in experiment.cells:
        by_data[cell.dataset, cell.settings.data.model_dump_json()].append(cell)

    groups, not_run = [], {}
    for cells in track(by_data.values(), f"{experiment.name}: datasets"):
        try:
            groups.append(_load(cells, experiment))
        except CorpusUnavailable as error:
            not_run[cells[0].dataset] = str(error)

    with_topics = [group for group in groups if group.skills or any(map(_uses_lda, group.cells))]
    jobs = [
        Job(_topics_and_logs, replace(group.dataset, texts=[]), (group.cells[0], group.skills))
        for group in with_topics
    ]
    for position, (columns, logs) in track(workers(jobs), f"{experiment.name}: topics", len(jobs)):
        dataset = with_topics[position].dataset
        with_topics[position].dataset = replace(
            dataset, lda_columns=columns, logs=logs or dataset.logs
        )
    return groups, not_run


def _load(cells: list[Cell], experiment: Experiment) -> Group:
    settings, folder = cells[0].settings, experiment.folder
    group = Group(load_dataset(settings.data, folder), cells)
    if not any(TRAINERS[cell.settings.trainer].needs == "text" for cell in cells):
        group.dataset = replace(group.dataset, texts=[])
    if any(logs_read(cell.settings) for cell in cells):
        if settings.logs:
            logs = recorded_logs(folder / settings.logs, group.dataset)
            group.dataset = replace(group.dataset, logs=logs)
        elif settings.simulated_annotators:
            group.skills = read_skills(folder / settings.simulated_annotators, cells[0].dataset)
        if not (group.dataset.logs or group.skills):
            raise CorpusUnavailable("no labelling log was made on its documents")
    return group


def _uses_lda(cell: Cell) -> bool:
    return cell.settings.features == "lda" and cell.settings.associations == "oracle"


def _topics_and_logs(
    dataset: Dataset, cell: Cell, skills: dict[str, Skill]
) -> tuple[Array, tuple[Log, ...]]:
    """LDA sees the text of all the documents, and no label; every trial shares it."""
    columns = lda_candidates(dataset.counts, cell.settings.lda_topics, cell.seed)
    dataset = replace(dataset, lda_columns=columns)
    key = digest("logs", dataset.key, columns, cell.dataset, skills, cell.seed)
    return columns, cached(key, lambda: simulated_logs(dataset, cell.dataset, skills, cell.seed))
