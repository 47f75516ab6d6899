"""Which words to ask a person about next."""

from collections.abc import Sequence
from typing import NamedTuple

from gefl.methods.registry import DEFAULT_METHOD
from gefl.model.training import count_texts, train_on_counts
from gefl.model.word_suggester import WordSuggester
from gefl.supervision.lda import lda_candidates
from gefl.supervision.references import class_given_word
from gefl.supervision.words import Words
from gefl.text.vocabulary import document_frequencies


class Suggestion(NamedTuple):
    word: str
    documents: int
    likely_class: str
    """Empty before there is a model."""


def suggest(
    texts: Sequence[str], words: Words | None, count: int, method: str = DEFAULT_METHOD
) -> list[Suggestion]:
    """By LDA while no keyword occurs; then by what the model would learn most from."""
    # The paper's terms, which hold no numbers, make the better topics.
    vocabulary, counts = counted = count_texts(texts, words, method if words else "ge-fl")
    training = train_on_counts(counted, words, method, work_in_progress=True) if words else None
    if training and len(shown := training.knowledge.associations.columns):
        probabilities = training.model.predict_counts(counts).probabilities
        columns = WordSuggester(counts).next_words(probabilities, shown, count)
        leanings = class_given_word(counts[:, columns], probabilities, "presence")
        classes = [training.model.classes[number] for number in leanings.argmax(axis=1)]
    else:
        columns = lda_candidates(counts)[:count]
        classes = [""] * len(columns)
    terms = [vocabulary.terms[column] for column in columns]
    return list(map(Suggestion, terms, document_frequencies(counts)[columns].tolist(), classes))
