import json
import time
from pathlib import Path

import pytest
from click.testing import CliRunner
from fastapi.testclient import TestClient

from gefl.annotate.collection import load_collection
from gefl.annotate.modes import work_app
from gefl.cli import main
from gefl.corpora.documents import DocumentSource
from gefl.methods.registry import DEFAULT_METHOD

WORDS = """\
account: [password, signed in]
billing: [invoice, refund]
delivery: [parcel, courier]
faults: [crashes, error]
"""


def open_page(documents, words=WORDS, method="ge-fl", **reading):
    if words:
        Path("words.yaml").write_text(words)
    collection = load_collection(DocumentSource(documents, **reading))
    return TestClient(work_app(collection, Path("words.yaml"), [], method), "http://127.0.0.1:8000")


def settled(client):
    while (state := client.get("/api/state").json())["is_refitting"]:
        time.sleep(0.01)
    return state


def answer(client, card, label):
    response = client.post("/api/answers", json=card | {"label": label})
    assert response.status_code == 200, response.text
    return response.json()


def gefl(command):
    result = CliRunner().invoke(main, command)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_downloads_are_what_the_commands_give(tickets):
    client = open_page(tickets, method=DEFAULT_METHOD, label_column="label")
    answer(client, settled(client)["document"], "faults")
    Path("labelled.csv").write_bytes(client.get("/api/labelled.csv").content)
    gefl("train labelled.csv --words words.yaml --label-column label --out m.gefl")
    assert client.get("/api/model.gefl").content == Path("m.gefl").read_bytes()
    assert client.get("/api/predictions.csv").text == gefl("predict m.gefl tickets.csv")
    assert settled(client)["model"]["is_full"]
    answer(client, {"kind": "word", "item": "bug"}, "faults")
    assert not settled(client)["model"]["is_full"]


def test_the_preview_is_ge_fl_also_with_a_phrase_and_a_catch_all(tickets):
    words = WORDS.replace("crashes, error", "")
    model = settled(open_page(tickets, words, label_column="label"))["model"]
    gefl("train tickets.csv --words words.yaml --method ge-fl --out m.gefl")
    scores = json.loads(gefl("evaluate m.gefl tickets.csv --label-column label --json"))
    assert model["accuracy"] == pytest.approx(scores["accuracy"], abs=0.004)
    assert model["classes"]["faults"]["is_catch_all"]


def test_true_labels_change_nothing_but_the_accuracy(tickets):
    blind, scored = settled(open_page(tickets)), settled(open_page(tickets, label_column="label"))
    assert blind["model"].pop("accuracy") is None
    assert scored["model"].pop("accuracy") > 0.7
    assert (blind["model"], blind["samples"]) == (scored["model"], scored["samples"])


def test_a_refit_leaves_the_word_in_view_and_reports_the_change(tickets):
    client = open_page(tickets)
    before = settled(client)
    Path("words.yaml").write_text(WORDS.replace("password", "password, login, profile"))
    after = settled(client)
    assert after["word"] == before["word"]
    assert after["model"]["before"]["coverage"] == before["model"]["coverage"]
    assert after["model"]["moved"] > 0


def test_a_words_file_started_afresh_gets_the_first_word_again(tickets):
    client = open_page(tickets, "a: []\nb: []\n")
    answer(client, first := settled(client)["word"], "a")
    assert settled(open_page(tickets, "c: []\nd: []\n"))["word"] == first


def test_labels_follow_their_documents_when_the_file_is_sorted(tickets):
    client = open_page(tickets)
    (labelled,) = answer(client, settled(client)["document"], "billing")["labelled"]
    header, *rows = tickets.read_text().splitlines()
    tickets.write_text("\n".join([header, *reversed(rows)]))
    (found,) = settled(open_page(tickets))["labelled"]
    assert (found["text"], found["label"]) == (labelled["text"], "billing")
    assert found["row"] != labelled["row"]


@pytest.mark.parametrize(
    ("typed", "match"),
    [("covid 19", "COVID-19"), ("1984", "1984"), ("the", "The"), ("Straße", "Straße"),
     ("c++", "C++"), ("हिन्दी", "हिन्दी"), ("机器学习", "机器学习")],
)  # fmt: skip
def test_any_typed_word_is_shown_in_context(tickets, typed, match):
    Path("few.txt").write_text("Other COVID-19 1984\nThe Straße C++ हिन्दी\n我爱机器学习啊\n")
    card = open_page(Path("few.txt")).get("/api/word", params={"text": typed}).json()
    assert card["documents"] == 1
    assert [snippet[1] for snippet in card["snippets"]] == [match]


def test_the_words_and_documents_can_run_out(tickets):
    Path("few.txt").write_text("apple\npear\n")
    client = open_page(Path("few.txt"), "a: []\nb: []\n")
    for kind in ("word", "word", "document", "document"):
        state = answer(client, settled(client)[kind], None)
    assert (state["word"], state["document"]) == (None, None)


def test_formulas_stay_text_in_downloads(tickets):
    Path("few.txt").write_text("=SUM(A1) parcel\ninvoice\n")
    assert "'=SUM(A1)" in open_page(Path("few.txt")).get("/api/labelled.csv").text


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.test:8000"},
        {"Host": "127.0.0.1.example.test"},
        {"Origin": "http://example.test"},
        {"Origin": "http://127.0.0.1:8001"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_other_sites_can_neither_read_nor_answer(tickets, headers):
    client = open_page(tickets, "a: []\n")
    new_class = {"kind": "class", "item": "b"}
    assert client.get("/api/state", headers=headers).status_code == 403
    assert client.post("/api/answers", json=new_class, headers=headers).status_code == 403
    assert Path("words.yaml").read_text() == "a: []\n"
    assert "default-src 'none'" in client.get("/").headers["Content-Security-Policy"]
