"""The recipe with the real default encoder, on the generated example and model-written texts."""

import io
import json
import shutil

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from gefl import KeywordClassifier
from gefl.corpora.sources import EXAMPLES
from gefl.encoder import embeddings
from gefl.encoder.runtime import EncoderUnavailable
from gefl.model.explanation import explain
from gefl.model.model_file import load_model, save_model
from gefl.model.training import train
from gefl.supervision.words import words_from_mapping
from gefl.support.errors import GeflError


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


@pytest.fixture
def auto(monkeypatch):
    monkeypatch.delenv("GEFL_ENCODER")
    for remembered in embeddings._default_encoder, embeddings._note_once:
        remembered.cache_clear()
    yield
    embeddings._default_encoder.cache_clear()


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


def test_the_file_records_the_weights_and_refuses_others(few, keywords, encoder, tmp_path):
    folder = shutil.copytree(encoder._folder, tmp_path / "e5-copy")
    model = train(few[0], words_from_mapping(keywords), encoder=str(folder)).model
    save_model(model, file := io.BytesIO())
    expected = model.predict(few[0]).probabilities
    assert np.array_equal(load_model(file).predict(few[0]).probabilities, expected)

    weights = load_file(folder / "model.safetensors")
    weights["pooler.dense.bias"] = weights["pooler.dense.bias"] + 1
    (folder / "model.safetensors").unlink()
    save_file(weights, folder / "model.safetensors")
    embeddings.load_encoder.cache_clear()
    with pytest.raises(GeflError, match="other weights"):
        load_model(file).predict(["parcel"])
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GEFL_ENCODER", encoder.name)
        assert np.array_equal(load_model(file).predict(few[0]).probabilities, expected)


def test_a_large_corpus_gives_a_model_that_needs_no_encoder(
    tickets, keywords, encoder, monkeypatch
):
    monkeypatch.setattr(embeddings, "TOKEN_BUDGET", 3_000)
    training = train(tickets[0], words_from_mapping(keywords), encoder=encoder)
    assert 50 < len(training.features.embedded.vectors) < 200
    assert training.model.encoder is None
    assert np.mean(np.array(training.predictions.labels()) == tickets[1]) > 0.9


def test_offline_the_default_says_so_and_a_named_encoder_is_an_error(
    auto, gefl, tmp_path, monkeypatch
):
    def unavailable(name):
        raise EncoderUnavailable(f"no {name}")

    monkeypatch.setattr(embeddings, "load_encoder", unavailable)
    command = "train", EXAMPLES / "tickets.csv", "--words", EXAMPLES / "words.yaml", "--out"
    assert "words alone" in gefl(*command, tmp_path / "m.gefl").stderr
    scores = gefl("evaluate", tmp_path / "m.gefl", EXAMPLES / "tickets.csv", "--json").stdout
    assert json.loads(scores)["accuracy"] > 0.9
    assert "no a/b" in gefl(*command, tmp_path / "n.gefl", "--encoder", "a/b", status=2).stderr


def test_the_default_leaves_another_language_to_the_words(auto, encoder, capsys):
    texts = [
        f"{start} {end}"
        for start in ("Meine Rechnung ist falsch", "Das Paket wurde nicht geliefert")
        for end in ("seit gestern", "schon wieder", "bitte prüfen Sie das", "vielen Dank")
    ]
    words = words_from_mapping({"Zahlung": ["Rechnung"], "Versand": ["Paket"]})
    assert train(texts, words).features.embedded is None
    assert "reads English" in capsys.readouterr().err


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
