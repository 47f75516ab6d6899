"""Texts and words become a model: count once, then fit as often as the words change."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gefl.methods.registry import DEFAULT_METHOD, method_named
from gefl.model.text_model import TextModel
from gefl.supervision.knowledge import Knowledge, gather_knowledge, keyword_terms
from gefl.supervision.missing_words import describe_missing, missing_words
from gefl.supervision.words import Words
from gefl.support.arrays import Matrix
from gefl.support.errors import GeflError
from gefl.text.vocabulary import Vocabulary, build_vocabulary


class CountedTexts(NamedTuple):
    vocabulary: Vocabulary
    counts: Matrix


class Training(NamedTuple):
    """A model with what it was fitted to, which reports and suggestions draw on."""

    model: TextModel
    counts: Matrix
    knowledge: Knowledge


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
    keep = set(keyword_terms(words).values()) - {""} if words else set()
    return CountedTexts(*build_vocabulary(texts, method_named(method).settings(len(texts)), keep))


def train_on_counts(
    counted: CountedTexts,
    words: Words,
    method: str = DEFAULT_METHOD,
    labels: Mapping[int, str] | None = None,
    work_in_progress: bool = False,
) -> Training:
    """In `work_in_progress`, any number of classes may still lack words."""
    vocabulary, counts = counted
    settings_for, fit = method_named(method)
    settings = settings_for(counts.shape[0])
    knowledge = gather_knowledge(words, vocabulary, labels or {})
    if not work_in_progress:
        _refuse_unknown_classes(words, vocabulary, knowledge)
    scorer = fit(counts, vocabulary, knowledge)
    model = TextModel(knowledge.classes, vocabulary, scorer, words, method, settings)
    return Training(model, counts, knowledge)


def _refuse_unknown_classes(words: Words, vocabulary: Vocabulary, knowledge: Knowledge) -> None:
    labelled = {knowledge.classes[label] for label in set(knowledge.labels)}
    wordless = [name for name in words.wordless_classes if name not in labelled]
    if len(wordless) > 1 or len(wordless) == len(words.classes):
        raise GeflError(
            f"{words.origin}: no words for {', '.join(wordless)}. Only one class, the catch-all, "
            "can do without. Add some; `gefl suggest` proposes words."
        )
    missing = set(missing_words(words, vocabulary))
    positive = [keyword for keyword in words.keywords if not keyword.negative]
    known = labelled | {keyword.label for keyword in positive if keyword.word not in missing}
    for name in words.classes:
        if name not in known and name not in wordless:
            own = [keyword.word for keyword in positive if keyword.label == name]
            raise GeflError(
                f"{words.origin}: no word of class '{name}' is in the documents: "
                f"{describe_missing(own, vocabulary)}. Give it words that are."
            )
