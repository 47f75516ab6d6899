"""Predictions for other programs: Parquet, JSON Lines and Dask."""

import json
import re
from datetime import date
from pathlib import Path

import pandas as pd
import polars as pl
import pytest

from gefl.model import frames
from gefl.model.model_file import save_model

DOCS = Path(__file__).parents[2] / "docs" / "pipelines.md"


@pytest.fixture(autouse=True)
def saved_model(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_model(model, Path("tickets.gefl"))


@pytest.mark.parametrize(
    ("name", "read"), [("p.parquet", pl.read_parquet), ("p.jsonl", pl.read_ndjson)]
)
def test_texts_and_numbers_are_written_as_they_are(gefl, model, name, read):
    texts = ["=my parcel", "@bob the invoice 包裹", "zzyzx"]
    pl.DataFrame({"id": ["007", "8", "9"], "text": texts, "sum": [1.5, None, 2]}).write_parquet(
        "d.parquet"
    )
    for _ in range(2):
        gefl("predict", "tickets.gefl", "d.parquet", "--keep-columns", "--out", name)
    written, expected = read(name), model.predict(texts)
    assert written["label"].to_list() == expected.labels() == ["delivery", "billing", ""]
    assert written["confidence"].to_list() == pytest.approx(expected.confidence)
    assert written.select("id", "text", "sum").equals(pl.read_parquet("d.parquet"))


def test_a_column_whose_type_shows_late_loses_nothing(gefl, monkeypatch):
    monkeypatch.setattr("gefl.corpora.documents.reader._BATCH_ROWS", 1)
    cells = [None] * 200 + [1] * 200 + [2.5, True, "n/a", [1, 2]]
    Path("d.jsonl").write_text("\n".join(json.dumps({"text": "parcel", "x": x}) for x in cells))
    gefl("predict", "tickets.gefl", "d.jsonl", "--keep-columns", "--out", "p.parquet")
    assert pl.read_parquet("p.parquet")["x"].to_list() == [None] * 200 + ["1"] * 200 + [
        "2.5", "True", "n/a", "[1, 2]",
    ]  # fmt: skip
    gefl("predict", "tickets.gefl", "d.jsonl", "--keep-columns", "--out", "p.jsonl")
    lines = Path("p.jsonl").read_text().splitlines()
    assert [json.loads(line)["x"] for line in lines[199:201]] == [None, 1]
    assert json.loads(lines[-2])["x"] == "n/a"


def test_dates_stay_dates_in_parquet(gefl):
    pl.DataFrame({"text": ["parcel"], "day": [date(2025, 3, 1)]}).write_parquet("d.parquet")
    gefl("predict", "tickets.gefl", "d.parquet", "--keep-columns", "--out", "p.parquet")
    assert pl.read_parquet("p.parquet")["day"].to_list() == [date(2025, 3, 1)]


def test_the_documented_dask_recipe_loads_the_model_once_for_each_worker(model, tickets):
    import dask.dataframe as dd
    from distributed import Client

    frame = pd.DataFrame({"text": [*tickets[0], None], "label": [*tickets[1], ""]})
    dd.from_pandas(frame, npartitions=12).to_parquet("tickets")
    recipe = re.search(r"```python\n(.*?)```", DOCS.read_text(encoding="utf-8"), re.DOTALL)[1]
    with Client(
        n_workers=2, threads_per_worker=2, dashboard_address=None, host="127.0.0.1"
    ) as client:
        exec(recipe, {})
        loads = client.run(lambda: frames._loaded.cache_info().misses)
    assert max(loads.values()) == 1
    labelled = pd.read_parquet("labelled").sort_index()
    assert labelled["label"].tolist() == [*model.predict(tickets[0]).labels(), ""]
    assert labelled["input_label"].tolist() == frame["label"].tolist()
