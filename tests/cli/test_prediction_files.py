"""What `predict` writes opens as it was given, and replaces only other predictions."""

import codecs
import csv
from datetime import date
from pathlib import Path

import openpyxl
import pytest

from gefl.cli.outputs import check_output
from gefl.corpora.documents import DocumentSource, read_documents
from gefl.model.model_file import save_model
from gefl.support.errors import GeflError
from gefl.support.spreadsheet import inert

HARMLESS = ["+44 20 7946 0000", "+1 (555) 123-4567", "-1,234.50", "-$5", "-1 234,5 €", "-3%", "-"]
FORMULAS = ["=1+1", " =A1", "+1-555-1234", "-2+3", "@SUM(A1)", "+1 +cmd|'/c calc'!A0", "- item"]
PREDICT = "predict", "m.gefl"


@pytest.fixture(autouse=True)
def example(gefl, model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gefl("example")
    save_model(model, Path("m.gefl"))


def save_csv(name, rows):
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


def test_only_formulas_get_an_apostrophe():
    assert inert(HARMLESS + FORMULAS).to_list() == HARMLESS + [f"'{cell}" for cell in FORMULAS]


def test_a_file_has_a_byte_order_mark_if_excel_needs_one(gefl, monkeypatch):
    monkeypatch.setattr("gefl.corpora.documents.reader._BATCH_ROWS", 1)
    save_csv("d.csv", [["text"], *[["parcel"]] * 500, ["café"]])
    gefl(*PREDICT, "d.csv", "--out", "p.csv")
    assert Path("p.csv").read_bytes().startswith(b"id,")
    gefl(*PREDICT, "d.csv", "--keep-columns", "--out", "p.csv")
    piped = gefl(*PREDICT, "d.csv", "--keep-columns").stdout_bytes
    assert Path("p.csv").read_bytes() == codecs.BOM_UTF8 + piped


def test_a_workbook_types_text_as_text(gefl):
    cells = [*HARMLESS, "=1+1", "007", "café", "http://example.org", "<r><t>a</t></r>", "{=A1}"]
    save_csv("d.csv", [["text", "=x"], *(["my parcel", cell] for cell in cells)])
    gefl(*PREDICT, "d.csv", "--keep-columns", "--out", "p.xlsx")
    header, *rows = openpyxl.load_workbook("p.xlsx").active.rows
    assert [(row[-1].value, row[-1].data_type) for row in [header, *rows]] == [
        (cell, "s") for cell in ["=x", *cells]
    ]
    assert rows[0][1].value == "delivery" and 0.5 < rows[0][2].value <= 1


def test_a_workbook_keeps_its_numbers_and_dates(gefl):
    book = openpyxl.Workbook()
    book.active.append(["text", "sum", "day", "paid", "code"])
    book.active.append(["my parcel", -1234.5, date(2024, 1, 2), True, "007"])
    book.save("d.xlsx")
    gefl(*PREDICT, "d.xlsx", "--keep-columns", "--out", "p.xlsx")
    given, kept = (
        list(openpyxl.load_workbook(name).active.values)[1] for name in ("d.xlsx", "p.xlsx")
    )
    assert kept[-5:] == given


def test_a_workbook_cuts_nothing_off(gefl, monkeypatch):
    save_csv("d.csv", [["text"], ["parcel " * 5000]])
    result = gefl(*PREDICT, "d.csv", "--keep-columns", "--out", "p.xlsx", status=2)
    assert "32,767 characters" in result.stderr
    monkeypatch.setattr("gefl.support.spreadsheet._MAX_SHEET_ROWS", 600)
    assert "600 rows" in gefl(*PREDICT, "tickets.csv", "--out", "p.xlsx", status=2).stderr
    assert not Path("p.xlsx").exists()


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_ids_and_labels_are_read_back_as_they_were(name):
    table = {"id": ["=1", "'a"], "text": ["a", "b"], "label": ["+ve", "-ve"]}
    check_output(Path(name), "sheet").write_table([table])
    documents = read_documents(DocumentSource(Path(name)), with_labels=True)
    assert (documents.ids, documents.labels) == (["=1", "'a"], ["+ve", "-ve"])


@pytest.mark.parametrize("name", ["words.yaml", "words.csv", "tickets.csv", "notes", "book.xlsx"])
def test_predictions_replace_no_other_file(gefl, name):
    Path("words.csv").write_text("word,class\ninvoice,billing\n")
    Path("notes").write_bytes(b"\xff\0 mine")
    openpyxl.Workbook().save("book.xlsx")
    before = Path(name).read_bytes()
    result = gefl(*PREDICT, "generated-tickets", "--out", name, status=2)
    assert "is not a predictions file" in result.stderr
    assert Path(name).read_bytes() == before


@pytest.mark.parametrize("name", ["p.csv", "p.xlsx", "p.txt"])
def test_predictions_replace_predictions_and_empty_files(gefl, name):
    Path(name).touch()
    gefl(*PREDICT, "tickets.csv", "--keep-columns", "--out", name)
    gefl(*PREDICT, "generated-tickets", "--out", name)
    ids = read_documents(DocumentSource(Path(name), text_columns=("label",))).ids
    assert ids == list(map(str, range(1, 601)))


@pytest.mark.parametrize("name", ["c.png", "c.pdf", "c.svg"])
def test_a_picture_replaces_only_a_drawn_one(gefl, name):
    gefl("evaluate", "m.gefl", "tickets.csv", "--picture", name)
    check_output(Path(name), "picture")
    Path(name).write_bytes(b"%PDF a contract")
    with pytest.raises(GeflError, match="has been changed"):
        check_output(Path(name), "picture")


def test_several_labels_are_joined_and_blanks_explained(gefl):
    gefl("train", "tickets.csv", "--words", "words.yaml", "--multi-label", "--out", "m.gefl")
    both = "The courier lost my parcel and the tracking is stuck. Refund the invoice you charged."
    save_csv("d.csv", [["text"], [both], ["Good morning"], ["zzyzx"]])
    result = gefl(*PREDICT, "d.csv")
    rows = list(csv.DictReader(result.stdout.splitlines()))
    assert [row["label"] for row in rows] == ["billing|delivery", "", ""]
    assert float(rows[0]["p_billing"]) + float(rows[0]["p_delivery"]) > 1
    for reason in "no known word", "none of the classes applies":
        assert f"1 of 3 documents have a blank label: {reason}" in result.stderr


def test_documents_of_another_kind_get_a_warning(gefl):
    dishes = ["soup", "stew", "risotto", "sauce", "curry", "broth", "porridge", "custard"]
    save_csv(
        "d.csv", [["text"], *([f"Simmer the {dish} gently, stirring butter in"] for dish in dishes)]
    )
    assert "unlike" in gefl(*PREDICT, "d.csv").stderr
    assert "unlike" not in gefl(*PREDICT, "tickets.csv").stderr
