"""What training says about the keywords."""

import runpy
from pathlib import Path

import pytest

from gefl.evaluation.diagnosis import doubtful_words
from gefl.model.training import train
from gefl.render.keyword_report import boilerplate_warnings, keyword_matches, keyword_warnings
from gefl.supervision.words import words_from_mapping

ADVICE = Path(__file__).parents[2] / "scripts" / "keyword_advice.py"


def trained(texts, keywords):
    return train(texts, words_from_mapping(keywords), "ge-fl")


def test_the_report_counts_the_documents_of_each_form():
    texts = ["refund refund", "Refund, refunds", "no refund", "IT parcels", "it"]
    keywords = {"a": ["Refund"], "b": ["no refund", {"word": "IT", "exact": True}, "parc*", "zzz"]}
    assert keyword_matches(trained(texts, keywords)).splitlines()[1:] == [
        "a",
        "  Refund: refund 2, refunds 1",
        "b",
        "  no refund: no refund 1",
        "  IT (exact): IT 1",
        "  parc*: parcels 1",
    ]


def test_a_keyword_that_a_longer_one_always_outdoes_is_not_called_absent():
    training = trained(["credit card", "parcel"], {"a": ["credit card"], "b": ["card", "parcel"]})
    (warning,) = keyword_warnings(training)
    assert "'card' (except where 'credit card' matches)" in warning


@pytest.mark.parametrize("method", ["auto", "ge-fl"])
def test_a_keyword_from_a_footer_is_named_with_the_footer(tickets, keywords, method):
    footer = "Track your parcels in the Acme app"
    training = train([f"{t}\n{footer}" for t in tickets[0]], words_from_mapping(keywords), method)
    warnings = list(boilerplate_warnings(training))
    assert [warning.split()[0] for warning in warnings] == ["'tracking'", "'parcel'"]
    assert footer in warnings[0]


def test_a_word_that_is_everywhere_comes_before_a_wrong_one(tickets, keywords):
    keywords["account"] += [keywords["delivery"].pop(0), "the"]
    everywhere, wrong, *_ = doubtful_words(trained(tickets[0], keywords))
    assert (everywhere.term, wrong.term) == ("the", "parcel")
    assert "of the documents" in everywhere.reason
    assert "words of delivery" in wrong.reason


@pytest.mark.parametrize(
    ("task", "corpus"), [("ng17-names", "20news-bydate"), ("ag-names", "ag-news")]
)
def test_against_true_labels_good_words_pass_and_planted_ones_do_not(need_corpus, task, corpus):
    need_corpus(corpus)
    advice = runpy.run_path(ADVICE)
    counted, words, truth = advice["load"](task)
    vocabulary, counts = counted.with_keywords(words)
    assert not advice["misplaced_words"](
        counts, advice["gather_knowledge"](words, vocabulary, {}).associations
    )
    found = advice["warnings"](counted, words, truth)
    assert found["of them found"] > found["planted words"] / 2
