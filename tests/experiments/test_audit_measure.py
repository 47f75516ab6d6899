"""Simulated audits as a measure."""

import pytest

from gefl.corpora.sources import EXAMPLES
from gefl.evaluation import audit
from gefl.evaluation.intervals import Estimate


@pytest.fixture
def figures(config, run, empty_cache):
    def rows():
        settings = {"split": "none", "measure": "audit", "audits": 200, "associations": "file"}
        datasets = {"generated-tickets": {"words_file": str(EXAMPLES / "words.yaml")}}
        views = [{"metric": "coverage", "columns": "figure"}]
        path = config(trials=1, settings=settings, datasets=datasets, methods=["vote"], views=views)
        return run(path).set_index("figure")

    return rows


def test_intervals_cover_and_are_narrower_than_from_the_sample_alone(figures):
    rows = figures()
    assert rows.coverage[["accuracy", "shares", "precision", "recall"]].min() >= 0.93
    assert rows.coverage["worst share"] <= rows.coverage["shares"]
    assert rows.width["shares"] < rows.width["sample alone"]


def test_an_interval_that_misses_is_counted(figures, monkeypatch):
    monkeypatch.setattr(audit, "stratified_proportion", lambda *_, **__: Estimate(1, 1, 1))
    monkeypatch.setattr(audit, "_adding_up", lambda shares: shares)
    assert figures().coverage["shares"] == 0
