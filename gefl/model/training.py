"""Texts and words become a model: count once, then fit as often as the words change."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from gefl.methods.registry import DEFAULT_METHOD, method_named
from gefl.model.text_model import TextModel
from gefl.supervision.knowledge import Knowledge, gather_knowledge
from gefl.supervision.missing_words import describe_missing, missing_words
from gefl.supervision.words import Words
from gefl.support.arrays import Matrix
from gefl.support.errors import GeflError
from gefl.text.index import TextIndex
from gefl.text.patterns import Patterns
from gefl.text.vocabulary import TextSettings, Vocabulary, build_vocabulary


@dataclass(frozen=True)
class CountedTexts:
    """Texts as counts. It unpacks into the vocabulary and the counts."""

    vocabulary: Vocabulary
    counts: Matrix
    index: TextIndex | None = None
    """The texts, to search for new keywords. Without it, a keyword must be one of the terms."""
    settings: TextSettings = TextSettings()  # noqa: RUF009

    def __iter__(self) -> Iterator[Any]:
        return iter((self.vocabulary, self.counts))

    def with_keywords(self, words: Words) -> "CountedTexts":
        """The same texts, with a column for each of these keywords that occurs."""
        if not self.index or (not words.literal and words.patterns == self.vocabulary.patterns):
            return self
        return _counted(self.index, words, self.settings)


@dataclass(frozen=True)
class Training:
    """A model with what it was fitted to. It unpacks into the model, counts and knowledge."""

    model: TextModel
    counted: CountedTexts
    knowledge: Knowledge

    @property
    def counts(self) -> Matrix:
        return self.counted.counts

    def __iter__(self) -> Iterator[Any]:
        return iter((self.model, self.counts, self.knowledge))


def train(
    texts: Sequence[str],
    words: Words,
    method: str = DEFAULT_METHOD,
    labels: Mapping[int, str] | None = None,
) -> Training:
    """`labels` gives the classes of some of the texts, by position."""
    return train_on_counts(count_texts(texts, words, method), words, method, labels)


def count_texts(
    texts: Sequence[str], words: Words | None, method: str = DEFAULT_METHOD
) -> CountedTexts:
    """The counts that `method` trains on. Every keyword that occurs has a column."""
    return _counted(TextIndex(texts), words, method_named(method).settings(len(texts)))


def train_on_counts(
    counted: CountedTexts,
    words: Words,
    method: str = DEFAULT_METHOD,
    labels: Mapping[int, str] | None = None,
    work_in_progress: bool = False,
) -> Training:
    """`words` need not be those that were counted. In `work_in_progress`, none need occur."""
    vocabulary, counts = counted = counted.with_keywords(words)
    settings_for, fit = method_named(method)
    if not counted.index and not vocabulary.patterns:
        words = replace(words, literal=True)
    knowledge = gather_knowledge(words, vocabulary, labels or {})
    if not work_in_progress:
        _refuse_to_guess(words, vocabulary, knowledge)
    scorer = fit(counts, vocabulary, knowledge)
    settings = settings_for(counts.shape[0])
    model = TextModel(knowledge.classes, vocabulary, scorer, words, method, settings)
    return Training(model, counted, knowledge)


def _counted(index: TextIndex, words: Words | None, settings: TextSettings) -> CountedTexts:
    if words and words.literal:
        found = build_vocabulary(index.texts, settings, set(words.terms.values()) - {""})
    else:
        found = index.count(settings, words.patterns if words else Patterns())
    return CountedTexts(*found, index, settings)


def _refuse_to_guess(words: Words, vocabulary: Vocabulary, knowledge: Knowledge) -> None:
    if knowledge.associations.classes.any() or len(knowledge.labels):
        return
    if missing := missing_words(words, vocabulary):
        raise GeflError(
            f"{words.origin}: none of the words is in the documents: "
            f"{describe_missing(missing, vocabulary)}. Give words that are."
        )
    if not len(knowledge.associations):
        raise GeflError(
            f"{words.origin}: no words for {', '.join(words.classes)}. "
            "Add some; `gefl suggest` proposes words."
        )
