"""The int8 encoder against a plain numpy transformer, and its cache."""

import json
import sqlite3

import numpy as np
import pytest
from safetensors.numpy import load_file
from scipy.special import erf, softmax

from gefl.encoder import cache
from gefl.encoder.embeddings import embed
from gefl.encoder.runtime import Encoder, load_encoder
from gefl.support.errors import GeflError

TEXTS = ["Where is my parcel?", "I was charged twice for one order, and nobody answers.", "Hello"]


def bert(weights, ids, heads=12):
    """The mean of the last layer's states, in float32 throughout."""

    def linear(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    tables = [
        weights[f"embeddings.{k}_embeddings.weight"] for k in ("word", "position", "token_type")
    ]
    x = norm(tables[0][ids] + tables[1][: len(ids)] + tables[2][0], "embeddings")
    for layer in (f"encoder.layer.{number}" for number in range(12)):
        q, k, v = (
            linear(x, f"{layer}.attention.self.{part}").reshape(len(ids), heads, -1).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        attended = softmax(q @ k.swapaxes(1, 2) / q.shape[2] ** 0.5, axis=2) @ v
        attended = linear(
            attended.swapaxes(0, 1).reshape(x.shape), f"{layer}.attention.output.dense"
        )
        x = norm(x + attended, f"{layer}.attention.output")
        wide = linear(x, f"{layer}.intermediate.dense")
        x = norm(
            x + linear(wide * (1 + erf(wide / 2**0.5)) / 2, f"{layer}.output.dense"),
            f"{layer}.output",
        )
    return x.mean(axis=0) / np.linalg.norm(x.mean(axis=0))


def test_it_gives_the_transformers_vectors(encoder):
    weights = load_file(encoder.folder / "model.safetensors")
    exact = np.array([bert(weights, ids) for ids in encoder.token_ids(TEXTS)])
    assert np.vecdot(encoder(TEXTS), exact).min() > 0.995
    assert exact[0] @ exact[1] < 0.9


def test_a_vector_depends_on_neither_its_batch_nor_the_cache(encoder, empty_cache):
    alone = embed(TEXTS[:1], encoder)
    assert embed(["Where is my invoice?", *TEXTS], encoder)[1].tolist() == alone[0].tolist()
    assert encoder(["Where is my invoice?", *TEXTS])[1] == pytest.approx(alone[0], abs=1e-3)


def test_the_cache_is_used_private_and_bounded(encoder, empty_cache, monkeypatch):
    monkeypatch.setattr(cache, "MAX_VECTORS", 2)
    embed(TEXTS, encoder)
    assert (empty_cache / "embeddings").stat().st_mode & 0o077 == 0
    database = sqlite3.connect(empty_cache / "embeddings" / "vectors.sqlite")
    assert database.execute("SELECT count(*) FROM vectors").fetchone() == (2,)
    database.close()
    monkeypatch.setattr(Encoder, "__call__", lambda self, texts: pytest.fail("embedded again"))
    embed(TEXTS[1:], encoder)


def test_a_damaged_cache_costs_only_time(encoder, empty_cache):
    expected = embed(TEXTS, encoder)
    (empty_cache / "embeddings" / "vectors.sqlite").write_bytes(b"not a database" * 100)
    assert np.array_equal(embed(TEXTS, encoder), expected)


def test_a_folder_that_is_no_encoder_is_refused_by_name(encoder, tmp_path):
    with pytest.raises(GeflError, match=r"no config\.json"):
        load_encoder(str(tmp_path))
    (tmp_path / "tokenizer.json").write_bytes((encoder.folder / "tokenizer.json").read_bytes())
    (tmp_path / "model.safetensors").write_bytes(b"damaged")
    for kind, cause in ("gpt2", "of type 'gpt2'"), ("bert", "damaged"):
        (tmp_path / "config.json").write_text(json.dumps({"model_type": kind}))
        with pytest.raises(GeflError, match=cause):
            load_encoder(str(tmp_path))(TEXTS)
