import pandas as pd
import pytest
import yaml


@pytest.fixture
def config(tmp_path):
    """Write a small config on the generated tickets, with some keys replaced."""

    def write(name="small", **keys):
        base = {
            "trials": 2,
            "settings": {"frequency_threshold": 5, "words": 20},
            "datasets": ["generated-tickets"],
            "methods": ["ge-fl", "vote"],
        }
        (path := tmp_path / f"{name}.yaml").write_text(yaml.safe_dump(base | keys, sort_keys=False))
        return path

    return write


@pytest.fixture
def run(gefl, tmp_path):
    """Run a config in this process, and give its rows."""

    def rows(path, *options, out="out"):
        gefl("run", path, "--out", tmp_path / out, "--jobs", 1, *options)
        return pd.read_csv(tmp_path / out / path.stem / "runs.csv")

    return rows
