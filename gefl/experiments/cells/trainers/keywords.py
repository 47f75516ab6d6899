"""The classifier of `gefl train`, from raw text and a words file."""

from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from typing import Annotated, Any

import numpy as np

from gefl.encoder.embeddings import AUTO, NO_ENCODER, encoder_name
from gefl.encoder.runtime import DEFAULT_ENCODER, EncoderUnavailable, load_encoder
from gefl.experiments.cells.run import Predicted, Predictor
from gefl.experiments.cells.split import Unlabelled
from gefl.experiments.cells.supervise import Task, catch_all_class
from gefl.experiments.cells.trainers.inputs import one_hot
from gefl.experiments.parts import Settings, trainer
from gefl.experiments.schema import one_of
from gefl.methods.auto.recipe import STAGES, Recipe
from gefl.methods.registry import DEFAULT_METHOD, METHODS
from gefl.model.model_file import load_model, save_model
from gefl.model.training import train
from gefl.supervision.knowledge import joined_labels
from gefl.support.arrays import Array
from gefl.support.cache import digest


class Training(Settings):
    encoder: str = AUTO
    multi_label: bool = False

    def cache_key(self) -> str:
        """Offline, `auto` trains on words alone, which must not pass for a run with an encoder."""
        name = encoder_name(self.encoder)
        weights = ""
        if name != NO_ENCODER:
            with suppress(EncoderUnavailable):
                weights = load_encoder(DEFAULT_ENCODER if name == AUTO else name).weights_digest
        return digest(super().cache_key(), name, weights)


class Whole(Training):
    recipe: Annotated[str, one_of(METHODS)] = DEFAULT_METHOD

    def cache_key(self) -> str:
        return Settings.cache_key(self) if self.recipe == "ge-fl" else super().cache_key()


class Ablated(Training):
    without: Annotated[str, one_of(STAGES)] | None = None


@trainer("gefl-train", "text", uses=["labelled"])
def gefl_train(task: Task, settings: Whole) -> Predictor:
    """What `gefl train --method RECIPE` saves, as `gefl predict` reads it back."""
    return _trained(task, settings, method=settings.recipe)


@trainer("auto-without", "text", uses=["labelled"])
def auto_without(task: Task, settings: Ablated) -> Predictor:
    """The default recipe less the stage that `without` names."""
    switches: dict[str, Any] = {settings.without: False} if settings.without else {}
    return _trained(task, settings, recipe=Recipe(**switches))


def _trained(task: Task, settings: Training, **how: Any) -> Predictor:
    pool = task.pool
    assert pool.words
    labels = joined_labels(one_hot(task) > 0, pool.classes)
    training = train(
        pool.texts,
        replace(pool.words, literal=False),
        labels=dict(zip(task.labelled.rows.tolist(), labels, strict=True)),
        encoder=settings.encoder,
        multi_label=settings.multi_label,
        **how,
    )
    save_model(training.model, file := BytesIO())
    file.seek(0)
    model, rest = load_model(file), catch_all_class(pool) or ""
    names = [name if name in pool.words.classes else rest for name in model.classes]
    to_dataset_classes = np.equal.outer(names, pool.classes)

    def predict(documents: Unlabelled) -> Array | Predicted:
        given = model.predict(documents.texts)
        probabilities = given.probabilities @ to_dataset_classes * given.known[:, np.newaxis]
        if model.multi_label:
            return Predicted(probabilities, given.chosen @ to_dataset_classes)
        return probabilities

    return predict
