import csv
import os

import pytest
from click.testing import CliRunner

from gefl.cli import main
from gefl.corpora.named import locate
from gefl.corpora.sources import EXAMPLES
from gefl.encoder.runtime import DEFAULT_ENCODER, EncoderUnavailable, load_encoder
from gefl.model.training import train
from gefl.supervision.words import read_words


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GEFL_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("GEFL_ENCODER", "none")  # tests of the encoder ask for it by name
        yield


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GEFL_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def need_corpus():
    """Tests never download. Without a corpus they skip, except in CI, where they fail."""

    def need(name):
        if not locate(name):
            stop = pytest.fail if os.environ.get("CI") else pytest.skip
            stop(f"the corpus {name} is not in $GEFL_DATA")

    return need


@pytest.fixture(scope="session")
def encoder():
    """The default encoder, downloaded once. Offline its tests skip, except in CI."""
    try:
        return load_encoder(DEFAULT_ENCODER)
    except EncoderUnavailable as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


@pytest.fixture
def gefl():
    """Run a command in this process, and insist on its exit status."""

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture(scope="session")
def tickets():
    """The embedded example's texts and labels."""
    with (EXAMPLES / "tickets.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row["text"] for row in rows], [row["label"] for row in rows]


@pytest.fixture
def keywords():
    return {
        "account": ["password", "login", "locked"],
        "billing": ["invoice", "refund", "charged"],
        "delivery": ["parcel", "courier", "tracking"],
        "faults": ["crashes", "error", "bug"],
    }


@pytest.fixture(scope="session")
def model(tickets):
    return train(tickets[0], read_words(EXAMPLES / "words.yaml"), encoder="none").model
