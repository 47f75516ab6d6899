"""Which words or documents to ask a person about next."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from gefl.keywords.spelling import ENGLISH
from gefl.model.training import CountedTexts, Training
from gefl.model.word_suggester import WordSuggester, weakness
from gefl.supervision.knowledge import classes_of
from gefl.supervision.references import class_given_word
from gefl.supervision.words import Words
from gefl.support.arrays import Array
from gefl.support.errors import GeflError, did_you_mean


class SuggestedWord(NamedTuple):
    word: str
    documents: int
    likely_class: str
    """Empty before there is a model."""


class SuggestedDocument(NamedTuple):
    row: int
    likely_class: str
    """Empty before there is a model."""


class _Guide(NamedTuple):
    """What suggestions take from a model."""

    probabilities: Array | None = None
    classes: tuple[str, ...] = ()
    catch_all: int | None = None
    keywords: Collection[str] = ()
    labelled_rows: Collection[int] = ()
    language: str = ENGLISH


class Suggestions:
    """What to label next in the `counted` texts. `gefl suggest` and the page both ask here."""

    def __init__(self, counted: CountedTexts) -> None:
        self._counted = counted
        self._suggester = WordSuggester(counted.counts, counted.vocabulary.terms)
        self._guide = _Guide()

    def learn_from(self, training: Training, probabilities: Array) -> None:
        """Follow a model of these texts, given its probabilities for them. Any thread may call."""
        words, knowledge = training.model.words, training.knowledge
        self._guide = _Guide(
            probabilities,
            knowledge.classes,
            knowledge.catch_all,
            {keyword.word for keyword in words.keywords},
            knowledge.labelled_rows.tolist(),
            words.language,
        )

    def weakest_classes(self) -> list[str]:
        """The classes but the catch-all, those of which the model is least sure first."""
        guide = self._guide
        if guide.probabilities is None:
            return []
        order = np.argsort(-weakness(guide.probabilities), kind="stable")
        return [guide.classes[number] for number in order if number != guide.catch_all]

    def words(
        self,
        count: int,
        for_class: str | None = None,
        answered: Collection[str] | None = None,
        caution: float = 1,
    ) -> list[SuggestedWord]:
        """Up to `count` words, best first.

        Args:
            count: How many to give.
            for_class: The class to find words for; by default all, and the weakest most.
            answered: Words to leave out in all their forms; by default the model's keywords.
            caution: As in `WordSuggester.next_words`.
        """
        guide, (vocabulary, counts) = self._guide, self._counted
        answered = guide.keywords if answered is None else answered
        # A word would put an end to the catch-all.
        others = [number for number in range(len(guide.classes)) if number != guide.catch_all]
        columns = self._suggester.next_words(
            guide.probabilities,
            self._suggester.forms_of(answered, guide.language),
            count,
            _numbered(for_class, guide) or others or None,
            guide.language,
            caution,
        )
        own, likely = counts[:, columns], [""] * len(columns)
        if guide.probabilities is not None:
            leanings = class_given_word(own, guide.probabilities, "presence")
            likely = [guide.classes[number] for number in leanings.argmax(axis=1)]
        terms = [vocabulary.terms[column] for column in columns]
        return list(map(SuggestedWord, terms, (own > 0).sum(axis=0).tolist(), likely))

    def covers(self, keywords: Collection[str], word: str) -> bool:
        """Whether a suggested `word` is a form or a piece of one of `keywords`."""
        forms = self._suggester.forms_of(keywords, self._guide.language)
        return word in (self._counted.vocabulary.terms[column] for column in forms)

    def documents(self, count: int, for_class: str | None = None) -> list[SuggestedDocument]:
        """Up to `count` documents that have no label yet, best first."""
        guide = self._guide
        rows = self._suggester.next_documents(
            guide.probabilities, guide.labelled_rows, count, _numbered(for_class, guide)
        )
        likely = [""] * len(rows)
        if guide.probabilities is not None:
            likely = [guide.classes[n] for n in guide.probabilities[rows].argmax(axis=1)]
        return list(map(SuggestedDocument, rows.tolist(), likely))


def class_named(name: str, words: Words) -> str:
    """The class that a user means, in whatever case."""
    classes = classes_of(words)
    if found := next((c for c in classes if c.casefold() == name.casefold()), None):
        return found
    raise GeflError(f"{words.origin} has no class '{name}'. {did_you_mean(name, classes)}")


def _numbered(name: str | None, guide: _Guide) -> list[int] | None:
    return None if name is None else [guide.classes.index(name)]
