"""The order in which words are asked about, on the page and in the simulation of it."""

from collections.abc import Collection

from gefl.model.suggestions import Suggestions
from gefl.model.training import CountedTexts, Training
from gefl.support.arrays import Array


class WordQueue:
    """The word in front stays there until it is answered, whatever the model learns meanwhile.

    The more of its words are skipped, the more it keeps to those that the model gives to one
    class. While they are accepted it explores, since a young model would confirm its own mistakes.
    """

    def __init__(self, counted: CountedTexts) -> None:
        self._suggestions = Suggestions(counted)
        self._front: str | None = None
        self._offered: set[str] = set()
        self._answered: set[str] = set()

    def learn_from(self, training: Training, probabilities: Array) -> None:
        self._suggestions.learn_from(training, probabilities)

    def front(self, keywords: Collection[str], skipped: Collection[str]) -> str | None:
        """Never a form of a word that has been answered. None when no word is left."""
        answered = {*keywords, *skipped}
        new, self._answered = answered - self._answered, answered
        if self._front is None or (new and self._suggestions.covers(new, self._front)):
            accepted = len(self._offered.intersection(keywords))
            caution = 1 - accepted / (len(self._offered) + 1)
            found = self._suggestions.words(1, answered=answered, caution=caution)
            self._front = found[0].word if found else None
            self._offered.update(suggestion.word for suggestion in found)
        return self._front
