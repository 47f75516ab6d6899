import numpy as np
import pytest

from gefl.model.suggestions import suggest
from gefl.model.word_suggester import WordSuggester
from gefl.supervision.words import words_from_mapping
from gefl.text.vocabulary import build_vocabulary

TOPICS = [["puck", "rink", "goalie"], ["orbit", "rocket", "moon"], ["flour", "oven", "dough"]]


@pytest.fixture(scope="module")
def corpus():
    """Sixty documents on each topic. 'thing' is the commonest word, and belongs to none."""
    rng = np.random.default_rng(0)
    texts = [" ".join(["thing", *rng.choice(topic, 2)]) for topic in TOPICS for _ in range(60)]
    return build_vocabulary(texts)


def topics_of(columns, vocabulary):
    topic_of = {word: number for number, topic in enumerate(TOPICS) for word in topic}
    return sorted(topic_of[vocabulary.terms[column]] for column in columns)


def test_the_first_words_cover_every_topic(corpus):
    vocabulary, counts = corpus
    assert topics_of(WordSuggester(counts).next_words(None, [], 3), vocabulary) == [0, 1, 2]


def test_words_come_from_where_the_model_is_unsure(corpus):
    vocabulary, counts = corpus
    probabilities = np.repeat([[0.99, 0.01], [0.5, 0.5], [0.01, 0.99]], 60, axis=0)
    assert topics_of(WordSuggester(counts).next_words(probabilities, [], 2), vocabulary) == [1, 1]


def test_no_word_is_shown_twice(corpus):
    assert sorted(WordSuggester(corpus[1]).next_words(None, {0, 1}, 99)) == list(range(2, 10))


@pytest.mark.parametrize(("texts", "expected"), [([""], []), (["word"], [0])])
def test_tiny_corpora(texts, expected):
    assert WordSuggester(build_vocabulary(texts)[1]).next_words(None, [], 5).tolist() == expected


def test_suggestions_are_new_and_lean_to_the_true_class(tickets, keywords):
    found = suggest(tickets[0], words_from_mapping(keywords), 8)
    assert len(found) == 8
    for word, _, likely_class in found:
        labels = [label for text, label in zip(*tickets, strict=True) if word in text.lower()]
        assert labels.count(likely_class) >= 0.8 * max(map(labels.count, labels))
        assert word not in keywords[likely_class]
