"""Several labels for a document, on generated texts."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import approx_fprime
from sklearn.metrics import f1_score

from gefl import KeywordClassifier
from gefl.methods.auto.several_labels import logistic_loss
from gefl.model.explanation import explain

LETTERS = list("abcdefghijklmnopqrst")
WORDS = {name: [name + letter for letter in LETTERS[:5]] for name in ("ant", "bee", "cow")}


@pytest.fixture(scope="module")
def planted():
    """Six words for each class of a document. One in five has none, and a theme of its own."""
    rng = np.random.default_rng(0)
    truth = (np.arange(3) == rng.choice(4, 900, p=[0.3, 0.3, 0.2, 0.2])[:, None]).astype(int)
    truth |= (rng.random(truth.shape) < 0.15) & truth.any(axis=1, keepdims=True)
    stems = [[*(np.array([*WORDS])[row > 0].tolist() or ["else"]), "all"] for row in truth]
    texts = [" ".join(s + x for s in its for x in rng.choice(LETTERS, 6)) for its in stems]
    return texts, truth


@pytest.fixture(scope="module")
def classifier(planted):
    return KeywordClassifier(WORDS, encoder="none", multi_label=True).fit(planted[0])


def test_a_document_gets_every_class_that_applies_or_none(planted, classifier):
    texts, truth = planted
    given = classifier.predict(texts)
    assert f1_score(truth, given, average="micro") > 0.9
    assert np.mean(given[truth.sum(axis=1) == 0].sum(axis=1) == 0) > 0.9
    assert np.mean(given[truth.sum(axis=1) > 1].sum(axis=1) > 1) > 0.5
    assert np.array_equal(given, classifier.predict_proba(texts) > 0.5)


def test_the_papers_model_fits_each_class_against_the_rest(planted):
    given = KeywordClassifier(WORDS, "ge-fl", multi_label=True).fit(planted[0]).predict(planted[0])
    assert f1_score(planted[1], given, average="micro") > 0.85


def test_each_label_is_explained_and_adds_up(classifier):
    text = "anta antb antq beea beeb beeq"
    (why,) = explain(classifier.model_, [text], top=100)
    assert sorted(part.label for part in (why, *why.further)) == ["ant", "bee"]
    for part in why, *why.further:
        total = part.bias + sum(word.weight for word in part.supporting + part.opposing)
        assert 1 / (1 + np.exp(-total)) == pytest.approx(part.confidence, abs=1e-5)
    (why,) = explain(classifier.model_, ["elsea elseb alla"])
    assert (why.label, why.confidence > 0.5) == ("", True)


def test_labels_shares_and_negative_words_are_honoured(planted):
    texts, truth = planted
    partly = np.where(np.arange(900)[:, None] < 600, truth[:, ::-1], -1)
    taught = KeywordClassifier(WORDS, use_labels=True, multi_label=True).fit(texts, partly)
    assert f1_score(truth[600:, ::-1], taught.predict(texts[600:]), average="micro") > 0.85

    words = WORDS | {"ant": {"words": WORDS["ant"], "not": ["antt"]}}
    words |= {"bee": {"words": WORDS["bee"], "share": 0.1}}
    given = KeywordClassifier(words, multi_label=True).fit(texts).predict(texts)
    assert given[["antt" in text for text in texts], 0].mean() < 0.1
    assert given[:, 1].mean() == pytest.approx(0.1, abs=0.02)


def test_a_single_class_is_there_or_not(planted):
    classifier = KeywordClassifier({"ant": WORDS["ant"]}, multi_label=True).fit(planted[0])
    classifier.save(file := io.BytesIO())
    given = KeywordClassifier.load(file).predict(planted[0])
    assert given.shape == (900, 1)
    assert f1_score(planted[1][:, 0], given[:, 0]) > 0.85


def test_through_the_commands(planted, gefl, tmp_path):
    texts, truth = planted
    labels = ["|".join(np.array([*WORDS])[row > 0]) for row in truth]
    with (documents := tmp_path / "d.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *zip(texts, labels, strict=True)])
    (words := tmp_path / "w.yaml").write_text(str(WORDS))
    command = "train", documents, "--words", words, "--out", (model := tmp_path / "m.gefl")
    assert "--multi-label" in gefl(*command, "--label-column", "label", status=2).stderr
    gefl(*command, "--label-column", "label", "--multi-label")
    rows = list(csv.DictReader(io.StringIO(gefl("predict", model, documents).stdout)))
    assert np.mean([row["label"] == label for row, label in zip(rows, labels, strict=True)]) > 0.9
    assert "\n  and " in gefl("explain", model, documents).stdout


def test_the_logistic_terms_gradient():
    rng = np.random.default_rng(0)
    term, logits = logistic_loss(rng.random((4, 3)), 0.7), rng.normal(size=(4, 3))
    slopes = approx_fprime(logits.ravel(), lambda flat: term(flat.reshape(4, 3))[0], 1e-6)
    assert term(logits)[1].ravel() == pytest.approx(slopes, abs=1e-4)


def test_labels_may_be_a_frame_in_any_order_lists_or_strings(planted, classifier):
    texts, truth = planted
    lists = [np.array([*WORDS])[row > 0].tolist() for row in truth]
    frame = pd.DataFrame(truth, columns=[*WORDS])[["cow", "ant", "bee"]]
    exact = np.mean((classifier.predict(texts) == truth).all(axis=1))
    for y in truth, frame, lists, ["|".join(names) for names in lists]:
        assert classifier.score(texts, y) == pytest.approx(exact)
    with pytest.raises(ValueError, match="columns of y"):
        classifier.score(texts, frame.rename(columns={"cow": "ox"}))


def test_a_catch_all_is_never_given_beside_a_class(planted):
    classifier = KeywordClassifier(WORDS | {"other": []}, multi_label=True).fit(planted[0])
    given = classifier.predict([f"anta antb {text}" for text in planted[0]] + planted[0])
    assert given[:, 3].any()
    assert not (given[:, 3] & given[:, :3].any(axis=1)).any()
