"""Section 5.2's boosting."""

from gefl.experiments.cells.supervise import Task
from gefl.experiments.cells.trainers.inputs import one_hot
from gefl.experiments.cells.trainers.registry import Predictor, trainer
from gefl.learn.boosting import KeywordPrior, boost

_READS = "labelled labelled_per_class rounds"


@trainer("boosting", "documents", _READS)
def boosting(task: Task) -> Predictor:
    return _boost(task, None)


@trainer("boosting-with-prior", "words", f"{_READS} reference majority")
def boosting_with_prior(task: Task) -> Predictor:
    return _boost(task, KeywordPrior(task.associations.columns, task.targets))


def _boost(task: Task, prior: KeywordPrior | None) -> Predictor:
    model = boost(task.pool.counts[task.labelled.rows], one_hot(task), task.settings.rounds, prior)
    return lambda documents: model.predict_proba(documents.counts)
