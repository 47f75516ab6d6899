"""The commands for users' own documents, as a user runs them."""

import csv
import io
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from gefl.corpora.documents import DocumentSource, read_documents

README = Path(__file__).parents[2] / "README.md"


@pytest.fixture
def trained(gefl, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gefl("example")
    gefl("train", "tickets.csv", "--words", "words.yaml", "--out", "m.gefl")


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_the_readme_walk_through(gefl, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    section = README.read_text("utf-8").split("## Classify your own documents")[1].split("\n## ")[0]
    output = {}
    for line in re.findall(r"^gefl .*", section, re.MULTILINE):
        arguments = shlex.split(line, comments=True)[1:]
        output[arguments[0]] = gefl(*arguments).stdout
        if "fill in" in line:
            sheet = Path(arguments[arguments.index("--out") + 1])
            truth = {row["id"]: row["label"] for row in rows(Path("tickets.csv").read_text())}
            answers = [row | {"label": truth[row["id"]]} for row in rows(sheet.read_text())]
            with sheet.open("w", newline="") as file:
                csv.writer(file).writerows([answers[0], *(row.values() for row in answers)])
    assert " ".join(output) == "example topics suggest train predict explain audit summary"
    assert "(20 labelled)" in output["train"]
    assert "Accuracy" in output["audit"]
    assert len(read_documents(DocumentSource(Path("labelled.xlsx")))) == 600
    assert "billing" in Path("summary.html").read_text("utf-8")
    scores = gefl("evaluate", "tickets.gefl", "tickets.csv", "--picture", "confusion.png").stdout
    assert float(re.search(r"Accuracy (\S+),", scores)[1]) > 0.9
    assert Path("confusion.png").read_bytes().startswith(b"\x89PNG")


def test_predict_streams_stdin_without_heavy_imports(trained):
    command = [sys.executable, "-X", "importtime", "-m", "gefl", "predict", "m.gefl", "-"]
    done = subprocess.run(
        command, input="parcel\nzzyzx\n", capture_output=True, text=True, check=True
    )
    assert done.stdout.startswith("id,label,confidence,p_account,p_billing,p_delivery,p_faults\n")
    assert [(row["id"], row["label"]) for row in rows(done.stdout)] == [
        ("1", "delivery"),
        ("2", ""),
    ]
    assert "1 of 2 documents have a blank label" in done.stderr
    assert not re.search(
        r"\| +(sklearn|numba|pandas|gensim|matplotlib)$", done.stderr, re.MULTILINE
    )


def test_rows_stay_in_order_across_batches(gefl, trained, monkeypatch):
    whole = gefl("predict", "m.gefl", "tickets.csv").stdout
    monkeypatch.setattr("gefl.corpora.documents.reader._BATCH_ROWS", 1)
    assert gefl("predict", "m.gefl", "tickets.csv").stdout == whole


def test_min_confidence(gefl, trained):
    found = rows(gefl("predict", "m.gefl", "tickets.csv", "--min-confidence", 0.7).stdout)
    assert all(bool(row["label"]) == (float(row["confidence"]) >= 0.7) for row in found)
    assert any(row["label"] for row in found)


def test_kept_columns_stay_text(gefl, trained):
    Path("d.csv").write_text("id,text,label,@sum\n=1+1,+invoice\x1b[2J,mine,-5\n")
    (row,) = rows(gefl("predict", "m.gefl", "d.csv", "--keep-columns").stdout)
    assert (row["id"], row["text"]) == ("'=1+1", "'+invoice\ufffd[2J")
    assert (row["label"], row["input_label"], row["'@sum"]) == ("billing", "mine", "-5")
    assert "\x1b" not in gefl("explain", "m.gefl", "d.csv").stdout


@pytest.mark.parametrize(
    "command",
    [
        "predict m.gefl tickets.csv --out tickets.csv",
        "predict m.gefl tickets.csv --out link.csv",
        "predict m.gefl tickets.csv --out m.gefl",
        "predict m.gefl folder --out folder/a.txt",
        "predict m.gefl broken.csv --out tickets.csv",
        "train tickets.csv --words words.yaml --out words.yaml",
        "example",
    ],
)
def test_no_file_is_lost(gefl, trained, command):
    Path("link.csv").symlink_to("tickets.csv")
    Path("folder").mkdir()
    Path("folder/a.txt").write_text("invoice")
    Path("broken.csv").write_text("id,text\n" + "1,invoice\n" * 300 + "2,one,too many\n")
    Path("words.yaml").write_text("billing: [invoice]")
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    gefl(*command.split(), status=2)
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before


def test_training_reads_labels_only_when_asked(gefl, trained):
    train = "train", "--words", "words.yaml", "--out", "again.gefl"
    with Path("bare.csv").open("w", newline="") as file:
        texts = [[row["text"]] for row in rows(Path("tickets.csv").read_text())]
        csv.writer(file).writerows([["text"], *texts])
    gefl(*train, "bare.csv")
    assert Path("again.gefl").read_bytes() == Path("m.gefl").read_bytes()
    assert "(600 labelled)" in gefl(*train, "tickets.csv", "--label-column", "label").stdout
    Path("few.csv").write_text("text,label\nthe bank,billing\n")
    assert "601 documents (1 labelled)" in gefl(*train, "bare.csv", "--labelled", "few.csv").stdout


def test_evaluate_takes_labels_from_subfolders(gefl, trained):
    for name, text in {"billing/1": "invoice", "billing/2": "parcel", "faults/3": "bug"}.items():
        Path("d", name).parent.mkdir(parents=True, exist_ok=True)
        Path("d", name).write_text(text)
    result = json.loads(gefl("evaluate", "m.gefl", "d", "--json").stdout)
    assert result["accuracy"] == pytest.approx(2 / 3)
    assert result["confusion"]["counts"][1] == [0, 1, 1, 0]


def test_a_picture_takes_class_names_as_text(gefl, trained):
    Path("w.csv").write_text("invoice,$\\bad{$\nparcel,b\n")
    Path("d.csv").write_text("text,label\ninvoice,$\\bad{$\n")
    gefl("train", "tickets.csv", "--words", "w.csv", "--out", "m.gefl")
    gefl("evaluate", "m.gefl", "d.csv", "--picture", "c.svg")
    assert "$\\bad{$" in Path("c.svg").read_text()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("predict tickets.csv m.gefl", "tickets.csv: damaged, or not a gefl model"),
        ("predict m.gefl tickets.csv --out p.ods", "end the name of a predictions file in"),
        ("predict m.gefl tickets.csv --encoding klingon", "No encoding is named"),
        ("predict m.gefl tickets.csv --text-column body", "no column named 'body'"),
        ("train tickets.csv --words words.yaml --out x --method gefl", "Did you mean 'ge-fl'"),
        ("explain m.gefl tickets.csv --id 0", "has no id '0'"),
    ],
)
def test_mistakes_get_one_message(gefl, trained, command, message):
    result = gefl(*command.split(), status=2)
    assert message in result.stderr
    assert not result.stdout


def test_the_examples_in_the_docs_run(trained):
    docs, names = README.with_name("docs"), {}
    for example in re.findall(r"```python\n(.*?)```", (docs / "python-api.md").read_text(), re.S):
        exec(example, names)
    assert names["classifier"].predict(["rocket", "surgeon"]).tolist() == ["space", "med"]
    assert len(names["suggested"]) == 5
