import io
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.ensemble import VotingClassifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from gefl import KeywordClassifier


def test_clone_pipeline_and_series(tickets, keywords):
    frame = pd.DataFrame({"text": tickets[0]}, index=range(600, 0, -1))
    pipeline = make_pipeline(FunctionTransformer(lambda f: f["text"]), KeywordClassifier(keywords))
    assert cross_val_score(clone(pipeline), frame, tickets[1], cv=2).min() > 0.85


def test_labels_are_used_only_on_request(tickets, keywords):
    texts, wrong = tickets[0], ["faults", None] * 300
    unlabelled = KeywordClassifier(keywords).fit(texts).predict_proba(texts)
    assert np.array_equal(
        KeywordClassifier(keywords).fit(texts, wrong).predict_proba(texts), unlabelled
    )
    misled = KeywordClassifier(keywords, "ge-fl", use_labels=True).fit(texts, wrong)
    assert np.mean(misled.predict(texts) == "faults") > 0.5


def test_classes_keep_their_type_and_order(tickets):
    classifier = KeywordClassifier({10: ["invoice"], 2: ("parcel",)}).fit(iter(tickets[0]))
    assert classifier.classes_.tolist() == [2, 10]
    assert classifier.predict(["invoice", "parcel"]).tolist() == [10, 2]


def test_missing_texts_are_unknown(tickets, keywords):
    classifier = KeywordClassifier(keywords).fit(tickets[0])
    texts = pd.Series(["invoice", None], dtype="string")
    assert classifier.has_known_words(texts).tolist() == [True, False]
    assert classifier.predict_proba(texts)[1] == pytest.approx(0.25)
    assert classifier.predict([]).shape == (0,)


def test_saving_and_pickling(tickets, keywords, tmp_path):
    classifier = KeywordClassifier(keywords).fit(tickets[0])
    expected = classifier.predict(tickets[0])
    classifier.save(tmp_path / "m.gefl")
    for copy in KeywordClassifier.load(tmp_path / "m.gefl"), pickle.loads(pickle.dumps(classifier)):
        assert np.array_equal(copy.predict(tickets[0]), expected)


def test_misuse(tickets, keywords):
    with pytest.raises(NotFittedError):
        KeywordClassifier(keywords).predict(["invoice"])
    with pytest.raises(ValueError, match="one text for each document"):
        KeywordClassifier(keywords).fit("a single string")
    keywords["billing"].append("paymant")
    with pytest.warns(UserWarning, match="near: payment"):
        KeywordClassifier(keywords).fit(tickets[0])


def test_numbered_classes_come_back_from_a_file(tickets, keywords):
    numbered = dict(zip([10, 2, 1, 0], keywords.values(), strict=True))
    classifier = KeywordClassifier(numbered).fit(tickets[0])
    classifier.save(file := io.BytesIO())
    again = KeywordClassifier.load(file)
    assert again.classes_.tolist() == [0, 1, 2, 10]
    assert np.array_equal(again.predict_proba(tickets[0]), classifier.predict_proba(tickets[0]))
    against_rest = KeywordClassifier({1: keywords["billing"]}).fit(tickets[0])
    assert against_rest.predict(["invoice refund", "parcel courier"]).tolist() == [1, 0]


def test_minus_one_is_no_label_unless_it_is_a_class(tickets, keywords):
    texts, two = tickets[0], [keywords["billing"], keywords["delivery"]]
    plain = KeywordClassifier(dict(enumerate(two))).fit(texts)
    unlabelled = KeywordClassifier(dict(enumerate(two)), use_labels=True).fit(
        texts, np.full(600, -1)
    )
    assert np.array_equal(unlabelled.predict_proba(texts), plain.predict_proba(texts))
    signed = KeywordClassifier(dict(zip([-1, 1], two, strict=True)), use_labels=True)
    assert np.mean(signed.fit(texts, np.full(600, -1)).predict(texts) == -1) > 0.95


def test_a_text_with_no_known_word_is_not_classed_silently(tickets, keywords):
    classifier = KeywordClassifier({"billing": keywords["billing"], "rest": []}).fit(tickets[0])
    with pytest.warns(UserWarning, match="2 texts have no known word"):
        assert classifier.predict(["", "zzz"]).tolist() == ["rest", "rest"]


@pytest.mark.parametrize("use_labels", [False, True])
def test_scikit_learns_ensembles_may_number_the_classes(tickets, keywords, use_labels):
    texts, labels = np.array(tickets[0]), np.array(tickets[1])
    classifier = KeywordClassifier(keywords, use_labels=use_labels)
    chances = cross_val_predict(classifier, texts, labels, cv=2, method="predict_proba")
    assert np.mean(np.unique(labels)[chances.argmax(axis=1)] == labels) > 0.85
    for voting in "hard", "soft":
        ensemble = VotingClassifier([("a", classifier), ("b", clone(classifier))], voting=voting)
        assert ensemble.fit(texts, labels).score(texts, labels) > 0.85
