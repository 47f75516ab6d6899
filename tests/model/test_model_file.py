import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gefl.methods.scorer import Scorer
from gefl.model.model_file import load_model, save_model
from gefl.support.errors import GeflError
from gefl.text.digests import text_digest
from gefl.text.weighting import Weighting

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "model-v1.gefl"
TEXTS = ["apple apple car", "credit card", "zebra"]

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("models") / "m.gefl"


def rewritten(path, members=None, **header):
    with ZipFile(VERSION_1) as old, ZipFile(path, "w", ZIP_DEFLATED) as new:
        contents = {name: old.read(name) for name in old.namelist()}
        contents["model.json"] = json.dumps(json.loads(contents["model.json"]) | header)
        for name, content in (contents | (members or {})).items():
            new.writestr(name, content)
    return path


def test_a_version_1_file_still_predicts_the_same():
    # Its terms are apple, car and credit card, with idf 1, 2, 1 and log odds of food 2, -1, -3.
    apple = 1 + np.log(2)
    odds = np.exp([(2 * apple - 2) / np.hypot(apple, 2) + 0.5, -3 + 0.5, 0])
    predictions = load_model(VERSION_1).predict(TEXTS)
    assert predictions.probabilities[:, 0] == pytest.approx(odds / (1 + odds))
    assert predictions.labels() == ["food", "other", ""]


@pytest.mark.parametrize("weighted", [False, True])
def test_a_reloaded_model_is_the_same(model, tickets, path, weighted):
    if weighted:
        weighting = Weighting("sublinear", np.linspace(1, 3, len(model.vocabulary)), "l2")
        model = replace(model, scorer=Scorer(weighting, model.scorer.linear))
    save_model(model, path)
    first_bytes, loaded = path.read_bytes(), load_model(path)
    assert np.array_equal(*(m.predict(tickets[0]).probabilities for m in (model, loaded)))
    assert (loaded.words.keywords, loaded.settings) == (model.words.keywords, model.settings)
    save_model(loaded, path)
    assert path.read_bytes() == first_bytes


def test_a_newer_file(path):
    with pytest.raises(GeflError, match=r"version 4 model.*Upgrade"):
        load_model(rewritten(path, version=4, classes="laid out anew"))


@pytest.mark.parametrize("weights", [b"", np.full(6, np.nan, "<f4").tobytes()])
def test_unusable_weights(path, weights):
    with pytest.raises(GeflError, match="damaged"):
        load_model(rewritten(path, {"weights.f32": weights}))


def test_the_limit_on_expansion(path, monkeypatch):
    monkeypatch.setattr("gefl.corpora.archive._ALWAYS_ALLOWED_BYTES", 0)
    with pytest.raises(GeflError, match="unpacks to over"):
        load_model(rewritten(path, {"weights.f32": bytes(10**7)}))


@seeded
@given(st.integers(0, VERSION_1.stat().st_size - 1), st.binary(max_size=3), st.integers(0, 3))
def test_damage_is_reported_or_harmless(path, start, inserted, removed):
    whole = VERSION_1.read_bytes()
    path.write_bytes(whole[:start] + inserted + whole[start + removed :])
    with suppress(GeflError):
        damaged, sound = (load_model(file).predict(TEXTS) for file in (path, VERSION_1))
        assert np.array_equal(damaged.probabilities, sound.probabilities)


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)
FIELDS = [
    "version",
    "method",
    "classes",
    "frequency",
    "norm",
    "has_idf",
    "settings",
    "words",
    "terms",
]


@seeded
@given(st.sampled_from(FIELDS), json_values)
def test_any_header_gives_a_working_model_or_a_message(path, field, value):
    with suppress(GeflError):
        probabilities = load_model(rewritten(path, **{field: value})).predict(TEXTS).probabilities
        assert probabilities.sum(axis=1) == pytest.approx(1)


def test_a_version_2_model_keeps_its_predictions():
    """Trained on generated tickets, with patterns and boilerplate; the last text is unfamiliar."""
    texts = [
        "Refunded parcels.\nSent from my phone",
        "I was charged twice",
        "qxv wvz jjkq zzyzx arrived",
    ]
    probabilities = load_model(VERSION_1.with_name("model-v2.gefl")).predict(texts).probabilities
    expected = [[0.37066, 0.49879, 0.13056], [0.7275, 0.12478, 0.14772], [0.29966, 0.3812, 0.31914]]
    assert probabilities == pytest.approx(np.array(expected), abs=2e-5)


@pytest.mark.parametrize(("multi_label", "label"), [(False, "faults"), (True, "account|faults")])
def test_a_text_that_was_labelled_gets_its_label_back(model, path, multi_label, label):
    texts = ["My parcel is late", "zzz", "The parcel is late"]
    known = {text_digest(text): label for text in texts[:2]}
    save_model(replace(model, known_labels=known, multi_label=multi_label), path)
    predictions = load_model(path).predict(texts)
    assert predictions.labels()[:2] == [label, label]
    assert predictions.confidence[:2].tolist() == [1, 1]
    assert "delivery" in predictions.labels()[2]
