import csv
import json
import time
from pathlib import Path

import pytest
from fastapi.testclient import TestClient


@pytest.fixture
def open_page(work_app):
    def open_page(*arguments, **options):
        app = work_app(*arguments, **{"method": "ge-fl"} | options)
        return TestClient(app, "http://127.0.0.1:8000")

    return open_page


def get(client, path, **query):
    response = client.get(f"/api/{path}", params=query)
    assert response.status_code == 200, response.text
    return response.json()


def settled(client):
    while (state := get(client, "state"))["is_refitting"] or state["is_embedding"]:
        time.sleep(0.01)
    return state


def act(client, **action):
    response = client.post("/api/actions", json=action)
    assert response.status_code == 200, response.text
    return response.json()


def label(client, row, *labels, source="picked"):
    key = get(client, "document", row=row)["key"]
    return act(client, kind="document", key=key, labels=labels, source=source)


def download(client, name):
    response = client.get(f"/api/files/{name}")
    assert response.status_code == 200, response.text
    (path := Path(name)).write_bytes(response.content)
    return path


def table_of(text):
    return list(csv.DictReader(text.splitlines()))


def test_the_figures_and_downloads_are_what_the_commands_give(open_page, gefl):
    client = open_page(method="auto", label_column="label")
    act(client, kind="edited class", label="faults", name="+ve")
    act(client, kind="word", words=["has not arrived", "track*"], label="delivery")
    label(client, 5, "+ve")
    table = download(client, "labelled.csv")
    gefl("train", table, "--words", "words.yaml", "--label-column", "label", "--out", "m.gefl")
    assert download(client, "model.gefl").read_bytes() == Path("m.gefl").read_bytes()
    predicted = gefl("predict", "m.gefl", "tickets.csv", "--keep-columns").stdout
    downloaded = table_of(download(client, "predictions.csv").read_text())
    assert [row.pop("your_answer") for row in downloaded][4:7] == ["", "'+ve", ""]
    assert [row.pop("answer_source") for row in downloaded][4:7] == ["", "picked", ""]
    assert downloaded == table_of(predicted)

    act(client, kind="edited class", label="+ve", name="faults")
    model = download(client, "model.gefl")
    scores = gefl("evaluate", model, "tickets.csv", "--label-column", "label", "--json").stdout
    accuracy = settled(client)["model"]["accuracy"]
    assert accuracy == pytest.approx(json.loads(scores)["accuracy"], abs=1 / 599)


def test_downloads_carry_the_users_ids_and_columns_as_text(open_page, tickets):
    tickets.write_text(
        "id,text,label,city\n"
        "A-1,=SUM(A1) parcel is late,old,Köln\nA-2,the invoice is wrong,,Oslo\n",
        encoding="utf-8",
    )
    client = open_page("a: [parcel]\nb: [invoice]\n")
    label(client, 1, "b")
    assert download(client, "labelled.csv").read_text("utf-8-sig").splitlines() == [
        "id,text,label,your_answer,answer_source,input_label,city",
        "A-1,'=SUM(A1) parcel is late,,,,old,Köln",
        "A-2,the invoice is wrong,b,b,picked,,Oslo",
    ]
    rows = csv.DictReader(download(client, "predictions.csv").read_text("utf-8-sig").splitlines())
    assert [(row["id"], row["city"]) for row in rows] == [("A-1", "Köln"), ("A-2", "Oslo")]


@pytest.mark.parametrize("table", ["labelled.csv", "labelled.xlsx"])
def test_training_on_the_download_gives_the_pages_model(open_page, gefl, tickets, table):
    header, *rows = csv.reader(tickets.read_text().splitlines()[:121])
    column = header.index("text")
    texts = [f"{'@-=+'[number % 4]}{row[column]}" for number, row in enumerate(rows)]
    texts[:2] = f"{texts[0]} It\x92s late.", f"\x1b{texts[1]}"  # Exports have control characters.
    client = open_page(texts=texts + texts[:3], method="auto")
    for row, source in enumerate(["sampled"] * 6 + ["picked", "picked", "audit"]):
        label(client, row, rows[row][header.index("label")], source=source)
    model, words = download(client, "model.gefl").read_bytes(), ("--words", "words.yaml")
    gefl("train", download(client, table), *words, "--label-column", "label", "--out", "a.gefl")
    gefl("train", "few.jsonl", *words, "--labelled", table, "--out", "b.gefl")
    assert Path("a.gefl").read_bytes() == model
    assert Path("b.gefl").read_bytes() == model


def test_least_certain_starts_with_what_gefl_suggest_asks_about(open_page, gefl):
    client = open_page(method="auto")
    settled(client)
    label(client, get(client, "listing")["rows"][0], "faults", source="sampled")
    settled(client)
    listed = [get(client, "document", row=r)["name"] for r in get(client, "listing")["rows"][:20]]
    options = "--words", "words.yaml", "--labelled", download(client, "labelled.csv")
    gefl("suggest", "tickets.csv", *options, "--documents", "--top", 20, "--out", "asked.csv")
    assert [row["id"] for row in table_of(Path("asked.csv").read_text())] == listed


def test_a_label_does_not_fit_the_keyword_model_again(open_page, monkeypatch):
    client = open_page(method="auto")
    before = settled(client)["model"]["version"]
    monkeypatch.delattr("gefl.annotate.live_model.train_on_counts")
    label(client, 3, "faults")
    assert settled(client)["model"]["version"] > before
    assert get(client, "document", row=3)["predicted"] == ["faults"]


def test_the_summary_gives_the_audits_accuracy_once_there_is_one(open_page):
    client = open_page()
    assert "guess" in download(client, "summary.html").read_text()
    for _ in range(10):
        label(client, get(client, "state")["audit"]["row"], "faults", source="audit")
    accuracy = settled(client)["audit"]["report"]["accuracy"]["estimate"]
    assert f"{accuracy:.0%}" in download(client, "summary.html").read_text()


def test_the_page_names_the_language_and_matches_its_inflections(open_page):
    texts = [
        f"Nos han cobrado dos veces la factura número {n} y queremos el dinero" for n in range(9)
    ]
    client = open_page("a: []\nb: []\n", texts)
    assert settled(client)["languages"] == "Spanish"
    assert get(client, "words", text="cobrar")[0]["documents"] == 9


def test_the_page_says_that_documents_in_another_language_get_no_label(open_page, tickets):
    texts = [row["text"] for row in table_of(tickets.read_text())][:200]
    texts += [f"Il pacco numero {n} non è ancora arrivato e nessuno mi risponde" for n in range(30)]
    warnings = settled(open_page(texts=texts, method="auto"))["warnings"]
    assert any("not in English" in warning for warning in warnings)


def test_an_audit_takes_the_place_of_guesses_at_the_accuracy(open_page, monkeypatch):
    monkeypatch.setattr("gefl.annotate.overview.model_alarms", lambda training: ["A guess."])
    client = open_page()
    assert "A guess." in settled(client)["warnings"]
    for _ in range(10):
        label(client, get(client, "state")["audit"]["row"], "faults", source="audit")
    assert "A guess." not in settled(client)["warnings"]


def test_true_labels_change_nothing_but_the_accuracy(open_page):
    blind, scored = clients = open_page(), open_page(label_column="label")
    assert settled(blind)["model"]["accuracy"] is None
    assert settled(scored)["model"]["accuracy"] > 0.7
    first, second = (
        (download(client, "model.gefl").read_bytes(), get(client, "listing")) for client in clients
    )
    assert first == second


def test_labels_of_other_classes_give_no_accuracy_though_a_catch_all_would_take_them(open_page):
    state = settled(open_page("urgent: [today]\nrest: []\n", label_column="label"))
    assert state["model"]["accuracy"] is None
    assert "name other classes" in state["warnings"][-1]


def test_a_refit_leaves_the_word_in_view_and_reports_the_change(open_page):
    client, words = open_page(), Path("words.yaml")
    before = settled(client)
    words.write_text(words.read_text().replace("password", "password, locked, profile"))
    after = settled(client)
    assert after["suggested"] == before["suggested"]
    assert after["model"]["before"]["coverage"] == before["model"]["coverage"]
    assert after["model"]["moved"] > 0


def test_an_editors_removal_of_a_labelled_class_is_put_in_words(open_page):
    client = open_page("a: [parcel]\nb: [invoice]\n")
    label(client, 0, "a")
    act(client, kind="edited class", label="b", name="c")
    Path("words.yaml").write_text("b: [invoice]\n")
    lost = [text.format(*one, *other) for text, one, other in get(client, "state")["lost"]]
    assert lost == ["used the class a", "renamed b to c"]


def test_a_word_too_long_to_be_a_keyword_can_be_skipped(open_page):
    state = act(open_page(), kind="word", words=["x" * 5000], label=None)
    assert state["last_action"]["clauses"][0][0] == "skipped {}"


def test_a_words_file_started_afresh_gets_the_first_word_again(open_page):
    client = open_page("a: []\nb: []\n")
    first = settled(client)["suggested"]
    act(client, kind="word", words=[first[0]["word"]], label="a")
    assert settled(open_page("c: []\nd: []\n"))["suggested"] == first


def test_labels_and_the_audit_follow_their_documents_when_the_file_is_sorted(open_page, tickets):
    client = open_page()
    label(client, 7, "billing")
    for _ in range(10):
        label(client, get(client, "state")["audit"]["row"], "faults", source="audit")
    before = settled(client)["audit"]
    header, *rows = tickets.read_text().splitlines()
    tickets.write_text("\n".join([header, *reversed(rows)]))
    client = open_page()
    assert 599 - 7 in get(client, "listing", among="labelled")["rows"]
    after = settled(client)["audit"]
    assert (after["answered"], after["row"]) == (10, 599 - before["row"])


def test_an_audited_document_stays_out_of_training_when_it_is_corrected(open_page):
    client = open_page()
    row = settled(client)["audit"]["row"]
    label(client, row, "faults", source="audit")
    label(client, row, "billing")
    (listed,) = get(client, "excerpts", row=get(client, "listing", among="labelled")["rows"])
    assert (listed["row"], listed["answer"], listed["is_audited"]) == (row, ["billing"], True)
    for name in ("predictions.csv", "labelled.csv"):
        cells = table_of(download(client, name).read_text())[row]
        assert (cells["your_answer"], cells["answer_source"]) == ("billing", "audit")
    assert cells["label"] == ""


def test_an_answer_is_shown_for_every_copy_of_its_document(open_page):
    client = open_page("a: [apple]\nb: [pear]\n", ["apple pie", "pear tart", "apple pie"])
    label(client, 2, "b")
    assert [each["answer"] for each in get(client, "excerpts", row=[0, 1, 2])] == [
        ["b"],
        None,
        ["b"],
    ]
    for name in ("predictions.csv", "labelled.csv"):
        rows = table_of(download(client, name).read_text())
        assert [row["your_answer"] for row in rows] == ["b", "", "b"]


def test_audit_answers_that_wait_for_another_are_accounted_for(open_page):
    client = open_page()
    rows = []
    for number in range(13):
        rows.append(get(client, "state")["audit"]["row"])
        label(client, rows[-1], "faults", source="picked" if number == 2 else "audit")
    taught = rows[2]
    assert settled(client)["audit"]["report"]
    key = get(client, "document", row=taught)["key"]
    audit = act(client, kind="removed label", key=key)["audit"]
    assert [audit[name] for name in ("answered", "waiting", "to_catch_up", "row")] == [
        12,
        10,
        1,
        taught,
    ]
    audit = label(client, taught, "faults", source="audit")["audit"]
    assert (audit["answered"], audit["waiting"]) == (13, 0)


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("creme", {0: ["Crème"], 1: ["cre\u0300me"]}),
        ('"creme brulee"', {0: ["Crème\n brûlée"]}),
        ("“BRULEE creme” strasse", {1: ["Straße", "brulee cre\u0300me"]}),
        ("c++ (", {2: ["(", "C++"]}),
    ],
)
def test_a_search_finds_words_and_phrases_as_they_are_written(open_page, search, found):
    client = open_page("a: []\n", ["Crème\n brûlée", "Straße: brulee cre\u0300me!", "(C++)"])
    rows = get(client, "listing", search=search)["rows"]
    assert {row: get(client, "document", row=row, search=search)["found"] for row in rows} == found


def test_the_audit_passes_over_a_document_that_is_trained_on(open_page):
    client = open_page()
    row = settled(client)["audit"]["row"]
    audit = label(client, row, "faults")["audit"]
    assert audit["answered"] == 0
    assert audit["row"] != row


def test_a_list_is_ordered_by_confidence_and_has_the_users_label_before_the_models(open_page):
    client = open_page()
    settled(client)
    rows = get(client, "listing", among="class", label="billing")["rows"]
    shown = get(client, "excerpts", row=rows)
    assert {tuple(each["predicted"]) for each in shown} == {("billing",)}
    confidences = [each["confidence"] for each in shown]
    assert confidences == sorted(confidences)
    label(client, rows[-1], "faults")
    assert rows[-1] not in get(client, "listing", among="class", label="billing")["rows"]
    assert get(client, "listing", among="class", label="faults")["rows"][-1] == rows[-1]


@pytest.mark.parametrize(
    ("typed", "match"),
    [("covid 19", "COVID-19"), ("1984", "1984"), ("the", "The"), ("Straße", "Straße"),
     ("c++", "C++"), ("हिन्दी", "हिन्दी"), ("机器学习", "机器学习"), ("refund", "refunds"),
     ("*rechnung", "Handyrechnung"), ("€", "€")],
)  # fmt: skip
def test_any_typed_word_is_shown_in_context_as_it_would_match(open_page, typed, match):
    texts = [
        "Two refunds COVID-19 1984 5 €",
        "The Straße C++ हिन्दी Handyrechnung",
        "我爱机器学习啊",
    ]
    (card,) = get(open_page("a: []\n", texts), "words", text=typed)
    assert card["documents"] == 1
    assert [snippet[1] for snippet in card["snippets"]] == [match]


def test_the_words_and_the_audit_can_run_out(open_page):
    client = open_page("a: []\nb: []\n", ["apple", "pear"])
    while suggested := (state := settled(client))["suggested"]:
        act(client, kind="word", words=[suggested[0]["word"]], label=None)
    for _ in range(2):
        state = label(client, state["audit"]["row"], "a", source="audit")
    assert (state["audit"]["row"], state["audit"]["answered"]) == (None, 2)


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
def test_other_sites_can_neither_read_nor_answer(open_page, headers):
    client = open_page("a: []\n")
    new_class = {"kind": "class", "text": "b"}
    assert client.get("/api/state", headers=headers).status_code == 403
    assert client.post("/api/actions", json=new_class, headers=headers).status_code == 403
    assert Path("words.yaml").read_text() == "a: []\n"
    assert "default-src 'none'" in client.get("/").headers["Content-Security-Policy"]
