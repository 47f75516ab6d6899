"""The page's work mode with the oracle for a user, who starts from the class names alone."""

import numpy as np

from gefl.annotate.word_queue import WordQueue
from gefl.model.training import CountedTexts, train_on_counts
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
                self._refit()
                self._next_refit *= 2
            kept = {keyword.word for keyword in self._words().keywords}
            if (term := self._queue.front(kept, set(self._shown) - kept)) is None:
                break
            self._shown.append(term)
        return self._columns()[:count]

    def _refit(self) -> None:
        """The paper's model stands in for the page's, once there are two classes to tell apart."""
        words = self._words()
        if len({keyword.label for keyword in words.keywords}) > 1:
            training = train_on_counts(self._counted, words, "ge-fl", work_in_progress=True)
            probabilities = training.predictions.probabilities
            self._queue.learn_from(training, probabilities)

    def _columns(self) -> Array:
        return np.array([self._counted.vocabulary.columns[term] for term in self._shown], int)

    def _words(self) -> Words:
        kept = self._oracle.associations(self._columns(), self._lift)
        keywords = (
            Keyword(self._counted.vocabulary.terms[kept.columns[word]], self._classes[label])
            for word, label in np.argwhere(kept.classes)
        )
        return Words(self._classes, tuple(keywords))
