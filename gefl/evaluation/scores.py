"""A model's predictions against true labels."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from gefl.corpora.documents import Documents
from gefl.model.text_model import NO_LABEL, TextModel
from gefl.supervision.labels import match_labels
from gefl.support.arrays import Array
from gefl.support.progress import note

UNLABELLED = "(none)"


@dataclass(frozen=True)
class Evaluation:
    classes: tuple[str, ...]
    confusion: Array
    """(true, predicted + 1) counts. The last column is for documents that got no label."""

    @property
    def support(self) -> Array:
        return self.confusion.sum(axis=1)

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum())

    @property
    def precision(self) -> Array:
        return self.confusion.diagonal() / np.maximum(self._predicted, 1)

    @property
    def recall(self) -> Array:
        return self.confusion.diagonal() / np.maximum(self.support, 1)

    @property
    def f1(self) -> Array:
        return 2 * self.confusion.diagonal() / np.maximum(self.support + self._predicted, 1)

    @property
    def macro_f1(self) -> float:
        """Over the classes that are true or predicted of some document."""
        return float(self.f1[self.support + self._predicted > 0].mean())

    @property
    def columns(self) -> list[str]:
        """The headings of the columns of `confusion`, the last only if it is used."""
        return [*self.classes, UNLABELLED] if self.confusion[:, -1].any() else list(self.classes)

    @property
    def _predicted(self) -> Array:
        return self.confusion[:, :-1].sum(axis=0)

    def as_json(self) -> dict[str, Any]:
        names = "precision", "recall", "f1", "support"
        return {
            "documents": int(self.confusion.sum()),
            "accuracy": self.accuracy,
            "macro_f1": self.macro_f1,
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


def evaluate(model: TextModel, batches: Iterable[Documents], origin: str) -> Evaluation:
    """A document that gets no label counts as wrong."""
    pairs: Counter[tuple[str, str]] = Counter()
    for batch in batches:
        pairs.update(zip(batch.labels, model.predict(batch.texts).labels(), strict=True))
    return evaluate_pairs(pairs, model, origin, note)


def evaluate_pairs(
    pairs: Counter[tuple[str, str]], model: TextModel, origin: str, warn: Callable[[str], None]
) -> Evaluation:
    """From the number of documents with each (true, predicted) pair of labels."""
    if blank := sum(count for (true, _), count in pairs.items() if true == NO_LABEL):
        warn(f"{origin}: {blank:,} of {pairs.total():,} documents have no label and are left out.")
    class_of = match_labels({true for true, _ in pairs} - {NO_LABEL}, model.words, origin, warn)
    classes = tuple(dict.fromkeys([*model.classes, *sorted(class_of.values())]))
    position = {name: number for number, name in enumerate([*classes, NO_LABEL])}
    confusion = np.zeros((len(classes), len(classes) + 1), dtype=np.int64)
    for (true, predicted), count in pairs.items():
        if true != NO_LABEL:
            confusion[position[class_of[true]], position[predicted]] += count
    return Evaluation(classes, confusion)
