"""The interactive loop: budgets, annotators, and what a strategy may see."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from gefl import experiments
from gefl.corpora.sources import EXAMPLES
from gefl.experiments.cells.dataset import load_dataset
from gefl.experiments.cells.session import annotation_session
from gefl.experiments.cells.split import split_dataset
from gefl.experiments.config.experiment import load_experiment
from gefl.experiments.parts import catalogue
from gefl.support.errors import GeflError

COSTS = {"word_seconds": 2, "document_seconds": 6, "guide": "ge-fl"}


@pytest.fixture
def sessions(config):
    """The split, and a session for each swept value, in one interview as the runner has them."""

    def make(change=lambda dataset: dataset, trial=0, **settings):
        cells = load_experiment(config(settings=COSTS | settings, methods=["ge-fl"])).cells
        cells = [cell for cell in cells if cell.trial == trial]
        split = split_dataset(change(load_dataset(cells[0].data, Path())), cells[0])
        return split, *(annotation_session(split, cell) for cell in cells)

    return make


def kinds(session):
    return "".join("w" if isinstance(question, str) else "d" for question in session.answers)


@pytest.mark.parametrize(
    ("strategy", "expected"),
    [("words", "w" * 15), ("documents", "d" * 5), ("in-turn", "wwwddwwwd")],
)
def test_words_and_documents_spend_one_budget(sessions, strategy, expected):
    _, session = sessions(strategy=strategy, minutes=0.5, words_per_turn=3, batch=2)
    assert kinds(session) == expected


def test_a_larger_budget_goes_on_from_a_smaller_one_in_any_order(sessions):
    asking = {"strategy": "in-turn", "words_per_turn": 3, "batch": 2}
    _, middle, small, large = sessions(**asking, sweep={"minutes": [0.5, 0.2, 1]})
    _, alone = sessions(**asking, minutes=1)
    assert list(large.answers.items()) == list(alone.answers.items())
    for shorter in small, middle:
        assert list(shorter.answers) == list(alone.answers)[: len(shorter.answers)]
    assert len(small.answers) == 4


def test_a_budget_of_documents_starts_from_the_words_file(sessions):
    words = str(EXAMPLES / "words.yaml")
    split, session = sessions(strategy="documents", guide="auto", labelled=30, words_file=words)
    assert kinds(session) == "d" * 30 and session.words.keywords == split.pool.words.keywords


def test_an_annotator_errs_at_its_rate(sessions):
    split, session = sessions(strategy="random-documents", labelled=400, document_accuracy=0.8)
    truth = np.array(split.pool.classes)[split.oracle.labels(np.array(list(session.labels)))]
    assert np.mean(truth == list(session.labels.values())) == pytest.approx(0.8, abs=0.05)


@pytest.mark.parametrize("strategy", ["documents", "random-documents", "uncertain-documents"])
def test_a_strategy_sees_no_label_that_it_did_not_ask_for(sessions, strategy):
    split, session = sessions(strategy=strategy, labelled=12, batch=3)

    def scrambled(dataset):
        labels, asked = np.roll(dataset.labels, 7), split.pool.rows[list(session.labels)]
        labels[asked] = dataset.labels[asked]
        return replace(dataset, labels=labels)

    assert sessions(scrambled, strategy=strategy, labelled=12, batch=3)[1].labels == session.labels


def test_each_trial_has_its_own_seed(sessions):
    asking = {"strategy": "random-documents", "labelled": 5, "split": "none"}
    assert sessions(**asking)[1].labels != sessions(trial=1, **asking)[1].labels


def test_answers_teach_every_kind_of_trainer_and_are_marked_as_simulated(run, config, tmp_path):
    methods = {
        f"ge-fl {name}": {"trainer": "ge-fl", "strategy": name} for name in catalogue()["strategy"]
    }
    methods["logistic"] = {"strategy": "uncertain-documents"}
    methods["gefl-train"] = {"strategy": "in-turn"}
    settings = COSTS | {"discard": "halfway", "sweep": {"minutes": [0.2, 4]}}
    rows = run(config(trials=1, settings=settings, methods=methods))
    early, late = (rows.query(f"minutes == {m}").accuracy.to_numpy() for m in (0.2, 4))
    assert late.mean() > early.mean() + 0.2 and (late > 0.9).all()
    assert "simulated" in (tmp_path / "out/small/small.md").read_text()


def test_a_trainer_with_no_answer_yet_guesses(run, config):
    methods = [
        "ge-fl",
        "logistic",
        "entropy-regularization",
        "svm",
        "naive-bayes",
        "em",
        "boosting",
    ]
    settings = {"strategy": "random-documents", "minutes": 0}
    views = [{"kind": "figure", "x": "method", "panels": []}]
    rows = run(config(trials=1, settings=settings, methods=methods, views=views))
    assert rows.method.tolist() == methods and rows.accuracy.between(0.1, 0.4).all()


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ({"strategy": "words"}, "has no budget"),
        ({"strategy": "words", "labelled": 5}, "does not read labelled"),
        ({"strategy": "words", "minutes": 1, "trainer": "logistic"}, "about words, which its"),
        ({"strategy": "documents", "minutes": 1, "trainer": "vote"}, "about documents, which its"),
        ({"strategy": "documents", "labelled": "all"}, "Give a number"),
        ({"minutes": 1}, "does not read minutes"),
    ],
)
def test_a_strategy_that_cannot_work_is_refused(config, method, message):
    with pytest.raises(GeflError, match=message):
        load_experiment(config(methods={"ge-fl": method}))


@pytest.mark.parametrize(
    ("questions", "message"),
    [("[1, 1]", "1 twice"), ("[-1]", "yielded -1"), ("['a']", "yielded 'a'")],
)
def test_a_faulty_strategy_is_named(config, tmp_path, questions, message):
    source = f"strategy('mine', ['documents'])(lambda session: {questions})"
    (tmp_path / "mine.py").write_text(f"from gefl.experiments import strategy\n{source}")
    path = config(plugins=["mine.py"], methods={"ge-fl": {"strategy": "mine", "minutes": 1}})
    with pytest.raises(GeflError, match=f"strategy 'mine' .*{message}"):
        experiments.run(path, jobs=1)
