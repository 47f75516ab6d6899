"""The timed study as a person takes it, in headless Chromium."""

from pathlib import Path

from playwright.sync_api import expect

from gefl.annotate.collection import load_collection
from gefl.annotate.study import StudySession
from gefl.corpora.documents import DocumentSource
from gefl.supervision.log import read_log


def test_a_short_study_is_timed_without_its_pauses_and_gives_the_figure(
    page, press, start_server, tickets, gefl
):
    server = start_server("generated-tickets", "--study", "--annotator", "ada", "--length", 3)
    page.clock.install()
    page.goto(server.address)
    expect(page.get_by_text("First, 3 words")).to_be_visible()
    press("p")
    word = page.locator("#item").text_content()
    page.clock.fast_forward("01:00")
    with page.expect_response("**/pause"):
        press("p")
    expect(page.locator("#item h2")).to_have_text("Paused")
    page.clock.fast_forward("30:00")

    other = page.context.new_page()
    other.goto(server.address)
    expect(other.locator("#item h2")).to_have_text("Paused")
    other.keyboard.press("p")
    expect(other.locator("#item")).to_have_text(word)
    other.keyboard.press("1")
    expect(other.locator("#progress")).to_contain_text("1 of 3")
    other.close()

    for key in "ps2p12s":
        press(key)
    expect(page.get_by_text("Finished")).to_be_visible()
    server.kill()

    answers = read_log(Path("logs/generated-tickets-ada.jsonl")).answers
    assert [answer.kind for answer in answers] == ["word"] * 3 + ["document"] * 3
    assert [answer.label for answer in answers[:3]] == ["account", None, "billing"]
    assert answers[0].item == word
    assert 60 <= answers[0].seconds < 30 * 60
    gefl("run", "figure2", "--jobs=1", "--set=logs=logs", "--set=datasets=generated-tickets")
    assert list(Path("results/figure2").glob("*.png"))
    assert '"simulated": false' in Path("results/figure2/manifest.json").read_text()


def test_a_double_click_answers_once_and_a_finished_study_stays_so(
    page, press, serve, slow_double_click, tickets
):
    tickets.write_text("".join(tickets.read_text().splitlines(keepends=True)[:41]))
    collection, log = load_collection(DocumentSource(tickets)), Path("log.jsonl")
    page.goto(serve(StudySession(collection, ["a", "b"], "ada", log, length=2).app()))
    page.get_by_role("button", name="Start").click()
    slow_double_click(page.locator("#choices .class").first, until=page.get_by_text("1 of 2"))
    for key in "2p11":
        press(key)
    assert [answer.label for answer in read_log(log).answers] == ["a", "b", "a", "a"]

    page.goto(serve(StudySession(collection, ["a", "b"], "ada", log).app()))
    expect(page.get_by_text("Finished")).to_be_visible()
