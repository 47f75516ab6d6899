import re
from collections import Counter

import numpy as np
import pytest

from gefl.corpora.sources import EXAMPLES
from gefl.model.suggestions import Suggestions
from gefl.model.training import count_texts, train_on_counts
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
    probabilities = np.repeat([[0.99, 0.01], [0.8, 0.2], [0.01, 0.99]], 60, axis=0)
    assert topics_of(WordSuggester(counts).next_words(probabilities, [], 1), vocabulary) == [1]


def test_no_word_is_shown_twice(corpus):
    assert sorted(WordSuggester(corpus[1]).next_words(None, {0, 1}, 99)) == list(range(2, 10))


@pytest.mark.parametrize(("texts", "expected"), [([""], []), (["word"], [0])])
def test_tiny_corpora(texts, expected):
    assert WordSuggester(build_vocabulary(texts)[1]).next_words(None, [], 5).tolist() == expected


def suggestions_for(texts, keywords=None, labels=None):
    suggestions = Suggestions(counted := count_texts(texts, None, "ge-fl"))
    if keywords:
        training = train_on_counts(counted, words_from_mapping(keywords), "ge-fl", labels)
        suggestions.learn_from(training, training.model.predict(texts).probabilities)
    return suggestions


def true_classes(word, tickets):
    texts, labels = tickets
    return Counter(
        label
        for text, label in zip(texts, labels, strict=True)
        if re.search(rf"\b{word}\b", text.lower())
    )


def test_suggestions_are_new_and_belong_to_their_likely_class(tickets, keywords):
    found = suggestions_for(tickets[0], keywords).words(8)
    assert len(found) == 8
    for word, documents, likely_class in found:
        classes = true_classes(word, tickets)
        assert classes.total() == documents
        assert classes[likely_class] > documents / 2
        assert not any(word[:5] == known[:5] for known in keywords[likely_class])


def test_the_class_with_the_poorest_keywords_is_served_first(tickets, keywords):
    suggestions = suggestions_for(tickets[0], keywords | {"delivery": ["courier"]})
    assert suggestions.weakest_classes()[0] == "delivery"
    assert true_classes(suggestions.words(1)[0].word, tickets).most_common(1)[0][0] == "delivery"


def test_words_for_one_class(tickets, keywords):
    for found in suggestions_for(tickets[0], keywords).words(5, "faults"):
        assert true_classes(found.word, tickets).most_common(1)[0][0] == "faults"


def test_no_word_is_sought_for_the_catch_all(tickets, keywords):
    del keywords["faults"]
    found = suggestions_for(tickets[0], keywords | {"other": []}).words(6)
    assert "other" not in {suggestion.likely_class for suggestion in found}


def test_forms_pieces_and_numbers_are_not_suggested():
    texts = ["parcel parcels 2024", "refund refunds", "足球", "足球，基金", "基金"] * 5
    found = {suggestion.word for suggestion in suggestions_for(texts).words(9, answered=["Refund"])}
    assert found in ({"parcel", "足球", "基金"}, {"parcels", "足球", "基金"})


def test_the_command(gefl, tickets):
    arguments = "suggest", EXAMPLES / "tickets.csv", "--words", EXAMPLES / "words.yaml"
    arguments += "--method", "ge-fl", "--top", 3
    words = gefl(*arguments, "--class", "Billing").stdout.splitlines()
    assert [line.split()[-1] for line in words[1:]] == ["billing"] * 3
    header, *documents = gefl(*arguments, "--documents").stdout.splitlines()
    assert header.split() == ["id", "likely", "class", "text"]
    first_lines = [line for line in documents if line.startswith("generated-")]
    assert len(first_lines) == 3
    assert all(any(text[:20] in line for text in tickets[0]) for line in first_lines)
    assert "Did you mean 'billing'" in gefl(*arguments, "--class", "biling", status=2).stderr
