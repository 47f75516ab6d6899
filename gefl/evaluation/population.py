"""The documents that an audit or a summary is about, and what a model says of each."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gefl.corpora.documents import DocumentSource, read_batches
from gefl.evaluation.audit import Auditor
from gefl.evaluation.grouping import Grouping, column_and_period, group_by
from gefl.model.text_model import TextModel
from gefl.support.arrays import Array
from gefl.support.progress import track
from gefl.text.digests import text_digest

_BATCH = 10_000


@dataclass(frozen=True)
class Population:
    """The documents that an audit is about."""

    ids: list[str]
    texts: list[str]
    grouping: Grouping | None = None

    @cached_property
    def digests(self) -> list[str]:
        return list(map(text_digest, self.texts))

    def predict(self, model: TextModel, focus: str | None = None) -> tuple[Auditor, Array]:
        """Label every document.

        Args:
            model: The model to label them with.
            focus: A class whose probabilities are wanted.

        Returns:
            An auditor that holds the labels, and each document's probability for `focus`.
        """
        labels: list[str] = []
        confidence, scores = np.zeros((2, len(self.texts)))
        for start in track(range(0, len(self.texts), _BATCH), "Batches"):
            predictions = model.predict(self.texts[(rows := slice(start, start + _BATCH))])
            labels += predictions.labels()
            confidence[rows] = predictions.confidence
            if focus:
                scores[rows] = (
                    predictions.probabilities[:, model.classes.index(focus)] * predictions.known
                )
        known = model.labelled_digests
        trained_on = (
            [row for row, text in enumerate(self.digests) if text in known] if known else []
        )
        return Auditor(model.classes, labels, confidence, model.multi_label, trained_on), scores


def read_population(source: DocumentSource, by: str | None = None) -> Population:
    """Read all the documents of a source.

    Args:
        source: Where they are, and how to read them.
        by: A column to group them by, perhaps with a period, as in date:month.
    """
    ids: list[str] = []
    texts: list[str] = []
    cells: list[Any] = []
    for batch in read_batches(source, with_columns=bool(by)):
        ids += batch.ids
        texts += batch.texts
        if by:
            column, period = column_and_period(by, [name for name, _ in batch.columns], str(source))
            heading, own = batch.columns[column]
            cells += own
    return Population(ids, texts, group_by(heading, cells, period) if by else None)
