"""The classifier of `gefl train`, from raw text and a words file."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from gefl.experiments.cells.split import Unlabelled
from gefl.experiments.cells.supervise import Task
from gefl.experiments.cells.trainers.registry import Predictor, trainer
from gefl.methods.auto.fit import fit_auto
from gefl.methods.auto.recipe import Recipe, text_settings
from gefl.model import training
from gefl.model.model_file import load_model, save_model
from gefl.model.text_model import TextModel
from gefl.supervision.knowledge import catch_all_of, gather_knowledge
from gefl.support.arrays import Array


@trainer("gefl-train", "text", "labelled labelled_per_class recipe")
def gefl_train(task: Task) -> Predictor:
    """What `gefl train --method RECIPE` saves, as `gefl predict` reads it back."""
    pool = task.pool
    assert pool.words
    trained = training.train(pool.texts, pool.words, task.settings.recipe, _named_labels(task))
    with TemporaryDirectory() as folder:
        save_model(trained.model, path := Path(folder, "model.gefl"))
        return _from_text(load_model(path), task)


@trainer("auto-without", "text", "labelled labelled_per_class without")
def auto_without(task: Task) -> Predictor:
    """The default recipe less the stage that `without` names."""
    pool, stage = task.pool, task.settings.without
    assert pool.words
    vocabulary, counts = training.count_texts(pool.texts, pool.words, "auto")
    knowledge = gather_knowledge(pool.words, vocabulary, _named_labels(task))
    scorer = fit_auto(counts, vocabulary, knowledge, Recipe(**{stage: False} if stage else {}))
    settings = text_settings(len(pool.texts))
    model = TextModel(knowledge.classes, vocabulary, scorer, pool.words, "auto", settings)
    return _from_text(model, task)


def _from_text(model: TextModel, task: Task) -> Predictor:
    to_dataset_classes = np.equal.outer(model.classes, task.pool.classes)
    if (catch_all := catch_all_of(model.words)) and catch_all not in task.pool.classes:
        # The class that a single class is set against stands for the dataset's other one.
        to_dataset_classes[model.classes.index(catch_all)] = ~to_dataset_classes.any(axis=0)

    def predict(documents: Unlabelled) -> Array:
        predictions = model.predict(documents.texts)
        return predictions.probabilities @ to_dataset_classes * predictions.known[:, np.newaxis]

    return predict


def _named_labels(task: Task) -> dict[int, str]:
    return {int(row): task.pool.classes[label] for row, label in zip(*task.labelled, strict=True)}
