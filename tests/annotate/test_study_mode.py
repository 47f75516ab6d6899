from pathlib import Path

import pytest
from click.testing import CliRunner

from gefl.annotate.collection import load_collection
from gefl.annotate.study import StudySession
from gefl.cli import main
from gefl.corpora.documents import DocumentSource
from gefl.supervision.log import Answer, read_log
from gefl.support.errors import GeflError

LOG = Path("logs", "ada.jsonl")


@pytest.fixture
def start(tickets):
    """A study of a user's own labelled file."""
    tickets.write_text("".join(tickets.read_text().splitlines(keepends=True)[:41]))
    collection = load_collection(DocumentSource(tickets, label_column="label"))

    def start(annotator="ada", classes=(), log=LOG, length=4):
        return StudySession(collection, classes, annotator, log, length)

    return start


def answer_to(state, label="billing"):
    return Answer(**state["asked"] | {"label": label, "seconds": 4})


def test_a_study_resumes_and_refuses_a_second_answer_to_one_item(start):
    first, second = start(), start()
    answer = answer_to(first.state())
    assert first.answer(answer) == second.state()
    with pytest.raises(GeflError, match="already answered"):
        second.answer(answer)
    assert read_log(LOG).answers == (answer,)


def test_a_log_is_not_continued_by_someone_else(start):
    start()
    with pytest.raises(GeflError, match="by 'ada'"):
        start("bob")


def test_a_pause_outlasts_the_server_and_never_shortens_the_time(start):
    study = start()
    so_far = answer_to(study.state(), None)
    study.pause(so_far)
    study.pause(so_far.model_copy(update={"seconds": 1}))
    assert start().state()["asked"]["seconds"] == 4
    assert study.answer(so_far)["asked"]["seconds"] == 0


def test_a_study_keeps_its_length_also_if_its_log_does_not_state_it(start):
    study = start()
    for _ in range(8):
        study.answer(answer_to(study.state()))
    with pytest.raises(GeflError, match="of length 4"):
        start(length=5)
    LOG.write_text(LOG.read_text().replace(',"length":4', ""))
    assert read_log(LOG).header.length is None
    assert start(length=None).state()["asked"] is None


def test_classes_that_could_not_be_scored_are_refused_at_the_start(start):
    with pytest.raises(GeflError, match="scored against its labels"):
        start(classes=["yes", "no"])
    assert not LOG.exists()


def test_the_papers_configs_run_on_a_study_of_a_users_file(start, tickets):
    study = start()
    for label in ["account", "billing", None, "faults"] * 2:
        state = study.answer(answer_to(study.state(), label))
    assert state["asked"] is None
    start("bob", log=LOG.with_name("bob.jsonl"))
    dataset = f"datasets={{mine: {{documents: {tickets.absolute()}, label_column: label}}}}"
    command = ["run", "figure2", "table2", "table3", "--jobs", "1", "--set", "logs=logs"]
    result = CliRunner().invoke(main, [*command, "--set", dataset])
    assert result.exit_code == 0, result.output
    assert "mine,document-labelling,ada" in Path("results/table3/runs.csv").read_text()
    assert "bob.jsonl: no answers" in result.output
    assert "bob" not in Path("results/table3/runs.csv").read_text()
