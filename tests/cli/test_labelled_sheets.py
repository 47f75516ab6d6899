"""Sheets from `gefl suggest`, as people hand them back to `gefl train`."""

import pandas as pd
import pytest

READING = "own.csv", "--text-column", "body", "--words", "words.yaml"
TRAIN = "train", *READING, "--labelled", "back.csv", "--out", "m.gefl"


@pytest.fixture
def sheet(gefl, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gefl("example")
    tickets = pd.read_csv("tickets.csv")
    pd.DataFrame({"body": tickets.text, "agent": "Ann"}).to_csv("own.csv", index=False)
    gefl("suggest", *READING, "--documents", "--top", 8, "--out", "sheet.csv")
    drawn = pd.read_csv("sheet.csv")
    return drawn.assign(label=tickets.label.to_numpy()[drawn.id - 1])


@pytest.mark.parametrize("deleted", [[], ["answer_source"], ["id"]])
def test_only_the_texts_and_labels_are_needed(gefl, sheet, deleted):
    sheet.drop(columns=deleted).to_csv("back.csv", index=False)
    result = gefl(*TRAIN)
    assert "600 documents (8 labelled)" in result.stdout and "not among" not in result.stderr


def test_a_sheet_without_its_texts_is_refused(gefl, sheet):
    for lost in sheet.drop(columns="text"), sheet.assign(text=""):
        lost.to_csv("back.csv", index=False)
        assert "has lost its texts" in gefl(*TRAIN, status=2).stderr


def test_rows_that_are_not_among_the_documents_are_named(gefl, sheet):
    sheet.loc[2, "text"] += " (Ask Ann about this one.)"
    sheet.to_csv("back.csv", index=False)
    result = gefl(*TRAIN)
    assert f"1 of its 8 rows, such as id {sheet.id[2]}," in result.stderr
    assert "601 documents (8 labelled)" in result.stdout


def test_the_report_and_its_warnings_fit_a_terminal(gefl, sheet, tmp_path):
    absent = ", ".join(f"absentword{letter}" for letter in "abcdefghijkl")
    (tmp_path / "words.yaml").write_text(f"billing: [invoice, {absent}]\ndelivery: [parcel]\n")
    output = gefl("train", *READING, "--out", "m.gefl").output
    assert "absentwordl" in output and max(map(len, output.splitlines())) <= 100
