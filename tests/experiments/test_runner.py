import json
import shutil
import subprocess
import sys
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from gefl.corpora import download
from gefl.corpora.sources import EXAMPLES, SOURCES
from gefl.experiments.cells import run as running
from gefl.experiments.cells.dataset import load_dataset
from gefl.experiments.cells.run import Run
from gefl.experiments.cells.split import split_dataset
from gefl.experiments.cells.supervise import Labelled
from gefl.experiments.config.experiment import load_experiment
from gefl.experiments.parts import catalogue
from gefl.support import cache

ON_EMBEDDINGS = {"similarity": None, "logistic-on-embeddings": {"labelled": 60}}
TRAINERS = {
    name: part for name, part in catalogue()["trainer"].items() if name not in ON_EMBEDDINGS
}
FROM_FILE = {"associations": "file", "words_file": str(EXAMPLES / "words.yaml"), "rounds": 20}


def test_the_demo_writes_the_documented_files(gefl, tmp_path):
    printed = gefl("run", "demo", "--out", tmp_path, "--jobs", 1).stdout
    folder = tmp_path / "demo"
    runs, summary = pd.read_csv(folder / "runs.csv"), pd.read_csv(folder / "summary.csv")
    assert list(runs)[:5] == ["dataset", "method", "trial", "accuracy", "macro_f1"]
    assert list(summary)[:4] == ["dataset", "method", "accuracy_mean", "accuracy_std"]
    ours = runs.query("method == 'ge-fl'").accuracy
    assert summary.accuracy_mean.iloc[-1] == pytest.approx(ours.mean(), abs=1e-5)
    assert ours.mean() > 0.8 and f"{ours.mean():.3f} ± {ours.std():.3f}" in printed
    assert (folder / "demo.md").read_text() in printed
    assert r"\begin{tabular}" in (folder / "demo.tex").read_text()
    assert json.loads((folder / "manifest.json").read_text())["corpus_digests"]["generated-tickets"]


def test_every_trainer_learns(run, config):
    methods = {
        name: {"labelled": 60} if t.needs == "documents" else {} for name, t in TRAINERS.items()
    }
    methods["shares"] = {"trainer": "ge-fl", "class_shares": "oracle", "labelled_per_class": 2}
    methods["em-logistic"] = {"trainer": "em", "classifier": "logistic", "labelled": 60} | {
        "representation": "tf-idf",
        "temperature_end": 0.5,
        "epochs": 5,
    }
    rows = run(config(trials=1, settings=FROM_FILE, methods=methods))
    assert rows.method.tolist() == list(methods)
    assert (rows.accuracy > np.where(rows.method == "keyword-matching", 0.3, 0.5)).all()
    assert rows.converged[~rows.method.str.startswith("em")].all()


def test_trainers_on_embeddings_learn_and_are_cached_by_encoder(run, config, encoder, monkeypatch):
    methods = ON_EMBEDDINGS | {"gefl-train": None}
    path = config(trials=1, settings=FROM_FILE | {"sample": 160}, methods=methods)
    on_words = run(path, "--set", "measure=confidence")
    assert (on_words.accuracy > 0.7).all()
    monkeypatch.delenv("GEFL_ENCODER")
    with_encoder = run(path, "--set", "measure=confidence")
    assert (with_encoder.calibration_error == on_words.calibration_error).tolist() == [1, 1, 0]


def test_em_says_whether_it_converged(run, config):
    rows = run(config(settings={"labelled": 8, "sweep": {"epochs": [2, 200]}}, methods=["em"]))
    assert rows.groupby("epochs").converged.mean().to_dict() == {2: 0, 200: 1}


@pytest.mark.parametrize("name", ["logistic", "em"])
def test_an_empty_labelled_document_does_not_sway_logistic_regression(config, name):
    settings = {"labelled_per_class": 1, "representation": "tf-idf", "classifier": "logistic"}
    settings |= {"epochs": 1, "temperature_end": 0.99}
    cell = load_experiment(config(settings=settings, methods=[name])).cells[0]
    run = Run(split_dataset(load_dataset(cell.data, Path()), cell), cell)
    counts = run.task.pool.counts
    counts.data[: counts.indptr[1]] = 0
    counts.eliminate_zeros()
    more = Labelled(*(np.append(column, 0) for column in run.task.labelled))
    with warnings.catch_warnings(action="ignore"):
        without, with_it = (
            cell.parts["trainer"](task)(run.split.test)
            for task in (run.task, replace(run.task, labelled=more))
        )
    np.testing.assert_allclose(with_it, without, atol=0.005)


def test_words_scale_with_the_classes_and_a_method_may_have_fewer_trials(run, config):
    methods = {"vote": None, "ge-fl": {"trials": 1}}
    rows = run(config(settings={"frequency_threshold": 5, "words_per_class": 3}, methods=methods))
    assert rows.method.tolist() == ["vote", "vote", "ge-fl"] and set(rows.words_kept) == {12}


def test_a_failed_download_costs_only_its_own_rows(gefl, config, tmp_path, monkeypatch):
    attempts = []

    def refused(url, *_):
        attempts.append(url)
        raise OSError("refused")

    monkeypatch.setenv("GEFL_DATA", str(tmp_path))
    monkeypatch.setattr(download, "_attempt", refused)
    claims = [{"text": "a", "of": {}, "for_each": ["dataset"], "at_least": 0}]
    views = [{}, {"kind": "figure", "x": "method"}]
    nothing = config("nothing", datasets=["webkb"], claims=claims, views=views)
    some = config(datasets=["med-space", "ibm-mac", "generated-tickets"])
    out = tmp_path / "out"
    assert (
        "nothing, small" in gefl("run", nothing, some, "--out", out, "--jobs", 1, status=1).stderr
    )
    assert attempts == [*SOURCES["webkb"].urls, *SOURCES["20-newsgroups"].urls]
    assert set(pd.read_csv(out / "small/runs.csv").dataset) == {"generated-tickets"}
    gefl("report", out)
    for name in ("webkb", "med-space", "ibm-mac"):
        assert f"{name} was not run" in (out / "README.md").read_text()


@pytest.mark.parametrize("datasets", [["mine"], ["mine", "generated-tickets"]])
def test_a_run_without_its_corpus_keeps_earlier_results(
    gefl, run, config, tmp_path, monkeypatch, datasets
):
    attempts = []

    def refused(url, *_):
        attempts.append(url)
        raise OSError("refused")

    entries = {name: {"corpus": "generated-tickets"} for name in datasets}
    paths = [config(name, datasets=entries, views=[{"name": "kept"}]) for name in ("one", "two")]
    for path in paths:
        run(path)
    before = {path: path.read_bytes() for path in tmp_path.glob("out/*/*")}
    monkeypatch.setenv("GEFL_DATA", str(tmp_path))
    monkeypatch.setattr(download, "_attempt", refused)
    options = "--out", tmp_path / "out", "--jobs", 1, "--set", "datasets.mine.corpus=webkb"
    assert gefl("run", *paths, *options, status=1).stderr.count("left as they are") == 2
    assert {path: path.read_bytes() for path in tmp_path.glob("out/*/*")} == before
    assert attempts == list(SOURCES["webkb"].urls)


def test_each_trial_has_its_own_topics_from_its_own_training_documents(config, tmp_path):
    settings = {"features": "lda", "lda_topics": 8, "split": "study", "words": 20}
    cells = load_experiment(config(settings=settings, methods=["vote"])).cells
    dataset = load_dataset(cells[0].data, Path())
    first, second = (split_dataset(dataset, cell) for cell in cells)
    assert first.pool.lda_columns[:20].tolist() != second.pool.lda_columns[:20].tolist()
    is_training = np.isin(np.arange(600), first.pool.rows)[:, np.newaxis]
    without_test_texts = replace(dataset, counts=(dataset.counts * is_training).tocsr())
    again = split_dataset(without_test_texts, cells[0]).pool.lda_columns
    assert np.array_equal(again, first.pool.lda_columns)


def test_a_row_names_only_the_settings_that_its_method_reads(run, config):
    sweep = {"variance": [1, 2], "seconds": [10, 20], "words": [4, 20]}
    methods = ["ge-fl", "vote", "naive-bayes"]
    settings = {"frequency_threshold": 5, "labelled": 20, "sweep": sweep}
    rows = run(config(trials=1, settings=settings, methods=methods))
    assert "seconds" not in rows
    named = rows.groupby("method")[["variance", "words", "trial"]].count().T.to_dict("list")
    assert named == {"ge-fl": [4, 4, 4], "vote": [0, 2, 2], "naive-bayes": [0, 0, 1]}


def test_a_tie_of_votes_can_go_to_the_class_with_most_words(run, config, tmp_path):
    (tmp_path / "ties.csv").write_text("text,label\n" + "hello,a\n" * 90 + "xx yy zz,b\n" * 10)
    (tmp_path / "w.yaml").write_text("a: [xx, yy]\nb: [zz]")
    own = {"ties": {"documents": "ties.csv", "words_file": "w.yaml"}}
    settings = {"associations": "file", "split": "none", "ties": "most-words"}
    assert set(run(config(datasets=own, settings=settings, methods=["vote"])).accuracy) == {0.9}


def test_rows_do_not_depend_on_jobs_or_neighbours(run, config, monkeypatch, tmp_path):
    alone = run(config())
    monkeypatch.setenv("GEFL_CACHE", str(tmp_path / "other"))
    together = run(config(methods=["logistic-on-votes", "ge-fl", "vote"]), "--jobs", 2)
    pd.testing.assert_frame_equal(together[2:].reset_index(drop=True), alone)
    assert not run(config(seed=1)).equals(alone)


def test_an_interrupted_run_resumes(run, gefl, config, empty_cache, monkeypatch, tmp_path):
    outcome, calls = running._outcome, []

    def interrupted_once(run, keep):
        calls.append((run.cell.trial, run.cell.method))
        if len(calls) == 2:
            raise KeyboardInterrupt
        return outcome(run, keep)

    monkeypatch.setattr(running, "_outcome", interrupted_once)
    gefl("run", config(), "--out", tmp_path / "out", "--jobs", 1, status=1)
    resumed = run(config())
    assert calls[:2] == [(0, "ge-fl"), (0, "vote")]
    assert sorted(calls[2:]) == [(0, "vote"), (1, "ge-fl"), (1, "vote")]
    shutil.rmtree(empty_cache)
    pd.testing.assert_frame_equal(run(config()), resumed)


def test_cached_cells_outlive_no_change(run, config, tmp_path, monkeypatch, empty_cache):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    own = {"mine": {"documents": "tickets.csv", "words_file": "words.yaml"}}
    path = config(datasets=own, settings={"associations": "file"})

    def cached_cells(*options):
        run(path, *options)
        manifest = json.loads((tmp_path / "out/small/manifest.json").read_text())
        return manifest["timings"]["cells_from_cache"]

    def edit(name, old, new):
        (tmp_path / name).write_text((tmp_path / name).read_text().replace(old, new, 1))

    assert (cached_cells(), cached_cells(), cached_cells("--set", "words=5")) == (0, 4, 0)
    for change in (
        ("tickets.csv", ",account", ",billing"),
        ("tickets.csv", "parcel", "box"),
        ("words.yaml", "faults: [", "faults: [parcel, "),
    ):
        edit(*change)
        assert cached_cells() == 0
    monkeypatch.setattr(cache, "code_digest", lambda: "edited")
    cache._work_folder.cache_clear()
    assert cached_cells() == 0


def predictions(cell, dataset):
    return Run(split_dataset(dataset, cell), cell).trained.probabilities


def scrambled(dataset, rows):
    labels = dataset.labels.copy()
    labels[rows] = np.random.default_rng(0).permutation(labels[rows])
    return replace(dataset, labels=labels)


@pytest.mark.parametrize("name", [n for n, t in TRAINERS.items() if t.needs != "documents"])
def test_hidden_labels_change_nothing_without_an_oracle(config, name):
    cell = load_experiment(config(settings=FROM_FILE, methods=[name])).cells[0]
    dataset = load_dataset(cell.data, Path())
    shuffled = scrambled(dataset, slice(None))
    assert np.array_equal(predictions(cell, dataset), predictions(cell, shuffled))


def test_the_oracle_sees_training_labels_only(config):
    cell = load_experiment(config(), ["reference=oracle", "labelled=20"]).cells[0]
    dataset = load_dataset(cell.data, Path())
    split, expected = split_dataset(dataset, cell), predictions(cell, dataset)
    assert np.array_equal(predictions(cell, scrambled(dataset, split.test.rows)), expected)
    assert not np.allclose(predictions(cell, scrambled(dataset, split.pool.rows)), expected)


def test_ties_favour_no_class(run, config, tmp_path):
    rows = ["hello there,a"] * 900 + ["hello there,b"] * 100
    (tmp_path / "ties.csv").write_text("\n".join(["text,label", *rows]))
    path = config(datasets={"ties": {"documents": "ties.csv", "lift": 2}}, methods=["vote"])
    assert run(path).accuracy.between(0.4, 0.6).all()


def test_a_missing_corpus_is_shown_as_not_run(gefl, config, tmp_path, monkeypatch):
    monkeypatch.setenv("GEFL_DATA", str(tmp_path))
    paper = {"values": {"trec": {"ge-fl": 0.91}}}
    path = config(datasets=["trec", "generated-tickets"], paper=paper)
    printed = gefl("run", path, "--out", tmp_path, "--jobs", 1).stdout
    assert "not run (0.91)" in printed and "trec.csv.gz" in printed
    assert set(pd.read_csv(tmp_path / "small/runs.csv").dataset) == {"generated-tickets"}


def test_a_rerun_removes_only_its_own_outdated_files(run, config, tmp_path):
    run(config(views=[{"name": "old"}]))
    (tmp_path / "out/small/notes.md").write_text("mine")
    run(config())
    assert {path.name for path in tmp_path.glob("out/small/*.md")} == {"notes.md", "small.md"}


def test_one_class_against_the_rest_is_scored_as_the_other_class(run, config, tmp_path):
    (tmp_path / "one.yaml").write_text("billing: [invoice, refund, charged]")
    classes = {"billing": ["billing"], "rest": ["account", "faults", "delivery"]}
    settings = {"words_file": "one.yaml", "classes": classes}
    assert (run(config(settings=settings, methods=["gefl-train"])).accuracy > 0.8).all()


def test_runs_without_a_word_are_pointed_out(gefl, config, tmp_path):
    options = "--out", tmp_path, "--jobs", 1, "--set", "frequency_threshold=5000"
    assert "4 runs had no labelled word" in gefl("run", config(), *options).stderr


def test_a_number_for_a_split_trains_on_the_first_documents_and_scores_the_rest(
    config, run, tmp_path
):
    settings = {"frequency_threshold": 5, "first": 300, "split": 200}
    run(config(settings=settings, methods=["vote"], trials=1, keep=["predictions"]))
    scored = pd.read_csv(tmp_path / "out" / "small" / "predictions.csv")["document"]
    assert scored.tolist() == list(range(200, 300))


def test_a_worker_that_imports_only_the_selectors_can_suggest_words():
    program = (
        "import gefl.experiments.cells.selectors\n"
        "from gefl.experiments.parts import catalogue\n"
        "assert 'words' in catalogue()['strategy']"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
