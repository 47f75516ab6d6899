"""What the page shows of a model, and how that differs from the model before."""

from collections import Counter
from itertools import count
from typing import NamedTuple

import numpy as np

from gefl.annotate.collection import Collection
from gefl.annotate.server import Json
from gefl.evaluation.scores import evaluate_pairs
from gefl.model.alarms import model_alarms
from gefl.model.explanation import learned_words
from gefl.model.training import Training
from gefl.render.keyword_report import boilerplate_warnings, keyword_warnings
from gefl.supervision.knowledge import classes_in
from gefl.support.arrays import Array
from gefl.support.errors import GeflError

_LEARNED_WORDS = 6
_versions = count(1)


class KeywordFacts(NamedTuple):
    """What the page shows of the keywords. Labels do not change it, so it is kept across them."""

    coverage: float
    """The share of the documents that hold any keyword."""
    class_coverage: Array
    warnings: list[str]

    @classmethod
    def of(cls, training: Training) -> "KeywordFacts":
        has_keyword = training.knowledge.associations.votes(training.counts) > 0
        warnings = [*boilerplate_warnings(training), *keyword_warnings(training)]
        return cls(float(has_keyword.any(axis=1).mean()), has_keyword.mean(axis=0), warnings)


class Overview:
    """The figures of one model. They are worked out in the background, so that no request waits.

    Args:
        training: The model, with what it was fitted to.
        keywords: The facts about its keywords.
        collection: The documents.
        before: The overview to compare with, if any.

    Attributes:
        labels: Each document's label, as `gefl predict` writes it.
        alarms: Doubts about the whole model, which an audit settles.
        shown: The figures, for the page.
    """

    def __init__(
        self,
        training: Training,
        keywords: KeywordFacts,
        collection: Collection,
        before: "Overview | None",
    ) -> None:
        self.training, self.keywords = training, keywords
        self.predictions = training.predictions
        self.labels = np.array(self.predictions.labels(), dtype=object)
        self.confidence = self.predictions.confidence
        self.alarms, self.warnings = list(model_alarms(training)), list(keywords.warnings)
        if foreign := len(self.predictions.foreign):
            self.warnings.append(training.model.describe_foreign(foreign))
        self._figures: Json = {
            "classes": self._classes(keywords.class_coverage),
            "coverage": keywords.coverage,
            "accuracy": self._accuracy(collection),
        }
        embedded = training.features.embedded
        self.shown: Json = self._figures | {
            "version": next(_versions),
            "encoder": getattr(embedded.encoder, "name", "that you gave") if embedded else None,
            "moved": before and int((self.labels != before.labels).sum()),
            "before": before and before._figures,
        }

    def _classes(self, coverage: Array) -> Json:
        model, _, knowledge = self.training
        most_keywords = int(knowledge.associations.classes.sum(axis=0).max())
        learned = learned_words(model, _LEARNED_WORDS + most_keywords)
        shares = self.predictions.chosen.mean(axis=0)
        return {
            name: {
                "share": float(shares[number]),
                "coverage": float(coverage[number]),
                "is_catch_all": number == knowledge.catch_all,
                "learned": [e.term for e in learned[name] if not e.is_keyword][:_LEARNED_WORDS],
            }
            for number, name in enumerate(model.classes)
        }

    def _accuracy(self, collection: Collection) -> float | None:
        """The accuracy against the documents' own labels, on those not labelled on the page."""
        taught = self.training.knowledge.labelled_rows
        named = {
            name.casefold() for x in set(collection.documents.labels) for name in classes_in(x)
        }
        if not named or len(taught) == len(collection):
            return None
        model = self.training.model
        if named.isdisjoint(map(str.casefold, model.classes)):
            self.warnings.append(
                f"No accuracy: the labels in {collection.name} name other classes."
            )
            return None
        both = np.array(collection.documents.labels, dtype=object), self.labels
        pairs = Counter(zip(*(np.delete(labels, taught) for labels in both), strict=True))
        try:
            return evaluate_pairs(pairs, model, collection.name, self.warnings.append).accuracy
        except GeflError as error:
            self.warnings.append(str(error))
            return None
