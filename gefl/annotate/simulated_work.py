"""The page's work mode with the oracle for a user, who starts from the class names alone."""

import numpy as np

from gefl.annotate.preview import fit_preview
from gefl.annotate.word_queue import WordQueue
from gefl.model.training import CountedTexts
from gefl.supervision.oracle import Oracle
from gefl.supervision.words import Keyword, Words
from gefl.support.arrays import Array

_FIRST_REFIT = 5
"""Then whenever the answers have doubled. The page refits more often, which costs too much here."""


class SimulatedWork:
    """It goes on from where it stopped, so asking for 50 words and then 100 costs 100."""

    def __init__(
        self, counted: CountedTexts, classes: tuple[str, ...], oracle: Oracle, lift: float
    ) -> None:
        self._counted, self._classes, self._oracle, self._lift = counted, classes, oracle, lift
        self._queue = WordQueue(counted)
        self._shown: list[str] = []
        self._next_refit = _FIRST_REFIT

    def first_shown(self, count: int) -> Array:
        """The columns of the first `count` words that the page would suggest."""
        while len(self._shown) < count:
            if len(self._shown) == self._next_refit:
                self._queue.learn_from(fit_preview(self._counted, self._words(), {}))
                self._next_refit *= 2
            if (term := self._queue.front(self._shown)) is None:
                break
            self._shown.append(term)
        return self._columns()[:count]

    def _columns(self) -> Array:
        return np.array([self._counted.vocabulary.columns[term] for term in self._shown], int)

    def _words(self) -> Words:
        kept = self._oracle.associations(self._columns(), self._lift)
        keywords = (
            Keyword(self._counted.vocabulary.terms[kept.columns[word]], self._classes[label])
            for word, label in np.argwhere(kept.classes)
        )
        return Words(self._classes, tuple(keywords))
