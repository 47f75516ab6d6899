"""The classifier of `gefl train`, from raw text and a words file."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import numpy as np

from gefl.experiments.cells.run import Predictor
from gefl.experiments.cells.split import Unlabelled
from gefl.experiments.cells.supervise import Task, catch_all_class
from gefl.experiments.parts import Settings, trainer
from gefl.experiments.schema import one_of
from gefl.methods.auto.fit import fit_auto
from gefl.methods.auto.recipe import STAGES, Recipe, text_settings
from gefl.methods.registry import DEFAULT_METHOD, METHODS
from gefl.model import training
from gefl.model.model_file import load_model, save_model
from gefl.model.text_model import TextModel
from gefl.supervision.knowledge import gather_knowledge
from gefl.support.arrays import Array


class Trained(Settings):
    recipe: Annotated[str, one_of(METHODS)] = DEFAULT_METHOD


class Ablated(Settings):
    without: Annotated[str, one_of(STAGES)] | None = None


@trainer("gefl-train", "text", uses=["labelled"])
def gefl_train(task: Task, settings: Trained) -> Predictor:
    """What `gefl train --method RECIPE` saves, as `gefl predict` reads it back."""
    pool = task.pool
    assert pool.words
    words = replace(pool.words, literal=False)
    trained = training.train(pool.texts, words, settings.recipe, _named_labels(task))
    with TemporaryDirectory() as folder:
        save_model(trained.model, path := Path(folder, "model.gefl"))
        return _from_text(load_model(path), task)


@trainer("auto-without", "text", uses=["labelled"])
def auto_without(task: Task, settings: Ablated) -> Predictor:
    """The default recipe less the stage that `without` names."""
    pool, stage = task.pool, settings.without
    assert pool.words
    words = replace(pool.words, literal=False)
    vocabulary, counts = training.count_texts(pool.texts, words, "auto")
    knowledge = gather_knowledge(words, vocabulary, _named_labels(task))
    scorer = fit_auto(counts, vocabulary, knowledge, Recipe(**{stage: False} if stage else {}))
    text = text_settings(len(pool.texts))
    model = TextModel(knowledge.classes, vocabulary, scorer, words, "auto", text)
    return _from_text(model, task)


def _from_text(model: TextModel, task: Task) -> Predictor:
    rest = catch_all_class(task.pool) or ""
    names = [name if name in model.words.classes else rest for name in model.classes]
    to_dataset_classes = np.equal.outer(names, task.pool.classes)

    def predict(documents: Unlabelled) -> Array:
        predictions = model.predict(documents.texts)
        return predictions.probabilities @ to_dataset_classes * predictions.known[:, np.newaxis]

    return predict


def _named_labels(task: Task) -> dict[int, str]:
    return {int(row): task.pool.classes[label] for row, label in zip(*task.labelled, strict=True)}
