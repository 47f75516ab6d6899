"""`gefl audit`, with sheets as people fill them in and save them."""

import csv
import json
import random

import numpy as np
import openpyxl
import pytest
from scipy.stats import chisquare
from sklearn.metrics import f1_score

from gefl.evaluation.audit_sheet import draw_rows
from gefl.model.model_file import save_model
from gefl.model.training import train
from gefl.supervision.knowledge import indicators

AWKWARD = ['=1+1 "refund"\r\nplease', "@bob 包裹 parcel 😀", "007", "", "invoice " * 6_000]


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)


class Desk:
    """A model, its documents with their true labels, and a sheet."""

    def __init__(self, gefl, folder, model, tickets):
        self.gefl, self.model, self.docs = gefl, folder / "m.gefl", folder / "docs.csv"
        self.sheet = folder / "sheet.csv"
        self.texts = [*tickets[0], *AWKWARD]
        labels = [*tickets[1], *["billing"] * len(AWKWARD)]
        self.truth = {f"{number:05}": label for number, label in enumerate(labels)}
        pairs = zip(self.truth, self.texts, strict=True)
        write(self.docs, [{"id": name, "text": text} for name, text in pairs])
        save_model(model, self.model)

    def run(self, *options, status=0):
        return self.gefl("audit", self.model, self.docs, *options, status=status)

    def filled(self, *options):
        self.run("--out", self.sheet, *options)
        return [row | {"label": self.truth[row["id"]]} for row in read(self.sheet)]

    def answer(self, rows, status=0, **saving):
        write(self.sheet, rows, **saving)
        return self.run("--answers", self.sheet, "--json", status=status)

    def figures(self, rows, **saving):
        return json.loads(self.answer(rows, **saving).stdout)


@pytest.fixture
def desk(gefl, tmp_path, model, tickets):
    return Desk(gefl, tmp_path, model, tickets)


def test_a_sheet_is_a_seeded_sample_that_hides_the_answers(desk):
    desk.run("--out", desk.sheet)
    rows = read(desk.sheet)
    assert list(rows[0]) == ["id", "text", "label", "key"]
    assert len({row["id"] for row in rows}) == 100
    assert {row["label"] for row in rows} == {""}
    ids = [row["id"] for row in rows]
    assert ids != sorted(ids)
    assert [row["id"] for row in desk.filled("--size", 150)][:100] == ids
    assert [row["id"] for row in desk.filled("--seed", 1)] != ids


def test_strata_take_turns_and_their_documents_are_equally_likely():
    strata = np.array([0] * 30 + [5] * 10 + [2] * 2)
    samples = np.array([draw_rows(strata, 12, seed) for seed in range(400)])
    assert (np.sort(strata[samples]) == [0] * 5 + [2] * 2 + [5] * 5).all()
    assert (np.sort(strata[samples[:, :3]]) == [0, 2, 5]).all()
    counts = np.bincount(samples.ravel())
    assert min(chisquare(counts[:30]).pvalue, chisquare(counts[30:40]).pvalue) > 0.01


def test_auditing_everything_gives_the_exact_figures(desk, model):
    figures = desk.figures(desk.filled("--size", 10_000))
    truth = np.array(list(desk.truth.values()))
    accuracy = np.mean(truth == model.predict(desk.texts).labels())
    assert list(figures["accuracy"].values()) == pytest.approx([accuracy] * 3)
    for name, share in figures["shares"].items():
        assert list(share.values()) == pytest.approx([np.mean(truth == name)] * 3)


def test_a_sorted_sheet_saved_by_excel_gives_the_same_figures(desk):
    rows = desk.filled("--size", 600)
    clean = desk.figures(rows)
    saved = [
        row | {"id": int(row["id"]), "label": f" {row['label'].upper()}", "notes": "?"}
        for row in sorted(rows + rows[:3], key=lambda row: row["text"])
    ]
    assert desk.figures(saved, encoding="cp1252", delimiter=";") == clean
    wide = "".join(chr(ord(letter) + 0xFEE0) for letter in rows[0]["label"])
    assert desk.figures([rows[0] | {"label": wide}, *rows[1:]]) == clean
    keyless = [{name: row[name] for name in ("label", "id", "text")} for row in rows]
    assert desk.figures(keyless, encoding="cp1252") == clean
    documents = read(desk.docs)
    random.Random(0).shuffle(documents)
    write(desk.docs, documents)
    assert desk.figures(rows)["accuracy"] == clean["accuracy"]


def test_a_workbook_gives_the_same_figures_and_a_picture(desk, tmp_path):
    desk.run("--out", path := tmp_path / "sheet.xlsx", "--size", 600)
    book = openpyxl.load_workbook(path)
    for name, _, label, _ in book.active.iter_rows(min_row=2):
        label.value = desk.truth[name.value]
    book.save(path)
    result = desk.run("--answers", path, "--json", "--picture", tmp_path / "audit.svg")
    assert json.loads(result.stdout) == desk.figures(desk.filled("--size", 600))
    assert not result.stderr
    assert "95% interval" in (tmp_path / "audit.svg").read_text()
    assert "true share" in desk.run("--answers", path).stdout


def test_a_half_filled_sheet_is_a_smaller_sample_and_is_never_overwritten(desk):
    smaller, rows = desk.filled("--size", 40), desk.filled()
    half = desk.answer(rows[:40] + [row | {"label": ""} for row in rows[40:]])
    assert "60 of 100 rows have no label" in half.stderr
    before = desk.sheet.read_bytes()
    desk.run("--out", desk.sheet, status=2)
    assert desk.sheet.read_bytes() == before
    assert json.loads(half.stdout) == desk.figures(smaller)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: [row | {"label": ""} for row in rows], "no label yet"),
        (lambda rows: [rows[0] | {"label": "biling"}, *rows[1:]], "Did you mean 'billing'"),
        (lambda rows: [rows[0] | {"label": "billing|faults"}, *rows[1:]], "--multi-label"),
        (lambda rows: [rows[0] | {"label": "spam"}, *rows], "twice"),
    ],
)
def test_labels_that_would_mislead_are_refused(desk, change, message):
    assert message in desk.answer(change(desk.filled()), status=2).stderr


def test_other_documents_are_refused(desk):
    rows, documents = desk.filled(), read(desk.docs)
    write(desk.docs, [*documents, {"id": "new", "text": "one more invoice"}])
    assert "drawn from other documents" in desk.answer(rows, status=2).stderr
    write(desk.docs, [row | {"text": row["text"] + " again"} for row in documents])
    assert "not among these documents" in desk.answer(rows, status=2).stderr


def test_another_model_is_noticed_and_audited(desk, model, tickets):
    rows, other = desk.filled(), train(tickets[0], model.words, "ge-fl").model
    save_model(other, desk.model)
    result = desk.answer(rows)
    assert "another model" in result.stderr
    given = other.predict([row["text"] for row in rows]).labels()
    right = [row["label"] == label for row, label in zip(rows, given, strict=True)]
    assert json.loads(result.stdout)["accuracy"]["estimate"] == np.mean(right)


def test_options_of_the_other_step_are_refused(desk):
    assert "either --out" in desk.run(status=2).stderr
    assert "--json goes with --answers" in desk.run("--out", desk.sheet, "--json", status=2).stderr


def test_audited_documents_that_were_trained_on_do_not_test_the_model(desk, model, tickets):
    rows = [row for row in desk.filled() if int(row["id"]) < len(tickets[0])]
    labels = {int(row["id"]): row["label"] for row in rows[:30]}
    save_model(train(tickets[0], model.words, "ge-fl", labels).model, desk.model)
    result, trained = desk.answer(rows), {row["text"] for row in rows[:30]}
    assert "another --seed" in result.stderr.split("which were trained on")[1]
    assert json.loads(result.stdout)["audited"] == sum(row["text"] not in trained for row in rows)
    assert "all the audited documents" in desk.answer(rows[:30], status=2).stderr


def test_several_labels_are_audited_and_evaluated_alike(desk, model, tickets):
    save_model(several := train(tickets[0], model.words, multi_label=True).model, desk.model)
    true = list(desk.truth.values())
    true[:40] = ["", "faults|account"] * 20
    desk.truth = {name: label or "none" for name, label in zip(desk.truth, true, strict=True)}
    audited = desk.figures(desk.filled("--size", 10_000))
    evaluated = json.loads(desk.gefl("evaluate", desk.model, desk.sheet, "--json").stdout)
    theirs = f1_score(
        indicators(true, several.classes), several.predict(desk.texts).chosen, average="micro"
    )
    assert [audited["micro_f1"]["low"], evaluated["micro_f1"]] == pytest.approx([theirs] * 2)
    assert "Micro-F1" in desk.run("--answers", desk.sheet).stdout
