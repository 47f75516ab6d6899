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

    def start(annotator="ada", classes=collection.label_names):
        return StudySession(collection, classes, annotator, LOG, length=4)

    return start


def answer_to(state, label="billing"):
    return Answer(**state["asked"], label=label, seconds=4)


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


def test_classes_that_could_not_be_scored_are_refused_at_the_start(start):
    with pytest.raises(GeflError, match="scored against its labels"):
        start(classes=["yes", "no"])
    assert not LOG.exists()


def test_the_papers_configs_run_on_a_study_of_a_users_file(start, tickets):
    study = start()
    for label in ["account", "billing", None, "faults"] * 2:
        state = study.answer(answer_to(study.state(), label))
    assert state["asked"] is None
    dataset = f"datasets={{mine: {{documents: {tickets.absolute()}, label_column: label}}}}"
    command = ["run", "figure2", "table2", "table3", "--jobs", "1", "--set", "logs=logs"]
    result = CliRunner().invoke(main, [*command, "--set", dataset])
    assert result.exit_code == 0, result.output
    assert "mine,document-labelling,ada" in Path("results/table3/runs.csv").read_text()
