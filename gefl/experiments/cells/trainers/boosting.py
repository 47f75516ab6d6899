"""Section 5.2's boosting."""

from pydantic import PositiveInt

from gefl.experiments.cells.run import Predictor
from gefl.experiments.cells.supervise import Task
from gefl.experiments.parts import Settings, trainer
from gefl.learn.boosting import KeywordPrior, boost


class Boosting(Settings):
    """How many stumps are added."""

    rounds: PositiveInt = 1000


@trainer("boosting", "documents", uses=["labelled"])
def boosting(task: Task, settings: Boosting, prior: KeywordPrior | None = None) -> Predictor:
    """Boosted word stumps on the labelled documents."""
    model = boost(task.pool.counts[task.labelled.rows], task.one_hot, settings.rounds, prior)
    return lambda documents: model.predict_proba(documents.counts)


@trainer("boosting-with-prior", "words", uses=["labelled", "targets"])
def boosting_with_prior(task: Task, settings: Boosting) -> Predictor:
    """The same, starting from the labelled words' prior model."""
    return boosting(task, settings, KeywordPrior(task.associations.columns, task.targets))
