import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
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
