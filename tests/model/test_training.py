"""What users can say about their classes. Every method must honour all of it."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from gefl import GEClassifier
from gefl.evaluation.diagnosis import doubtful_words
from gefl.methods.registry import METHODS
from gefl.model.explanation import learned_words
from gefl.model.training import count_texts, train, train_on_counts
from gefl.render.keyword_report import keyword_warnings
from gefl.render.training_report import training_alarms, training_report
from gefl.supervision.words import words_from_mapping
from gefl.support.errors import GeflError


@pytest.fixture(params=METHODS)
def fit(request):
    def fit(texts, keywords, labels=None):
        return train(texts, words_from_mapping(keywords), request.param, labels).model

    return fit


def accuracy(model, texts, labels):
    expected = [label if label in model.classes else "other" for label in labels]
    return np.mean(np.array(model.predict(texts).labels()) == expected)


def mean_probability(model, texts, word, label):
    probabilities = model.predict([text for text in texts if word in text.lower()]).probabilities
    return probabilities[:, model.classes.index(label)].mean()


def test_documents_without_keywords_are_classified_too(fit, tickets, keywords):
    assert accuracy(fit(tickets[0], keywords), *tickets) > 0.9


def test_ge_fl_is_the_papers_model(tickets):
    texts = tickets[0]
    words = replace(words_from_mapping({"a": ["parcel"], "b": ["invoice"]}), literal=True)
    model = train(texts, words, "ge-fl").model
    counts = CountVectorizer(vocabulary=model.vocabulary.terms).transform(texts)
    column = model.vocabulary.columns
    paper = GEClassifier({column["parcel"]: [0.9, 0.1], column["invoice"]: [0.1, 0.9]}).fit(counts)
    assert model.predict(texts).probabilities == pytest.approx(
        paper.predict_proba(counts), abs=0.01
    )


@pytest.mark.parametrize(
    ("keyword", "written"),
    [
        ("no", "No"),
        ("on", "ON"),
        ("1984", "1984"),
        ("c++", "C++"),
        ("covid-19", "COVID-19"),
        ("credit card", "Credit\ncard"),
        ("Straße", "STRASSE"),
        ("café", "cafe\u0301"),
    ],
)
def test_awkward_keywords_are_found_even_once(fit, keyword, written):
    texts = [f"{written} alpha beta", "alpha beta", "c covid card gamma", "gamma delta", "delta"]
    model = fit(texts, {"a": [keyword], "b": ["gamma"]})
    assert model.predict([written, "gamma"]).labels() == ["a", "b"]


@pytest.mark.parametrize(
    ("keywords", "texts"),
    [
        (["Überweisung", "Paket"], ["ÜBERWEISUNG Gebühr", "Gebühr", "Paket Bote", "Bote"]),
        (["क्रिकेट", "चुनाव"], ["क्रिकेट खिलाड़ी", "खिलाड़ी", "चुनाव मंत्री", "मंत्री"]),
        (["足球比赛", "股市"], ["足球比赛的球员", "球员受伤", "今天股市基金", "基金上涨"]),
        (["サッカー", "株価"], ["サッカーの選手", "選手", "株価と銀行", "銀行"]),
    ],
    ids=["German", "Hindi", "Chinese", "Japanese"],
)
def test_other_languages(fit, keywords, texts):
    model = fit(texts * 5, {"a": keywords[:1], "b": keywords[1:]})
    assert model.predict(texts).labels() == ["a", "a", "b", "b"]


def test_order_does_not_matter(fit, tickets, keywords):
    backwards = {name: words[::-1] for name, words in reversed(keywords.items())}
    one, other = (fit(tickets[0], k).predict(tickets[0]) for k in (keywords, backwards))
    assert one.classes == other.classes
    assert np.array_equal(one.probabilities, other.probabilities)


def test_a_word_under_several_classes(fit):
    texts = ["apple fruit", "apple laptop", "fruit pear", "laptop mouse", "car wheel"] * 8
    model = fit(texts, {"food": ["apple", "fruit"], "it": ["apple", "laptop"], "road": ["car"]})
    food, it, road = model.predict(["apple"]).probabilities[0]
    assert food == pytest.approx(it, abs=0.05)
    assert road < food


def test_a_catch_all_class(fit, tickets, keywords):
    del keywords["faults"]
    assert accuracy(fit(tickets[0], {**keywords, "other": []}), *tickets) > 0.85


def test_one_class_against_the_rest(fit, tickets, keywords):
    model = fit(tickets[0], {"billing": keywords["billing"]})
    assert model.classes == ("billing", "other")
    assert accuracy(model, *tickets) > 0.85


def test_a_negative_word_rules_out_one_class_and_leaves_the_rest_open(fit, tickets, keywords):
    texts = tickets[0]
    plain = fit(texts, keywords)
    keywords["billing"] = {"words": keywords["billing"], "not": ["payment", "profile"]}
    model = fit(texts, keywords)
    before, after = (mean_probability(m, texts, "payment", "billing") for m in (plain, model))
    assert after < before - 0.1
    assert mean_probability(model, texts, "profile", "account") > 0.5


def test_strength_settles_a_conflict(fit):
    texts = ["red blue"] * 10 + ["green"] * 10 + ["black"] * 10
    for strength, winner in (5, "a"), (0.2, "b"):
        keywords = {"a": ["green", {"word": "red", "strength": strength}], "b": ["blue", "black"]}
        assert fit(texts, keywords).predict(["red blue"]).labels() == [winner]


def test_an_explicit_distribution_is_met(tickets, keywords):
    keywords["account"].append({"word": "payment", "probability": 0.6, "strength": 50})
    model = train(tickets[0], words_from_mapping(keywords), "ge-fl").model
    assert mean_probability(model, tickets[0], "payment", "account") == pytest.approx(0.6, abs=0.03)


def test_a_known_share_is_met(fit, tickets, keywords):
    keywords["billing"] = {"words": keywords["billing"], "share": 0.5}
    probabilities = fit(tickets[0], keywords).predict(tickets[0]).probabilities
    assert probabilities[:, 1].mean() == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize(
    "wordless", [["billing", "faults"], ["account", "billing", "delivery", "faults"]]
)
def test_labelled_documents_stand_in_for_words(fit, tickets, keywords, wordless):
    labels = dict(enumerate(tickets[1][:60]))
    model = fit(tickets[0], keywords | {name: [] for name in wordless}, labels)
    assert accuracy(model, *tickets) > 0.85


def test_a_document_with_no_known_word_gets_no_label(model):
    predictions = model.predict(["", "zzyzx", "invoice"])
    assert predictions.labels() == ["", "", "billing"]
    assert predictions.confidence[:2].tolist() == [0, 0]


@pytest.mark.parametrize(
    ("change", "labels", "message"),
    [
        ({"billing": {"words": ["Refund"], "not": ["refund"]}}, {}, "both for and against"),
        ({}, {0: "biling"}, "Did you mean 'billing'"),
    ],
)
def test_mistakes(fit, tickets, keywords, change, labels, message):
    with pytest.raises(GeflError, match=message):
        fit(tickets[0], keywords | change, labels)


def test_counts_serve_again_while_classes_still_lack_words(tickets):
    words = words_from_mapping({"a": ["invoice"], "b": [], "c": []})
    training = train_on_counts(count_texts(tickets[0], None), words, work_in_progress=True)
    assert training.model.predict(["invoice"]).labels() == ["a"]


def test_the_report_gives_coverage_and_share():
    texts = ["apple pie", "pie", "car wheel", "car", "zebra car"]
    training = train(
        texts, words_from_mapping({"food": ["apple"], "road": ["car", "weel"]}), "ge-fl"
    )
    assert [line.split() for line in training_report(training).splitlines()[3:5]] == [
        ["food", "1", "20.0%", "40.0%"],
        ["road", "1", "60.0%", "60.0%"],
    ]
    assert not list(training_alarms(training))
    assert list(keyword_warnings(training)) == ["In no document, so unused: 'weel' (near: wheel)."]


def test_a_misplaced_word_is_pointed_out(tickets, keywords):
    assert doubtful_words(train(tickets[0], words_from_mapping(keywords))) == []
    keywords["account"].append(keywords["delivery"].pop(0))
    worst = doubtful_words(train(tickets[0], words_from_mapping(keywords)))[0]
    assert worst.term == "parcel"
    assert "words of delivery" in worst.reason


def test_new_keywords_are_counted_when_training_again(tickets, keywords):
    counted = count_texts(tickets[0], words_from_mapping(keywords))
    keywords["billing"] += ["my card", "pay*"]
    words = words_from_mapping(keywords)
    again, fresh = train_on_counts(counted, words), train(tickets[0], words)
    assert {"my card", "pay*"} <= set(again.model.vocabulary.terms)
    assert np.array_equal(again.model.scorer.linear.weights, fresh.model.scorer.linear.weights)


def test_classes_whose_words_are_all_absent_get_one_warning(tickets, keywords):
    words = words_from_mapping(keywords | {"billing": ["invoce"], "legal": ["lawsuit"]})
    (warning,) = (w for w in keyword_warnings(train(tickets[0], words)) if "no document" in w)
    assert "'invoce' (near: invoice" in warning
    assert "no keyword for billing, legal" in warning


def test_a_described_class_is_not_the_catch_all(tickets, keywords):
    words = words_from_mapping(keywords | {"legal": {"description": "Lawsuits"}, "misc": []})
    knowledge = train(tickets[0], words, "ge-fl").knowledge
    assert knowledge.classes[knowledge.catch_all] == "misc"
    assert knowledge.descriptions[knowledge.classes.index("legal")] == "Lawsuits"


def test_pieces_of_a_keyword_are_not_among_the_learned_words(fit):
    texts = ["本届世界杯，球员", "世界杯，球员", "股市，基金", "股市，基金"] * 5
    learned = learned_words(fit(texts, {"a": ["世界杯"], "b": ["股市"]}))["a"]
    terms = [evidence.term for evidence in learned]
    assert "世界杯" in terms
    assert not {"世界", "界杯", "杯", "届世界"} & set(terms)
    assert len({"球员", "球", "员"} & set(terms)) in (1, 2)


def test_a_name_that_occurs_is_a_keyword_and_one_that_does_not_is_no_catch_all(tickets):
    words = words_from_mapping({"account": [], "delivery": [], "zebra": []})
    training = train(tickets[0], words)
    assert [keyword.word for keyword in training.model.words.keywords] == ["account", "delivery"]
    assert training.knowledge.catch_all is None
