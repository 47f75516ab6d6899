"""The analyst's commands on the example: topics, audits by group or class, and the summary."""

import csv
import json
import random
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from selectolax.lexbor import LexborHTMLParser
from sklearn.metrics import normalized_mutual_info_score
from wcwidth import wcswidth

from gefl.experiments.config.files import BUNDLED
from gefl.model.model_file import load_model, save_model
from gefl.model.topics import find_topics
from gefl.model.training import count_texts, train
from gefl.supervision.words import read_words

FIXTURES = Path(__file__).parents[1] / "evaluation" / "fixtures"
AUDIT = "audit", "m.gefl", "tickets.csv"
SUMMARY = "summary", "m.gefl", "tickets.csv", "--out", "page.html"
MONTHS = "--by", "date:month"


@pytest.fixture(autouse=True)
def example(gefl, model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gefl("example")
    save_model(model, Path("m.gefl"))


def read(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write(name, rows):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def filled_in(gefl, *options, name="sheet.csv"):
    """Draws a sheet and answers it. Returns its documents."""
    gefl(*AUDIT, "--out", name, *options)
    documents, rows = {row["id"]: row for row in read("tickets.csv")}, read(name)
    write(name, [row | {"label": documents[row["id"]]["label"]} for row in rows])
    return [documents[row["id"]] for row in rows]


def figures(gefl, *options, sheet="sheet.csv"):
    return json.loads(gefl(*AUDIT, "--answers", sheet, "--json", *options).stdout)


def test_topics_become_a_words_file_that_trains(gefl, tickets):
    shown = gefl("topics", "tickets.csv", "--count", 4, "--out", "topics.yaml").stdout
    assert sum(map(int, re.findall(r": (\d+) documents", shown))) == 600
    assert shown.count("\n  > ") == 12
    labels = train(tickets[0], read_words(Path("topics.yaml"))).predictions.labels()
    assert normalized_mutual_info_score(tickets[1], labels) > 0.8


def test_topics_do_not_depend_on_the_order_of_the_rows(gefl):
    first, rows = gefl("topics", "tickets.csv").stdout, read("tickets.csv")
    random.Random(0).shuffle(rows)
    write("tickets.csv", rows)
    assert gefl("topics", "tickets.csv").stdout == first
    assert 4 <= first.count(" documents (") <= 8


def test_topics_find_the_classes_that_a_catch_all_hides(gefl, tickets):
    Path("two.yaml").write_text("account: [password, login]\nfaults: [crash, error]\nother: []")
    labels = {row: label for row, label in enumerate(tickets[1]) if row % 2}
    labels = {row: "other" if x in ("billing", "delivery") else x for row, x in labels.items()}
    save_model(train(tickets[0], read_words(Path("two.yaml")), labels=labels).model, Path("m.gefl"))
    inside = "--model", "m.gefl", "--class", "Other", "--count", 2
    gefl("topics", "tickets.csv", *inside, "--out", "found.yaml")
    found = read_words(Path("found.yaml"))
    commonest = {
        Counter(
            label
            for word in (keyword.word for keyword in found.keywords if keyword.label == name)
            for text, label in zip(*tickets, strict=True)
            if word in text.lower()
        ).most_common(1)[0][0]
        for name in found.classes
    }
    assert commonest == {"billing", "delivery"}


def test_topics_are_about_the_subject_and_not_the_addressee():
    def encoder(texts):
        return [
            [3 * ("@north" in t), 3 * ("@south" in t), "bag" in t, "late" in t, 1] for t in texts
        ]

    texts = [
        f"@{who} {what} w{n}"
        for who in ("north", "south")
        for what in ("bag", "late")
        for n in range(30)
    ]
    found = find_topics(count_texts(texts, None).corpus.sample, 2, encoder)
    assert sorted(topic.words for topic in found) == [["bag"], ["late"]]


@pytest.mark.parametrize(
    "lines", [["one", "two"], ["same"] * 50, ["!", "?", "!!", "??", "..."], [*"abcdef"]]
)
def test_too_little_to_group_is_a_clear_error(gefl, lines):
    Path("few.txt").write_text("\n".join(lines))
    assert "Error: " in gefl("topics", "few.txt", "--out", "found.yaml", status=2).stderr


def test_an_edited_words_file_or_page_is_not_replaced(gefl):
    for command in ("topics", "tickets.csv", "--count", 4, "--out", "topics.yaml"), SUMMARY:
        gefl(*command)
        gefl(*command)
        with Path(command[-1]).open("a") as file:
            file.write("# mine\n")
        assert "has been changed" in gefl(*command, status=2).stderr
    assert "is not a" in gefl("topics", "tickets.csv", "--out", "words.yaml", status=2).stderr


def test_a_sheet_is_drawn_evenly_and_weighted_without_being_told(gefl):
    rows = read("tickets.csv")
    write("tickets.csv", [row | {"team": "AB"[row["label"] == "faults"]} for row in rows])
    drawn = filled_in(gefl, "--by", "team")
    assert Counter(row["team"] for row in drawn) == {"A": 50, "B": 50}
    assert figures(gefl)["shares"]["faults"]["estimate"] == pytest.approx(0.25, abs=0.03)
    assert figures(gefl, "--by", "team")["groups"]["B"]["shares"]["faults"]["estimate"] == 1
    rows = read("sheet.csv")
    write("sheet.csv", [row | {"label": row["label"].replace("faults", "spam")} for row in rows])
    assert figures(gefl)["accuracy"]["estimate"] == pytest.approx(0.75, abs=0.06)


def test_auditing_everything_gives_each_groups_exact_shares(gefl):
    drawn, found = filled_in(gefl, *MONTHS, "--size", 600), figures(gefl, *MONTHS)
    january, _, march = (
        np.mean([row["label"] == "faults" for row in drawn if row["date"].startswith(month)])
        for month in found["groups"]
    )
    assert [*found["groups"]["2025-03"]["shares"]["faults"].values()] == pytest.approx([march] * 3)
    change = found["changes"][-1]
    assert (change["first"], change["second"]) == ("2025-01", "2025-03")
    assert [*change["shares"]["faults"].values()] == pytest.approx([march - january] * 3)


def test_a_group_with_too_few_answers_says_so(gefl):
    drawn = filled_in(gefl, *MONTHS)
    pairs = zip(read("sheet.csv"), drawn, strict=True)
    write(
        "sheet.csv", [row | {"label": ""} if "-02-" in own["date"] else row for row, own in pairs]
    )
    report = gefl(*AUDIT, "--answers", "sheet.csv", *MONTHS).stdout
    assert "Too few answers to give shares for: 2025-02 (0)" in report
    assert re.findall("From .*", report) == ["From 2025-01 to 2025-03"]


def test_sheets_that_were_drawn_differently_cannot_be_pasted_together(gefl):
    filled_in(gefl, "--class", "faults")
    filled_in(gefl, name="plain.csv")
    write("sheet.csv", read("sheet.csv") + read("plain.csv"))
    assert "drawn in different ways" in gefl(*AUDIT, "--answers", "sheet.csv", status=2).stderr


def test_a_class_sheet_gives_a_threshold_that_predict_applies(gefl, tickets):
    filled_in(gefl, "--class", "Faults", "--size", 600)
    threshold = figures(gefl, "--recall", 0.8)["class"]["threshold"]
    report = gefl(*AUDIT, "--answers", "sheet.csv", "--recall", 0.8).stdout
    setting = re.search(r"faults=[\d.]+", report)[0]
    gefl("predict", "m.gefl", "tickets.csv", "--threshold", setting, "--out", "p.csv")
    rows, has_class = read("p.csv"), np.array(tickets[1]) == "faults"
    is_given = np.array([row["label"] == "faults" for row in rows])
    assert threshold["recall"]["estimate"] == pytest.approx(is_given[has_class].mean())
    assert threshold["precision"]["estimate"] == pytest.approx(has_class[is_given].mean())
    assert 0.8 <= threshold["recall"]["estimate"] < 0.9
    assert all(row["confidence"] == row[f"p_{row['label']}"] for row in rows)


def test_two_models_show_their_moves_and_then_which_is_better(gefl, model, tickets):
    keywords = tuple(k for k in model.words.keywords if k.word in ("login", "bug", "refund"))
    old = train(tickets[0], replace(model.words, keywords=keywords), "ge-fl").model
    save_model(old, Path("old.gefl"))
    before, after = (np.array(own.predict(tickets[0]).labels()) for own in (old, model))
    assert f"{np.sum(before != after)} of 600" in gefl(*AUDIT, "--against", "old.gefl").stdout
    filled_in(gefl, "--size", 600)
    change = figures(gefl, "--against", "old.gefl")["against"]["accuracy"]["change"]
    gain = np.mean(after == tickets[1]) - np.mean(before == tickets[1])
    assert [*change.values()] == pytest.approx([gain] * 3)
    report = gefl(*AUDIT, "--answers", "sheet.csv", "--against", "old.gefl").stdout
    assert "The new model is better" in report


@pytest.mark.parametrize("version", [1, 2])
def test_stored_sheets_are_read(gefl, version):
    found = figures(gefl, sheet=FIXTURES / f"sheet-v{version}.csv")
    assert found["audited"] == 12 and found["accuracy"]["estimate"] > 0.8
    assert found.get("class", {}).get("name") == {1: None, 2: "faults"}[version]


def test_evaluate_leaves_out_what_was_trained_on(gefl, model, tickets):
    labels = dict(enumerate(tickets[1][:100]))
    save_model(train(tickets[0], model.words, "ge-fl", labels).model, Path("m.gefl"))
    result = gefl("evaluate", "m.gefl", "tickets.csv", "--json")
    assert json.loads(result.stdout)["documents"] == 500 and "left out" in result.stderr
    write("seen.csv", read("tickets.csv")[:100])
    assert "all of its labels" in gefl("evaluate", "m.gefl", "seen.csv", status=2).stderr


def test_reports_fit_100_columns_with_77_classes(gefl):
    names = [f"class_{number}_with_a_name_that_is_as_long_as_some_are" for number in range(77)]
    words = {name: [f"word{number}x"] for number, name in enumerate(names)}
    Path("w.json").write_text(json.dumps(words))
    rows = [
        {"id": row, "text": f"word{row % 77}x row{row}", "label": names[row % 76], "team": row % 2}
        for row in range(400)
    ]
    write("tickets.csv", rows)
    gefl("train", "tickets.csv", "--words", "w.json", "--method", "ge-fl", "--out", "m.gefl")
    filled_in(gefl, "--size", 400)
    for command in (*AUDIT, "--answers", "sheet.csv", "--by", "team"), ("evaluate", *AUDIT[1:]):
        assert max(map(wcswidth, gefl(*command).stdout.splitlines())) <= 100


def page():
    return LexborHTMLParser(Path("page.html").read_text(encoding="utf-8"))


def test_a_summary_shows_guesses_as_guesses_and_an_audit_as_audited(gefl):
    gefl(*SUMMARY)
    assert "model's guesses" in page().css_first(".notice").text()
    assert [len(card.css("blockquote")) for card in page().css(".card")] == [3] * 4
    filled_in(gefl, *MONTHS)
    gefl(*SUMMARY, "--answers", "sheet.csv", *MONTHS)
    found = figures(gefl)
    assert f"accuracy: {found['accuracy']['estimate']:.0%}" in page().css_first(".notice").text()
    by_share = sorted(found["shares"], key=lambda name: -found["shares"][name]["estimate"])
    assert [cell.text() for cell in page().css_first(".bars").css("th")] == by_share
    assert page().css_first(".changes td").text() == "faults"
    gefl(*SUMMARY, "--answers", "sheet.csv", "--by", "date:week")
    assert len(page().css("svg.trend")) == 4 and "too few answers" in page().text()


def test_users_text_stays_text_and_the_page_loads_nothing(gefl, keywords):
    markup = '"><img src=x onerror=alert(1)>{{ 7*7 }}'
    keywords[markup] = {"words": [*keywords.pop("faults"), "<script>"], "description": markup}
    Path("w.json").write_text(json.dumps(keywords))
    rows = read("tickets.csv")
    write(
        "tickets.csv",
        [r | {"text": f"<blink a={r['id']}> {r['text']}", markup: markup} for r in rows],
    )
    gefl("train", "tickets.csv", "--words", "w.json", "--method", "ge-fl", "--out", "m.gefl")
    gefl(*SUMMARY, "--by", markup, "--title", markup)
    assert markup in load_model(Path("m.gefl")).classes
    assert not page().css("script, img, blink, link, [src], [href], [onerror]")
    assert page().css_first("h1").text() == markup and "url(" not in page().html
    assert markup in [name.text() for name in page().css(".card h3 bdi")]


def test_the_next_command_of_an_audit_reads_the_documents_in_the_same_way(gefl):
    rows = read("tickets.csv")
    pairs = zip(rows[::2], rows[1::2], strict=True)
    write("two.csv", [{"body": f"{a['text']}\n\n{b['text']}", "note": a["text"]} for a, b in pairs])
    reading = "--text-column", "body", "--split", "paragraph"
    drawn = gefl("audit", "m.gefl", "two.csv", *reading, "--seed", 3, "--out", "sheet.csv")
    write("sheet.csv", [row | {"label": "billing"} for row in read("sheet.csv")])
    assert "from 100 of 600 documents" in gefl(*drawn.stderr.splitlines()[-1].split()[1:]).stdout


def test_explanations_fit_a_terminal(gefl):
    lines = gefl("explain", "m.gefl", "tickets.csv", "--top", 20).stdout.splitlines()
    assert max(map(wcswidth, lines)) <= 100
    continued = [line for line in lines if line.startswith(" " * 11)]
    assert continued and all(re.match(r" +\S.*? [-+]\d", line) for line in continued)
    assert all(re.search(r"\d,?$", line) for line in continued)


def test_classes_that_were_left_out_show_up_in_the_catch_all(gefl, need_corpus, encoder):
    need_corpus("airline")
    lines = (BUNDLED / "words" / "airline.yaml").read_text().splitlines()
    Path("fewer.yaml").write_text("\n".join(x for x in lines if not x.startswith("flight_")))
    gefl("train", "airline", "--words", "fewer.yaml", "--out", "m.gefl", "--encoder", encoder.name)
    inside = "--model", "m.gefl", "--class", "other", "--encoder", encoder.name
    gefl("topics", "airline", *inside, "--out", "found.yaml")
    found = {keyword.word for keyword in read_words(Path("found.yaml")).keywords}
    assert found & {"website", "booking", "reservation"}
    assert found & {"attendant", "flight attendant", "rude"}
