"""The recipe with the real default encoder, on the generated example and model-written texts."""

import io
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from gefl import KeywordClassifier
from gefl.encoder import embeddings
from gefl.encoder.runtime import MODEL_FILES
from gefl.model.explanation import explain
from gefl.model.model_file import load_model, save_model
from gefl.model.training import train
from gefl.supervision.words import words_from_mapping
from gefl.support.errors import GeflError

FIXTURES = Path(__file__).parents[1] / "fixtures"
FROZEN = json.loads((FIXTURES / "encoder-predictions.json").read_text(encoding="utf-8"))
ACROSS_CPUS = 0.12
"""How far a probability may move, as CPUs and versions of CTranslate2 round differently."""


@pytest.fixture(scope="module")
def few(tickets):
    return tickets[0][:160], np.array(tickets[1][:160])


@pytest.fixture(scope="module")
def described(few, encoder):
    """Names that say nothing, and descriptions that share no keyword."""
    words = {
        "1": {"description": "Signing in and passwords"},
        "2": {"description": "Invoices, charges and refunds"},
        "3": {"description": "Shipping of parcels"},
        "4": {"description": "Crashes and software errors"},
    }
    return train(few[0], words_from_mapping(words), encoder=encoder).model


def test_descriptions_alone_are_enough(described, few):
    names = dict(zip("1234", ["account", "billing", "delivery", "faults"], strict=True))
    given = [names[label] for label in described.predict(few[0]).labels()]
    assert np.mean(given == few[1]) > 0.8


def test_names_alone_are_enough_and_need_no_match(few, encoder):
    names = ["authorisation", "finances", "logistics", "malfunctions"]
    assert not any(name in text for name in names for text in few[0])
    given = KeywordClassifier(names, encoder=encoder).fit(few[0]).predict(few[0])
    assert np.mean(np.searchsorted(names, given) == np.unique(few[1], return_inverse=True)[1]) > 0.6


def test_a_text_with_no_known_word_is_understood_but_gibberish_is_not(described):
    texts = ["overpriced expenditure reimbursement", "zzz qxv", "今天天气很好", ""]
    assert described.predict(texts).labels() == ["2", "", "", ""]


def test_an_explanation_adds_up_with_the_encoders_part(described, few):
    for text, why in zip(few[0][:5], explain(described, few[0][:5], top=100), strict=True):
        best, second = np.sort(described.predict([text]).probabilities[0])[:-3:-1]
        words = sum(word.weight for word in why.supporting + why.opposing)
        assert why.meaning
        assert why.bias + why.meaning + words == pytest.approx(np.log(best / second), abs=1e-4)


@pytest.mark.parametrize("is_copied", [False, True])
def test_a_version_2_model_keeps_its_predictions(encoder, tmp_path, monkeypatch, is_copied):
    """It was trained on generated tickets, and reads only the opening of the long text."""
    if is_copied:
        (copy := tmp_path / "encoder").mkdir()
        for file in MODEL_FILES:
            shutil.copy(encoder.folder / file, copy)
        monkeypatch.setenv("GEFL_ENCODER", str(copy))
    model = load_model(FIXTURES / "model-v2-encoder.gefl")
    assert not is_copied or model.encoder.load().folder == copy
    save_model(model, again := io.BytesIO())
    for stored in model, load_model(again):
        probabilities = stored.predict(FROZEN["texts"]).probabilities
        assert probabilities == pytest.approx(np.array(FROZEN["version 2"]), abs=ACROSS_CPUS)


def test_a_version_3_model_keeps_its_predictions(encoder):
    """It reads excerpts of the long text, cannot read the Italian one, and knows the last label."""
    predictions = load_model(FIXTURES / "model-v3.gefl").predict(FROZEN["texts"])
    expected = np.array(FROZEN["version 3"])
    assert predictions.probabilities == pytest.approx(expected, abs=ACROSS_CPUS)
    assert (predictions.foreign.tolist(), predictions.confidence[-1]) == ([3], 1)


def test_a_large_corpus_gives_a_model_that_needs_no_encoder(
    tickets, keywords, encoder, monkeypatch
):
    monkeypatch.setattr(embeddings, "TOKEN_BUDGET", 3_000)
    training = train(tickets[0], words_from_mapping(keywords), encoder=encoder)
    assert 50 < len(training.features.embedded.vectors) < 200
    assert training.model.encoder is None
    assert np.mean(np.array(training.predictions.labels()) == tickets[1]) > 0.9


def test_a_function_can_be_the_encoder(few, keywords):
    def letters(texts):
        return [[text.count(letter) for letter in "abcdefghijklmnopqrstuvwxyz"] for text in texts]

    classifier = KeywordClassifier(keywords, encoder=letters).fit(few[0])
    classifier.save(file := io.BytesIO())
    with pytest.raises(GeflError, match="encoder=function"):
        KeywordClassifier.load(file).predict(few[0])
    again = KeywordClassifier.load(file, encoder=letters)
    assert np.array_equal(again.predict_proba(few[0]), classifier.predict_proba(few[0]))
    with pytest.raises(GeflError, match="one row of finite numbers"):
        KeywordClassifier(keywords, encoder=lambda texts: [1, 2]).fit(few[0])


def test_labels_of_one_named_class_do_not_make_the_other_a_catch_all(few, encoder):
    is_kept = np.isin(few[1], ["billing", "delivery"])
    texts, truth = np.array(few[0])[is_kept].tolist(), few[1][is_kept]
    labels = dict.fromkeys(np.flatnonzero(truth == "billing")[:4].tolist(), "billing")
    words = words_from_mapping({"billing": [], "delivery": []})
    training = train(texts, words, labels=labels, encoder=encoder)
    assert training.knowledge.catch_all is None
    assert np.mean(training.predictions.labels() == truth) > 0.85
