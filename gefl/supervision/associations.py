"""Feature-class associations (section 4.2): which classes each labelled word points to."""

from dataclasses import dataclass

import numpy as np

from gefl.support.arrays import Array, Matrix


@dataclass(frozen=True)
class Associations:
    """Labelled words, each with the classes that it points to."""

    columns: Array
    """(words,) the labelled columns of the document matrix."""
    classes: Array
    """(words, classes) true where the word is associated with the class."""

    def __len__(self) -> int:
        return len(self.columns)

    def __getitem__(self, words: slice | Array) -> "Associations":
        return Associations(self.columns[words], self.classes[words])

    def votes(self, counts: Matrix) -> Array:
        """(documents, classes) each labelled word present votes once for each of its classes."""
        return (counts[:, self.columns] > 0) @ self.classes.astype(np.float32)

    def soft_labels(self, counts: Matrix) -> Array:
        """The votes as distributions; uniform for a document with no vote."""
        votes = self.votes(counts)
        votes[~votes.any(axis=1)] = 1
        return votes / votes.sum(axis=1, keepdims=True)
