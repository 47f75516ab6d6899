"""Section 5.4's outputs come from logs alone."""

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy import sparse

from gefl.annotate.protocol import Study, documents_digest, is_held_out
from gefl.annotate.simulated import Skill, simulate
from gefl.corpora.named import load_corpus
from gefl.experiments.cells.run import Run
from gefl.experiments.cells.split import split_dataset
from gefl.experiments.cells.study import cells_for_logs
from gefl.experiments.config.experiment import load_experiment
from gefl.experiments.prepare import prepare
from gefl.supervision.log import Answer, Header, Log, read_log
from gefl.supervision.oracle import Oracle
from gefl.text.vocabulary import Vocabulary

MEASURES = ("document-labelling", "feature-selection", "feature-labelling")
TABLE3 = {name: {"measure": name} for name in MEASURES}
CURVES = {
    "ge-fl": {"associations": "log", "reference": "schapire"},
    "logistic": {"labelled": "log"},
}


@pytest.fixture
def study(config, tmp_path):
    def skill(accuracy):
        rates = ("document_labelling", "feature_selection", "feature_labelling")
        return {"generated-tickets": dict.fromkeys(rates, accuracy)}

    (tmp_path / "skills.yaml").write_text(yaml.safe_dump({"exact": skill(1), "sloppy": skill(0.7)}))
    settings = {"simulated_annotators": "skills.yaml", "split": "study", "lda_topics": 8}
    return lambda methods, trials=1, **more: config(
        trials=trials, settings=settings | more, methods=methods
    )


def test_simulated_annotators_have_their_rates_and_say_so(run, study, tmp_path):
    rows = run(study(TABLE3)).set_index(["annotator", "method"])
    assert (rows.accuracy["exact"] == 1).all()
    assert rows.accuracy["sloppy"][[MEASURES[0], MEASURES[2]]].between(0.55, 0.85).all()
    pace = rows.seconds_per_item.groupby("method").mean()
    assert pace[MEASURES[0]] / pace[MEASURES[1]] == pytest.approx(3.7, rel=0.15)
    assert "simulated" in (tmp_path / "out/small/small.md").read_text()

    log = read_log(tmp_path / "out/small/logs/generated-tickets.exact.jsonl")
    shown = [answer.item for answer in log.of_kind("document")]
    assert log.header.simulated and len(log.of_kind("word")) == len(set(shown)) == 100
    assert not is_held_out(600)[shown].any()


def test_the_stored_logs_give_the_same_curves(run, study, tmp_path):
    simulated = run(study(CURVES, 2, sample_every=120))
    logs = tmp_path / "out/small/logs"
    replayed = run(study(CURVES, 3, sample_every=120), "--set", f"logs={logs}", out="again")
    pd.testing.assert_frame_equal(replayed, simulated)
    curve = simulated.query("annotator == 'exact' and method == 'logistic'").accuracy
    assert curve.iloc[-1] > curve.iloc[0]

    sloppy = simulated.query("annotator == 'sloppy' and method == 'ge-fl'")
    by_trial = sloppy.pivot_table("accuracy", "seconds", "trial")
    assert by_trial.notna().all(axis=None) and not by_trial[0].equals(by_trial[1])
    # 100 words take about 190 seconds.
    assert sloppy.finished.tolist() == (sloppy.seconds > 190).tolist()


def test_logs_need_not_be_stored(run, study, tmp_path):
    run(study(TABLE3), "--set", "store_logs=false")
    assert not (tmp_path / "out/small/logs").exists()


def test_simulated_errors_fall_on_the_doubtful_words():
    purity = np.linspace(0.62, 1, 60)
    labels = np.repeat([0, 1], 100)
    holders = np.r_[np.arange(100)[:, None] < 100 * purity, np.arange(100)[:, None] >= 100 * purity]
    counts, words = sparse.csr_array(holders, dtype="f4"), [f"w{n:02}" for n in range(60)]
    header = Header(dataset="", documents_digest="", classes=("a", "b"), annotator="")
    skill = Skill(document_labelling=1, feature_selection=1, feature_labelling=0.75)
    known = Study(counts, words, 0), header, Vocabulary(tuple(words)), Oracle(counts, labels, 2)
    strict = simulate(*known, skill, np.random.default_rng(0))
    assert [answer.label is not None for answer in strict.answers] == list(
        np.ceil(100 * purity) >= 75
    )
    logs = [simulate(*known, skill, np.random.default_rng(seed), "lift") for seed in range(30)]
    wrong = np.array([[answer.label == "b" for answer in log.answers] for log in logs])
    assert wrong.mean() == pytest.approx(0.25, abs=0.03)
    assert wrong[:, purity < 0.66].mean() > 0.7 and not wrong[:, purity > 0.92].any()


@pytest.fixture
def record(tmp_path):
    """Write an annotator's log, in which each answer took ten seconds."""
    corpus = load_corpus("generated-tickets")
    (logs := tmp_path / "logs").mkdir()

    def write(annotator, *answers, length=None):
        header = Header(
            dataset="tickets",
            documents_digest=documents_digest(corpus.texts),
            classes=sorted(set(corpus.labels), reverse=True),
            annotator=annotator,
            length=length,
        )
        kinds = {str: "word", int: "document"}
        given = [Answer(kind=kinds[type(i)], item=i, label=c, seconds=10) for i, c in answers]
        (logs / f"{annotator}.jsonl").write_bytes(Log(header, tuple(given)).to_bytes())

    return write


WORDS = ("invoice", "billing"), ("parcel", "delivery"), ("password", "account")


def whole_study(tickets):
    return *WORDS, *((row, tickets[1][row]) for row in range(3))


@pytest.mark.parametrize("trainer", ["ge-fl", "gefl-train"])
def test_words_and_documents_of_one_log_share_the_time(record, study, tickets, trainer):
    record("a", *whole_study(tickets), length=3)
    methods = {trainer: {"associations": "log", "labelled": "log"}}
    experiment = load_experiment(study(methods, logs="logs", sample_every=10))
    (group,) = prepare(experiment, lambda jobs: iter(())).groups
    cells = list(cells_for_logs(experiment.cells[0], group.dataset))
    tasks = [Run(split_dataset(group.dataset, cell), cell).task for cell in cells]
    sizes = [(len(task.words.keywords), len(task.labelled.rows)) for task in tasks]
    assert sizes == [(1, 0), (2, 0), (3, 0), (3, 1), (3, 2), (3, 3)]


def test_an_unfinished_log_counts_only_as_far_as_it_goes(
    run, gefl, record, study, tickets, tmp_path
):
    record("whole", *whole_study(tickets), length=3)
    path = study(CURVES, logs="logs", sample_every=10)
    alone = run(path)
    record("ada", *WORDS[:2], length=3)
    both = run(path)
    assert both.query("method == 'logistic'").values.tolist() == alone[3:].values.tolist()
    assert both.query("annotator == 'ada'").seconds.tolist() == [10, 20]
    gefl("report", tmp_path / "out")
    said = "ada's study of generated-tickets is unfinished: 2 of 3 words and 0 of 3 documents."
    assert said in (tmp_path / "out/README.md").read_text()


def test_real_logs(run, gefl, study, record, tmp_path):
    corpus, logs = load_corpus("generated-tickets"), tmp_path / "logs"
    record("a", ("invoice", "billing"), ("parcel", "delivery"), ("hi", None), (0, corpus.labels[0]))
    record("=b", ("invoice", "billing"), ("parcel", "faults"))
    option = "--set", f"logs={logs}"
    words = run(study({"agreement": {"measure": "agreement"}}), *option)
    assert dict(zip(words.word, words.accuracy, strict=True)) == {"invoice": 1, "parcel": 0.5}
    rows = run(study(TABLE3), *option).query("method == 'feature-labelling'")
    assert dict(zip(rows.annotator, rows.accuracy, strict=True)) == {"'=b": 0.5, "a": 1}
    assert "simulated" not in (tmp_path / "out/small/small.md").read_text()
    kept = run(study(CURVES, sample_every=5), *option).query("annotator == 'a'").words_kept
    assert np.array_equal(kept[:6], [0, 1, 1, 2, 2, 2])

    record("a", (3, "billing"))  # a held-out document
    refused = gefl("run", study(TABLE3), *option, "--out", tmp_path / "out", status=2)
    assert "does not show the document 3" in refused.stderr
