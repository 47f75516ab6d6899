import os

import pytest
from click.testing import CliRunner

from gefl.cli import main
from gefl.corpora.named import locate


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GEFL_CACHE", str(tmp_path_factory.mktemp("cache")))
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


@pytest.fixture
def gefl():
    """Run a command in this process, and insist on its exit status."""

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run
