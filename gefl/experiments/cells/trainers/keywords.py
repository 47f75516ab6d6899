"""The classifier of `gefl train`, from raw text and labelled words."""

from dataclasses import replace
from io import BytesIO
from typing import Annotated, Any

import numpy as np

from gefl.encoder.choice import NO_ENCODER
from gefl.experiments.cells.run import Predicted, Predictor
from gefl.experiments.cells.split import Unlabelled
from gefl.experiments.cells.supervise import Task
from gefl.experiments.cells.trainers.inputs import WithEncoder
from gefl.experiments.parts import trainer
from gefl.experiments.schema import one_of
from gefl.methods.auto.recipe import STAGES, Recipe
from gefl.methods.registry import DEFAULT_METHOD, METHODS
from gefl.model.model_file import load_model, save_model
from gefl.model.training import count_texts, train_on_counts
from gefl.supervision.knowledge import joined_labels
from gefl.support.arrays import Array


class TrainOptions(WithEncoder):
    """Adds the `--multi-label` of `gefl train`."""

    multi_label: bool = False


class WholeRecipe(TrainOptions):
    """Adds the `--method` of `gefl train`."""

    recipe: Annotated[str, one_of(METHODS)] = DEFAULT_METHOD

    @property
    def encoder_used(self) -> str:
        return NO_ENCODER if self.recipe == "ge-fl" else self.encoder


class Ablation(TrainOptions):
    """Adds the stage of the default recipe to leave out."""

    without: Annotated[str, one_of(STAGES)] | None = None


@trainer("gefl-train", "text", uses=["labelled"])
def gefl_train(task: Task, settings: WholeRecipe) -> Predictor:
    """What `gefl train --method RECIPE` saves, as `gefl predict` reads it back."""
    return _trained(task, settings, settings.recipe)


@trainer("auto-without", "text", uses=["labelled"])
def auto_without(task: Task, settings: Ablation) -> Predictor:
    """The default recipe less the stage that `without` names."""
    switches: dict[str, Any] = {settings.without: False} if settings.without else {}
    return _trained(task, settings, DEFAULT_METHOD, recipe=Recipe(**switches))


def _trained(task: Task, settings: TrainOptions, method: str, **options: Any) -> Predictor:
    pool, words = task.pool, replace(task.words, literal=False)
    labels = joined_labels(task.one_hot > 0, pool.classes)
    training = train_on_counts(
        count_texts(pool.texts, words, method),
        words,
        method,
        labels=dict(zip(task.labelled.rows.tolist(), labels, strict=True)),
        work_in_progress=not words.keywords,  # An annotator may have given no word yet.
        sampled=task.labelled.rows.tolist() if task.is_asked else (),
        encoder=settings.encoder,
        multi_label=settings.multi_label,
        **options,
    )
    save_model(training.model, file := BytesIO())
    file.seek(0)
    model = load_model(file)
    names = [name if name in words.classes else task.catch_all or "" for name in model.classes]
    to_dataset_classes = np.equal.outer(names, pool.classes)

    def predict(documents: Unlabelled) -> Array | Predicted:
        given = model.predict(documents.texts)
        probabilities = given.probabilities @ to_dataset_classes * given.known[:, np.newaxis]
        if model.multi_label:
            return Predicted(probabilities, given.chosen @ to_dataset_classes)
        return probabilities

    return predict
