"""What the page shows of a model, and how that differs from the model before."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from gefl.annotate.collection import Collection
from gefl.annotate.preview import Preview
from gefl.evaluation.diagnosis import summarise_classes
from gefl.evaluation.scores import evaluate_pairs
from gefl.model.explanation import learned_words
from gefl.model.text_model import Predictions
from gefl.render.training_report import training_warnings
from gefl.support.arrays import Array
from gefl.support.errors import GeflError

_LEARNED_WORDS = 6


@dataclass(frozen=True)
class Overview:
    shown: dict[str, Any]
    warnings: list[str]
    labels: Array
    """(documents,) the predicted class names."""
    confidence: Array
    least_certain: Array
    """Rows, by the margin between their two likeliest classes."""

    def verdict(self, row: int) -> dict[str, Any]:
        return {"label": self.labels[row], "confidence": float(self.confidence[row])}


def overview_of(
    fitted: Preview, collection: Collection, before: Overview | None, is_full: bool = False
) -> Overview:
    (model, counts, knowledge), predictions = fitted
    labels = np.array(predictions.labels(), dtype=object)
    warnings = list(training_warnings(fitted.training))
    learned = learned_words(model, _LEARNED_WORDS + len(knowledge.associations))
    classes = {
        summary.name: {
            "share": summary.share,
            "coverage": summary.coverage,
            "is_catch_all": number == knowledge.catch_all,
            "learned": [e.term for e in learned[summary.name] if not e.is_keyword][:_LEARNED_WORDS],
        }
        for number, summary in enumerate(summarise_classes(fitted.training, predictions))
    }
    figures = {
        "classes": classes,
        "coverage": float(knowledge.associations.votes(counts).any(axis=1).mean()),
        "accuracy": _accuracy(fitted, labels, collection, warnings),
    }
    shown = figures | {
        "is_full": is_full,
        "moved": before and int((labels != before.labels).sum()),
        "before": before and {name: before.shown[name] for name in figures},
    }
    return Overview(shown, warnings, labels, predictions.confidence, _by_margin(predictions))


def _accuracy(
    fitted: Preview, predicted: Array, collection: Collection, warnings: list[str]
) -> float | None:
    """As `gefl evaluate` has it, but without the documents that were labelled on the page."""
    if not collection.documents.labels:
        return None
    both = np.array(collection.documents.labels, dtype=object), predicted
    taught = fitted.training.knowledge.labelled_rows
    pairs = Counter(zip(*(np.delete(labels, taught) for labels in both), strict=True))
    try:
        model = fitted.training.model
        return evaluate_pairs(pairs, model, collection.name, warnings.append).accuracy
    except GeflError as error:
        warnings.append(str(error))
        return None


def _by_margin(predictions: Predictions) -> Array:
    """Documents with no known word come last: their labels would teach nothing."""
    second, best = np.sort(predictions.probabilities, axis=1)[:, -2:].T
    return np.argsort(np.where(predictions.known, best - second, np.inf), kind="stable")
