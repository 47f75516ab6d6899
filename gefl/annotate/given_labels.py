"""The user's answers, matched to the documents and classes that the page has now."""

from collections.abc import Iterator

import numpy as np

from gefl.annotate.collection import Collection
from gefl.annotate.editing.actions import Saved
from gefl.annotate.editing.changes import DocumentLabelled
from gefl.annotate.editing.history import Answers
from gefl.supervision.knowledge import SEPARATOR


class GivenLabels:
    """An answer applies to every copy of its document.

    Args:
        saved: The words and the answers.
        collection: The documents.
        multi_label: Whether a document may have several classes, or none.

    Attributes:
        usable: The answers that fit the documents and classes. The others stay in the answers
            file, for when theirs come back.
        training: The label of each row to train on. The audit's answers are never among them.
        sampled: The rows of `training` that gefl chose, whatever their class.
    """

    def __init__(self, saved: Saved, collection: Collection, multi_label: bool) -> None:
        self.history, self._collection = saved.history, collection
        classes = set(saved.words.classes)
        self.usable: Answers = {
            key: answer
            for key, answer in self.history.answers.items()
            if key in collection.row_of
            and classes.issuperset(answer.classes)
            and (multi_label or len(answer.classes) == 1)
        }
        rows = [(row, x) for row, x in self.by_row(self.usable) if x.source != "audit"]
        self.training = {row: joined(answer) for row, answer in rows}
        self.sampled = frozenset(row for row, answer in rows if answer.source == "sampled")

    def by_row(self, answers: Answers) -> Iterator[tuple[int, DocumentLabelled]]:
        """Each row that has one of these answers, in the order of the documents."""
        for row in np.flatnonzero(self._collection.rows_among(answers)).tolist():
            yield row, answers[self._collection.keys[row]]


def joined(answer: DocumentLabelled) -> str:
    """An answer's classes as one label, the way that a model writes them."""
    return SEPARATOR.join(sorted(answer.classes))
