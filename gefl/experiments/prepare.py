"""Load each distinct dataset once, and do the work that its cells share."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from gefl.annotate.simulated import Skill
from gefl.corpora.download import DownloadFailed
from gefl.experiments.cells.cell import Cell
from gefl.experiments.cells.dataset import Dataset, load_dataset
from gefl.experiments.cells.study import read_skills, recorded_logs, simulated_logs
from gefl.experiments.config.consistency import check_for_several_labels
from gefl.experiments.config.experiment import Experiment
from gefl.experiments.workers import Job, Workers
from gefl.support.errors import CorpusUnavailable
from gefl.support.progress import track


@dataclass
class CellGroup:
    """A dataset with the cells that run on it."""

    dataset: Dataset
    cells: list[Cell]
    skills: dict[str, Skill] = field(default_factory=dict)
    """Those of its simulated annotators, if it has any."""


class Prepared(NamedTuple):
    """The datasets that can run, and the reasons why the others cannot."""

    groups: list[CellGroup]
    unavailable: dict[str, CorpusUnavailable]
    """The datasets whose corpus is missing."""
    without_logs: list[str]
    """The datasets on which none of the labelling logs was made."""

    @property
    def not_run(self) -> dict[str, str]:
        """Both kinds, with the reason."""
        no_log = dict.fromkeys(self.without_logs, "no labelling log was made on its documents")
        return {name: str(error) for name, error in self.unavailable.items()} | no_log

    @property
    def failed_downloads(self) -> list[str]:
        errors = self.unavailable.items()
        return [name for name, error in errors if isinstance(error, DownloadFailed)]


def prepare(experiment: Experiment, workers: Workers) -> Prepared:
    """Load the experiment's datasets, with their recorded or simulated labelling logs."""
    by_data = defaultdict(list)
    for cell in experiment.cells:
        by_data[cell.dataset, cell.data.model_dump_json()].append(cell)

    prepared = Prepared([], {}, [])
    for (name, _), cells in track(by_data.items(), f"{experiment.name}: datasets"):
        try:
            group = _load(cells, experiment)
        except CorpusUnavailable as error:
            prepared.unavailable[name] = error
            continue
        if any(cell.logs_read for cell in cells) and not (group.dataset.logs or group.skills):
            prepared.without_logs.append(name)
        else:
            prepared.groups.append(group)
    _add_simulated_logs(prepared.groups, workers, experiment.name)
    return prepared


def _load(cells: list[Cell], experiment: Experiment) -> CellGroup:
    settings, folder = cells[0].data, experiment.folder
    group = CellGroup(load_dataset(settings, folder), cells)
    if group.dataset.labels.ndim == 2:
        for cell in cells:
            check_for_several_labels(cell)
    if not any(map(_reads_texts, cells)):
        group.dataset = replace(group.dataset, texts=[])  # They are slow to send to the workers.
    if any(cell.logs_read for cell in cells):
        if settings.logs:
            logs = recorded_logs(folder / settings.logs, group.dataset)
            group.dataset = replace(group.dataset, logs=logs)
        elif settings.simulated_annotators:
            group.skills = read_skills(folder / settings.simulated_annotators, cells[0].dataset)
    return group


def _reads_texts(cell: Cell) -> bool:
    has_own_measure = not cell.parts["measure"].part.is_built_in
    return cell.needs == "text" or "texts" in cell.uses or has_own_measure


def _add_simulated_logs(groups: list[CellGroup], workers: Workers, name: str) -> None:
    owners, jobs = [], []
    for group in (group for group in groups if group.skills):
        dataset = replace(group.dataset, texts=[])
        for trial in range(1 + max(cell.trial for cell in group.cells)):
            owners.append(group)
            jobs.append(Job(simulated_logs, dataset, (group.cells[0], group.skills, trial)))
    draws = dict(track(workers(jobs), f"{name}: annotators", len(jobs)))
    for position, group in enumerate(owners):
        group.dataset = replace(group.dataset, logs=(*group.dataset.logs, draws[position]))
