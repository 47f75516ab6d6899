"""Downloads from a local stand-in for the hub, and the models that depend on them."""

import io
import shutil
import socket
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import constants, try_to_load_from_cache

from gefl.corpora.sources import EXAMPLES
from gefl.encoder import download
from gefl.encoder.download import EncoderUnavailable
from gefl.encoder.record import EncoderRecord
from gefl.encoder.runtime import load_encoder
from gefl.encoder.settings import POOLING
from gefl.model.model_file import load_model, save_model
from gefl.model.training import train
from gefl.supervision.words import words_from_mapping
from gefl.support.errors import GeflError

FIXTURES = Path(__file__).with_name("fixtures")
NAME, WEIGHTS = "maker/tiny", "model.safetensors"
TEXTS = ["where is my parcel", "i was charged twice " * 100]


@pytest.fixture
def stored(hub, tickets, keywords):
    """A saved model that needs the hub's encoder, and its probabilities for `TEXTS`."""
    model = train(tickets[0][:100], words_from_mapping(keywords), encoder=NAME).model
    save_model(model, file := io.BytesIO())
    return file, model.predict(TEXTS).probabilities


def test_an_encoder_is_downloaded_once_into_the_hubs_cache(hub, restart, tiny):
    encoder = load_encoder(NAME)
    assert (encoder.revision, encoder.fingerprint) == (
        hub.main,
        load_encoder(str(tiny)).fingerprint,
    )
    assert try_to_load_from_cache(NAME, WEIGHTS) == str(encoder.folder / WEIGHTS)
    restart()
    assert load_encoder(NAME).fingerprint == encoder.fingerprint
    assert set(hub.requests.values()) == {1}


@pytest.mark.parametrize(
    ("path", "fault", "cause"),
    [
        ("listing", "stall", "did not answer in time"),
        ("listing", 429, "too many requests"),
        ("listing", 404, "no such model"),
        ("listing", "portal", "not the hub's"),
        (WEIGHTS, "stall", "did not answer in time"),
        (WEIGHTS, "stall midway", "broke off|in time"),
        (WEIGHTS, 429, "too many requests"),
        (WEIGHTS, "cut", "broke off"),
        (WEIGHTS, "cut unannounced", "incomplete"),
        (POOLING, 503, "error 503"),
    ],
)
def test_a_failure_names_its_cause_and_leaves_nothing_wrong(hub, path, fault, cause, tiny):
    (tiny / POOLING).write_text('{"pooling_mode": "cls"}')
    hub.faults = {path: fault}
    with pytest.MonkeyPatch.context() as patch:
        if "stall" in str(fault):
            limit = (
                (download, "_LISTING_SECONDS")
                if path == "listing"
                else (constants, "HF_HUB_DOWNLOAD_TIMEOUT")
            )
            patch.setattr(*limit, 1)
        with pytest.raises(EncoderUnavailable, match=cause):
            load_encoder(NAME)
    assert max(hub.requests.values()) == 1
    hub.faults = {}
    assert load_encoder(NAME).fingerprint == load_encoder(str(tiny)).fingerprint


def test_a_proxy_that_fails_is_named(hub, monkeypatch):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{unanswered.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "example.org")
        with pytest.raises(EncoderUnavailable, match="proxy"):
            load_encoder(NAME)


def test_offline_mode_asks_nobody(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(EncoderUnavailable, match="HF_HUB_OFFLINE"):
        load_encoder(NAME)
    assert not hub.requests


@pytest.mark.parametrize("file", [WEIGHTS, "tokenizer.json"])
def test_a_file_that_was_cut_in_the_cache_is_fetched_again(hub, restart, file):
    whole = load_encoder(NAME)
    (whole.folder / file).write_bytes((whole.folder / file).read_bytes()[:900])
    restart()
    assert load_encoder(NAME).digests == whole.digests


def test_a_models_file_cannot_name_a_folder_to_write_into(hub):
    with pytest.raises(GeflError, match="not the hash of a revision"):
        EncoderRecord(NAME, "0", revision="../../elsewhere").load()
    assert not hub.requests


@pytest.mark.parametrize("is_cached", [True, False])
def test_a_model_outlives_new_weights_on_the_hub(hub, stored, restart, is_cached):
    file, expected = stored
    hub.main = "b" * 40
    hub.revisions[hub.main] = FIXTURES / "mpnet"
    repository = Path(constants.HF_HUB_CACHE, "models--maker--tiny")
    shutil.rmtree(repository / "refs" if is_cached else repository)
    restart()
    assert load_encoder(NAME).revision == hub.main
    assert np.array_equal(load_model(file).predict(TEXTS).probabilities, expected)


def test_a_copied_encoder_serves_a_machine_with_no_network(
    hub, stored, gefl, restart, tmp_path, monkeypatch
):
    file, expected = stored
    (model := tmp_path / "m.gefl").write_bytes(file.getvalue())
    copy = tmp_path / "e5-encoder"
    gefl("copy-encoder", model, "--out", copy)
    assert "exists already" in gefl("copy-encoder", model, "--out", copy, status=2).stderr
    fingerprint = load_encoder(NAME).fingerprint

    shutil.rmtree(constants.HF_HUB_CACHE)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    restart()
    with pytest.raises(GeflError, match=r"HF_HUB_OFFLINE.*gefl copy-encoder"):
        load_model(model).predict(TEXTS)
    monkeypatch.setenv("GEFL_ENCODER", str(copy))
    assert np.array_equal(load_model(model).predict(TEXTS).probabilities, expected)
    assert load_encoder(str(copy)).fingerprint == fingerprint

    shutil.copy(FIXTURES / "mpnet" / WEIGHTS, copy)
    restart()
    with pytest.raises(GeflError, match=f"has another {WEIGHTS}"):
        load_model(model).predict(TEXTS)


def test_without_the_hub_the_default_says_so_and_a_named_encoder_is_an_error(
    hub, gefl, tmp_path, monkeypatch
):
    monkeypatch.delenv("GEFL_ENCODER")
    hub.faults = {"listing": 429, "config.json": 429}
    command = "train", EXAMPLES / "tickets.csv", "--words", EXAMPLES / "words.yaml", "--out"
    notes = gefl(*command, tmp_path / "m.gefl").stderr
    assert "too many requests" in notes
    assert "words alone" in notes
    assert load_model(tmp_path / "m.gefl").encoder is None
    assert "429" in gefl(*command, tmp_path / "n.gefl", "--encoder", NAME, status=2).stderr
