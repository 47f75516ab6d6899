"""A model's predictions against true labels, with one label for a document or several."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from gefl.corpora.documents import Documents
from gefl.model.text_model import NO_LABEL, TextModel
from gefl.supervision.knowledge import classes_in, indicators
from gefl.supervision.labels import labels_as_written
from gefl.support.arrays import Array
from gefl.support.errors import GeflError
from gefl.support.progress import note
from gefl.text.digests import text_digest

UNLABELLED = "(none)"


@dataclass(frozen=True)
class Evaluation:
    """Scores where each document has one true class."""

    classes: tuple[str, ...]
    confusion: Array
    """(true, predicted + 1) counts. The last column is for documents that got no label."""

    @property
    def documents(self) -> int:
        return int(self.confusion.sum())

    @property
    def support(self) -> Array:
        """How many documents truly have each class."""
        return self.confusion.sum(axis=1)

    @property
    def predicted(self) -> Array:
        """How many documents were given each class."""
        return self.confusion[:, :-1].sum(axis=0)

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.documents)

    @property
    def precision(self) -> Array:
        return self.confusion.diagonal() / np.maximum(self.predicted, 1)

    @property
    def recall(self) -> Array:
        return self.confusion.diagonal() / np.maximum(self.support, 1)

    @property
    def f1(self) -> Array:
        return 2 * self.confusion.diagonal() / np.maximum(self.support + self.predicted, 1)

    @property
    def macro_f1(self) -> float:
        """The mean F1 of the classes that are true or predicted of some document."""
        return float(self.f1.sum() / max(np.count_nonzero(self.support + self.predicted), 1))

    @property
    def micro_f1(self) -> float:
        """The F1 of all the classes' labels together."""
        return float(2 * self.confusion.trace() / max((self.support + self.predicted).sum(), 1))

    @property
    def columns(self) -> list[str]:
        """The headings of the columns of `confusion`, the last only if it is used."""
        return [*self.classes, UNLABELLED] if self.confusion[:, -1].any() else list(self.classes)

    def as_json(self) -> dict[str, Any]:
        names = "precision", "recall", "f1", "support"
        return {
            "documents": self.documents,
            "accuracy": self.accuracy,
            "macro_f1": self.macro_f1,
            "micro_f1": self.micro_f1,
            "classes": {
                label: {name: getattr(self, name)[row].item() for name in names}
                for row, label in enumerate(self.classes)
            },
            "confusion": {
                "true": self.classes,
                "predicted": self.columns,
                "counts": self.confusion[:, : len(self.columns)].tolist(),
            },
        }


@dataclass(frozen=True)
class MultiLabelEvaluation(Evaluation):
    """Scores where a document has any number of classes.

    Off its diagonal, `confusion` counts a class that was missed against each class that was given
    wrongly to the same document, or in the last column if there was none.
    """

    true_counts: Array
    predicted_counts: Array
    exactly_right: int
    total: int

    @property
    def documents(self) -> int:
        return self.total

    @property
    def support(self) -> Array:
        return self.true_counts

    @property
    def predicted(self) -> Array:
        return self.predicted_counts

    @property
    def accuracy(self) -> float:
        """The share of the documents that got all their classes and no other."""
        return self.exactly_right / self.total


def evaluate_indicators(
    classes: Sequence[str], true: Array, predicted: Array, counts: Array | None = None
) -> MultiLabelEvaluation:
    """Score predictions with several labels for a document.

    Args:
        classes: The name of each column.
        true: (documents, classes) whether the document has the class.
        predicted: (documents, classes) whether it was given the class.
        counts: How many documents each row stands for; one by default.
    """
    true, predicted = true.astype(bool), predicted.astype(bool)
    counts = np.ones(len(true)) if counts is None else counts.astype(float)
    missed, spurious = true & ~predicted, predicted & ~true
    confusion = (missed.T * counts) @ np.column_stack([spurious, ~spurious.any(axis=1)])
    np.fill_diagonal(confusion, counts @ (true & predicted))
    return MultiLabelEvaluation(
        tuple(classes),
        confusion.astype(int),
        true_counts=(counts @ true).astype(int),
        predicted_counts=(counts @ predicted).astype(int),
        exactly_right=int(counts @ (true == predicted).all(axis=1)),
        total=int(counts.sum()),
    )


def evaluate(model: TextModel, batches: Iterable[Documents], origin: str) -> Evaluation:
    """Score a model on labelled documents. With one label, a document that gets none is wrong.

    Documents whose labels the model was trained on are left out, since they would flatter it.

    Args:
        model: The model to score.
        batches: Documents that were read with their labels.
        origin: What messages call the documents.
    """
    pairs: Counter[tuple[str, str]] = Counter()
    trained_on = 0
    for batch in batches:
        labels, texts = batch.labels, batch.texts
        if model.labelled_digests:
            is_new = [text_digest(text) not in model.labelled_digests for text in texts]
            labels, texts = list(compress(labels, is_new)), list(compress(texts, is_new))
            trained_on += is_new.count(False)
        if texts:
            pairs.update(zip(labels, model.predict(texts).labels(), strict=True))
    if trained_on and not any(true for true, _ in pairs):
        raise GeflError(
            f"{origin}: the model was trained on all of its labels, so they cannot test it. Give "
            "other labelled documents, or label a random sample with `gefl audit`."
        )
    if trained_on:
        note(f"{origin}: {trained_on:,} documents are left out, as their labels were trained on.")
    return evaluate_pairs(pairs, model, origin, note)


def evaluate_pairs(
    pairs: Counter[tuple[str, str]], model: TextModel, origin: str, warn: Callable[[str], None]
) -> Evaluation:
    """Score a model from the number of documents with each (true, predicted) pair of labels.

    A blank true label leaves its document out. With several labels it means "no class" instead,
    unless the file says that with `none`.
    """
    multi_label, written = model.multi_label, {true for true, _ in pairs} - {NO_LABEL}
    label_of = labels_as_written(written, model.words, multi_label, origin, warn)
    if blank := sum(count for (true, _), count in pairs.items() if true == NO_LABEL):
        fate = "are left out"
        if multi_label and NO_LABEL not in label_of.values():
            label_of[NO_LABEL], fate = NO_LABEL, "count as having no class"
        warn(f"{origin}: {blank:,} of {pairs.total():,} documents have no label and {fate}.")
    kept = [(label_of[true], given, n) for (true, given), n in pairs.items() if true in label_of]
    true, predicted, counts = zip(*kept, strict=True)
    classes = with_unknown_classes(model.classes, true, multi_label)
    if multi_label:
        both = indicators(true, classes), indicators(predicted, classes)
        return evaluate_indicators(classes, *both, np.array(counts))
    position = {name: number for number, name in enumerate([*classes, NO_LABEL])}
    confusion = np.zeros((len(classes), len(classes) + 1), dtype=np.int64)
    for label, given, count in kept:
        confusion[position[label], position[given]] += count
    return Evaluation(classes, confusion)


def with_unknown_classes(
    classes: Sequence[str], labels: Iterable[str], multi_label: bool
) -> tuple[str, ...]:
    """The model's classes, followed by any others that the labels name."""
    named = {name for label in set(labels) for name in classes_in(label, multi_label)}
    return (*classes, *sorted(named.difference(classes)))
