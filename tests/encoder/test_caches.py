"""The caches change no result, whatever has happened to them."""

import os
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from gefl.encoder import cache, conversion
from gefl.encoder.embeddings import embed
from gefl.encoder.runtime import Encoder, load_encoder
from gefl.encoder.settings import POOLING, PROMPTS

TEXTS = ["where is my parcel", "charged twice", "hello"]


def execute(folder, statement):
    with closing(sqlite3.connect(folder / "embeddings" / "vectors.sqlite")) as database, database:
        return database.execute(statement).fetchall()


def forbid(patch, owner, name):
    patch.setattr(owner, name, lambda *_: pytest.fail(f"{name} was called again"))


def test_vectors_are_kept_private_and_bounded(tiny, empty_cache, monkeypatch):
    monkeypatch.setattr(cache, "MAX_VECTORS", 2)
    fresh = embed(TEXTS, encoder := load_encoder(str(tiny)))
    assert (empty_cache / "embeddings").stat().st_mode & 0o077 == 0
    assert execute(empty_cache, "SELECT count(*) FROM vectors") == [(2,)]
    forbid(monkeypatch, Encoder, "__call__")
    assert np.array_equal(embed(TEXTS[1:], encoder), fresh[1:])


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE vectors SET vector = substr(vector, 1, 10)",
        "UPDATE vectors SET vector = zeroblob(length(vector))",
        "UPDATE vectors SET vector = (SELECT vector FROM vectors WHERE rowid = 1)",
        "UPDATE vectors SET vector = NULL",
        "ALTER TABLE vectors RENAME COLUMN vector TO other",
        lambda content: b"not a database" * 100,
        lambda content: content[: len(content) // 2],
    ],
)
def test_damaged_vectors_are_made_again(tiny, empty_cache, monkeypatch, damage):
    expected = embed(TEXTS, encoder := load_encoder(str(tiny)))
    if callable(damage):
        file = empty_cache / "embeddings" / "vectors.sqlite"
        file.write_bytes(damage(file.read_bytes()))
    else:
        execute(empty_cache, damage)
    assert np.array_equal(embed(TEXTS, encoder), expected)
    forbid(monkeypatch, Encoder, "__call__")
    assert np.array_equal(embed(TEXTS, encoder), expected)


def test_a_damaged_converted_model_is_made_again(tiny, empty_cache, restart, monkeypatch):
    expected = load_encoder(str(tiny))(TEXTS)
    [file] = (empty_cache / "encoders").iterdir()
    size = file.stat().st_size
    for position in [*range(0, size, size // 10), *range(size - 260, size, 5)]:
        whole = file.read_bytes()
        altered = whole[:position] + bytes([whole[position] ^ 0xFF]) + whole[position + 1 :]
        for damaged in altered, whole[:position]:
            file.write_bytes(damaged)
            restart()
            assert np.array_equal(load_encoder(str(tiny))(TEXTS), expected)
    restart()
    forbid(monkeypatch, conversion, "convert")
    load_encoder(str(tiny))(TEXTS)


def test_a_cache_that_cannot_be_written_costs_only_time(tiny, empty_cache):
    empty_cache.write_text("a file, where a folder should be")
    assert embed(TEXTS, load_encoder(str(tiny))).shape == (3, 16)


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        (POOLING, '"mean"', '"max"'),
        (
            PROMPTS,
            '"default_prompt_name": null',
            '"default_prompt_name": "q", "prompts": {"q": "z "}',
        ),
        ("tokenizer.json", '"##e": 34', '"##é": 34'),
        ("config.json", '"gelu"', '"relu"'),
    ],
)
def test_whatever_changes_the_vectors_changes_their_keys(tiny, file, old, new):
    before = embed(TEXTS, load_encoder(str(tiny)))
    text = (tiny / file).read_text().replace('"prompts"', '"unused"')
    assert old in text
    (tiny / file).write_text(text.replace(old, new), encoding="utf-8")
    encoder = load_encoder(str(tiny))
    assert np.abs(embed(TEXTS, encoder) - encoder(TEXTS)).max() < 1e-3
    assert not np.array_equal(embed(TEXTS, encoder), before)


def test_weights_that_are_overwritten_in_place_are_noticed(tiny, restart):
    before = embed(TEXTS, load_encoder(str(tiny)))
    stamp = (file := tiny / "model.safetensors").stat()
    save_file({name: -values for name, values in load_file(file).items()}, file)
    os.utime(file, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    restart()
    assert np.abs(embed(TEXTS, load_encoder(str(tiny))) - before).max() > 0.1
