"""The order in which words are asked about, on the page and in the simulation of it."""

from collections.abc import Collection

from gefl.annotate.preview import Preview
from gefl.model.training import CountedTexts
from gefl.model.word_suggester import WordSuggester


class WordQueue:
    """The word in front stays there until it is answered, whatever the model learns meanwhile."""

    def __init__(self, counted: CountedTexts) -> None:
        self._vocabulary = counted.vocabulary
        self._suggester = WordSuggester(counted.counts)
        self._preview: Preview | None = None
        self._front: str | None = None

    def learn_from(self, preview: Preview | None) -> None:
        self._preview = preview

    def front(self, answered: Collection[str]) -> str | None:
        """None when no word is left."""
        if self._front is None or self._front in answered:
            columns, preview = self._vocabulary.columns, self._preview
            chosen = self._suggester.next_words(
                preview.predictions.probabilities if preview else None,
                [columns[term] for term in answered if term in columns],
            )
            self._front = self._vocabulary.terms[chosen[0]] if len(chosen) else None
        return self._front
