"""Which words or documents to ask a person about next."""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gefl.keywords.patterns import Pattern, Patterns
from gefl.model.corpus import CountedTexts
from gefl.model.document_suggester import doubt_of, next_documents
from gefl.model.training import Training
from gefl.model.word_suggester import WordSuggester, weakness
from gefl.supervision.knowledge import classes_of
from gefl.supervision.words import Words
from gefl.support.arrays import Array
from gefl.support.errors import GeflError, did_you_mean

_LEAST_DOUBT = 1e-6  # Even a document of which the model is certain can be asked about, last.


class SuggestedWord(NamedTuple):
    """A word to label, with the number of documents that it would match as a keyword."""

    word: str
    documents: int
    likely_class: str
    """Empty before there is a model."""


class SuggestedDocument(NamedTuple):
    """A document to label, by its position."""

    row: int
    likely_class: str
    """Empty before there is a model."""


class _Guide(NamedTuple):
    """What suggestions take from a model."""

    language: str
    probabilities: Array | None = None
    training: Training | None = None
    classes: tuple[str, ...] = ()
    catch_all: int | None = None
    keywords: Collection[str] = ()


class Suggestions:
    """What to label next in the `counted` texts. `gefl suggest` and the page both ask here."""

    def __init__(self, counted: CountedTexts) -> None:
        self._counted = counted
        self._guide = _Guide(counted.corpus.languages.main)

    @cached_property
    def _suggester(self) -> WordSuggester:
        (vocabulary, counts), corpus = self._counted, self._counted.corpus
        return WordSuggester(counts, vocabulary.terms, corpus.index.texts, corpus.languages.notable)

    def learn_from(self, training: Training, probabilities: Array) -> None:
        """Follow a model of these texts, given its probabilities for them. Any thread may call."""
        words, knowledge = training.model.words, training.knowledge
        self._guide = _Guide(
            words.language,
            probabilities,
            training,
            knowledge.classes,
            knowledge.catch_all,
            {keyword.word for keyword in words.keywords},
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
        guide = self._guide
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
        suggested = []
        for term in (self._counted.vocabulary.terms[column] for column in columns):
            rows = self._counted.index.rows_with(Patterns([Pattern(term)], guide.language))
            suggested.append(SuggestedWord(term, len(rows), _likely_class(rows, guide)))
        return suggested

    def covers(self, keywords: Collection[str], word: str) -> bool:
        """Whether a suggested `word` is a form or a piece of one of `keywords`."""
        forms = self._suggester.forms_of(keywords, self._guide.language)
        return word in (self._counted.vocabulary.terms[column] for column in forms)

    def documents(
        self, count: int, for_class: str | None = None, skipped: Collection[int] = ()
    ) -> list[SuggestedDocument]:
        """Up to `count` documents that have no label yet, best first. Copies are given once.

        Args:
            count: How many to give.
            for_class: The class to find documents for; by default all.
            skipped: The positions of documents to leave out.
        """
        guide, training = self._guide, self._guide.training
        sample = (training and training.features.sample) or self._counted.corpus.sample
        embedded = training and training.features.embedded
        points = embedded.places if embedded else sample.latent.coordinates(power=0.5)
        doubt, labelled = (np.diff(sample.counts.indptr) > 0) * 1.0, np.zeros(0, int)
        if training and guide.probabilities is not None:
            probabilities = guide.probabilities[sample.rows]
            doubt = doubt_of(probabilities, training.model.multi_label) + _LEAST_DOUBT
            doubt *= training.predictions.known[sample.rows]
            if for_class is not None:
                doubt *= probabilities[:, guide.classes.index(for_class)]
            labelled = training.knowledge.labelled_rows
        places = np.arange(len(sample))
        doubt[np.isin(places, sample.place_of_row[list(skipped)])] = 0
        answered = np.intersect1d(places, sample.place_of_row[labelled])
        rows = sample.rows[next_documents(points, doubt, answered, count)]
        return [SuggestedDocument(row, _likely_class([row], guide)) for row in rows.tolist()]


def class_named(name: str, words: Words) -> str:
    """The class that a user means, in whatever case."""
    classes = classes_of(words)
    if found := next((c for c in classes if c.casefold() == name.casefold()), None):
        return found
    raise GeflError(f"{words.origin} has no class '{name}'. {did_you_mean(name, classes)}")


def _likely_class(rows: Array | list[int], guide: _Guide) -> str:
    if guide.probabilities is None:
        return ""
    return guide.classes[guide.probabilities[rows].sum(axis=0).argmax()]


def _numbered(name: str | None, guide: _Guide) -> list[int] | None:
    return None if name is None else [guide.classes.index(name)]
