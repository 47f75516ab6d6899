"""The int8 encoders against sentence-transformers' vectors, and how they read a text."""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
from ml_dtypes import bfloat16
from safetensors.numpy import load_file, save_file

from gefl.encoder.conversion import FAMILIES
from gefl.encoder.embeddings import embed
from gefl.encoder.runtime import MODEL_FILES, PINNED, load_encoder
from gefl.encoder.settings import POOLING, PROMPTS, TRANSFORMER, WINDOW
from gefl.support.errors import GeflError

FIXTURES = Path(__file__).with_name("fixtures")
TEXTS, REFERENCES = json.loads((FIXTURES / "vectors.json").read_text()).values()


def distances(encoder, reference):
    return np.linalg.norm(encoder(TEXTS) - REFERENCES[reference], axis=1)


@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_gives_the_reference_vectors(family):
    # Any two of the texts lie 0.05 or more apart.
    assert distances(load_encoder(str(FIXTURES / family)), family).max() < 0.02


@pytest.mark.parametrize("name", PINNED)
def test_the_default_encoders_give_the_reference_vectors(name, encoder):
    assert distances(load_encoder(name), name).max() < 0.08


def test_a_copy_of_a_default_encoder_needs_neither_its_name_nor_its_settings(encoder, tmp_path):
    for file in MODEL_FILES:
        shutil.copy(encoder.folder / file, tmp_path)
    assert load_encoder(str(tmp_path)).fingerprint == encoder.fingerprint


def test_a_folders_name_decides_nothing(tiny):
    assert distances(load_encoder(str(tiny.rename(tiny.with_name("e5-x")))), "bert").max() < 0.02


def test_bfloat16_weights(tiny):
    weights = load_file(file := tiny / "model.safetensors")
    save_file({name: values.astype(bfloat16) for name, values in weights.items()}, file)
    assert distances(load_encoder(str(tiny)), "bert").max() < 0.02


@pytest.mark.parametrize(
    ("family", "flag"), [("roberta", "cls_token"), ("distilbert", "max_tokens")]
)
def test_the_older_pooling_file(family, flag, tmp_path):
    folder = shutil.copytree(FIXTURES / family, tmp_path / "old")
    flags = {"pooling_mode_mean_tokens": False, f"pooling_mode_{flag}": True}
    (folder / POOLING).write_text(json.dumps(flags))
    assert distances(load_encoder(str(folder)), family).max() < 0.02


def test_lower_case_and_a_short_window_are_honoured(tiny):
    (tiny / TRANSFORMER).write_text('{"do_lower_case": true, "max_seq_length": 30}')
    upper, lower, long = load_encoder(str(tiny)).token_ids(["HELLO", "hello", "hello " * 50])
    assert (upper, len(long)) == (lower, 30)


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        (POOLING, '{"pooling_mode": "lasttoken"}', "pooling by lasttoken"),
        (POOLING, '{"pooling_mode": ["cls", "max"]}', "pooling by cls and max"),
        (POOLING, '{"pooling_mode": "me', "cut short"),
        (POOLING, None, "lacks its 1_Pooling"),
        ("modules.json", '[{"type": "sentence_transformers.models.Dense"}]', "a Dense module"),
        (PROMPTS, '{"prompts": 3}', "not those of sentence-transformers"),
        ("config.json", '{"model_type": "gpt2"}', "of type 'gpt2'"),
        ("config.json", '{"model_type": "bert"}', "not a plain bert"),
        ("config.json", None, r"no config\.json"),
        ("tokenizer.json", "{", "cut short"),
        ("model.safetensors", "damaged", "cut short"),
    ],
)
def test_what_cannot_be_run_is_refused(tiny, file, content, cause):
    (tiny / file).unlink()
    if content:
        (tiny / file).write_text(content)
    with pytest.raises(GeflError, match=cause):
        load_encoder(str(tiny))(TEXTS)


def test_a_vector_depends_on_neither_its_batch_nor_the_process(encoder):
    alone = encoder(TEXTS[:1])[0]
    assert encoder(["where is my invoice", *TEXTS])[1] == pytest.approx(alone, abs=1e-3)
    assert np.array_equal(pickle.loads(pickle.dumps(encoder))(TEXTS[:1])[0], alone)


@pytest.mark.parametrize("words", [40, 300, 30_000])
def test_a_long_text_is_read_in_four_places(encoder, words):
    quarters = ["apple", "house", "river", "music"]
    [whole] = encoder.token_ids([" ".join(quarters)])
    [ids] = encoder.token_ids([" ".join(word for word in quarters for _ in range(words))])
    assert len(ids) == WINDOW
    assert (ids[:3], ids[-1]) == (whole[:3], whole[-1])
    assert [ids.count(token) for token in whole[3:-1]] == [31] * 4


def test_any_text_has_a_vector(tiny):
    texts = ["", "\ud83d", " " * 10**5 + "late", "包裹" * 10**4, "x" * 10**5]
    assert np.linalg.norm(embed(texts, load_encoder(str(tiny))), axis=1) == pytest.approx(1, 1e-2)
