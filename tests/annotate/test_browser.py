"""The page as a person uses it, in headless Chromium."""

from pathlib import Path

from click.testing import CliRunner
from playwright.sync_api import expect

from gefl.cli import main
from gefl.supervision.log import read_log
from gefl.supervision.words import read_words


def press(page, key):
    """A key that changes the question; returns once it has."""
    question = page.locator("#item")
    before = question.text_content()
    page.keyboard.press(key)
    expect(question).not_to_have_text(before)


def label_typed(page, text, key):
    page.keyboard.type(f"/{text}\n{key}")
    expect(page.locator("#last-answer")).to_contain_text(f"Saved {text} as")


def add_class(page, name):
    page.get_by_label("A new class").fill(name)
    page.keyboard.press("Enter")
    expect(page.locator("#classes h3").last).to_have_text(name)


def test_answers_survive_a_reload_and_a_killed_server_and_train_a_model(
    page, start_server, tickets
):
    Path("words.yaml").write_text("# My notes\naccount: [password]  # surely\n")
    arguments = tickets, "--words", "words.yaml", "--classes", "billing"
    server = start_server(*arguments)
    page.goto(server.address)
    word = page.locator("#item h2")
    expect(page.locator("#item mark").first).to_be_visible()

    skipped = word.text_content()
    press(page, "s")
    suggested = word.text_content()
    press(page, "1")
    press(page, "u")
    expect(word).to_have_text(suggested)
    press(page, "2")
    add_class(page, "delivery")
    label_typed(page, "parcel", "3")
    label_typed(page, "signed in", "1")
    press(page, "d")
    press(page, "3")
    expect(page.locator(".chip.learned").first).to_be_visible()

    page.reload()
    expect(page.get_by_text("Labelled by you (1)")).to_be_visible()
    server.kill()
    unsaved = word.text_content()
    page.keyboard.press("1")
    expect(page.get_by_role("alert")).to_contain_text("The server has stopped")
    expect(word).to_have_text(unsaved)

    start_server(*arguments, "--port", server.port)
    expect(page.get_by_role("alert")).to_be_hidden()
    page.reload()
    expect(page.get_by_text("Labelled by you (1)")).to_be_visible()
    expect(page.locator("span.chip:has(.remove)")).to_have_count(4)
    assert word.text_content() != skipped
    assert Path("words.yaml").read_text() == (
        "# My notes\naccount: [password, signed in]  # surely\n"
        f"billing: [{suggested}]\ndelivery: [parcel]\n"
    )
    trained = CliRunner().invoke(main, "train tickets.csv --words words.yaml --out m.gefl")
    assert trained.exit_code == 0, trained.output
    with page.expect_download() as download:
        page.get_by_role("button", name="Predictions").click()
    assert len(download.value.path().read_text().splitlines()) == 601
    expect(page.locator("#model-status")).to_contain_text("Full model.")


def test_markup_is_text_and_two_tabs_add_up(page, start_server, tickets):
    markup = "<img src=x onerror=alert(1)>"
    Path("few.txt").write_text(f"{markup} apple\n<b>pear</b> {markup}\n")
    address = start_server("few.txt", "--words", "words.yaml").address
    page.goto(address)
    expect(page.get_by_text("Name your classes")).to_be_visible()
    add_class(page, markup)
    add_class(page, "__proto__")
    other = page.context.new_page()
    other.goto(address)
    expect(other.locator("#choices .class")).to_have_count(2)

    label_typed(other, "<b>pear</b>", "1")
    label_typed(page, "apple", "2")
    expect(page.locator("#classes")).to_contain_text("<b>pear</b>")
    expect(page.locator("#document-list")).to_contain_text(markup)
    press(page, "d")
    expect(page.locator("#item")).to_contain_text(markup)
    expect(page.locator("main img, #item b")).to_have_count(0)
    saved = {(k.word, k.label) for k in read_words(Path("words.yaml")).keywords}
    assert saved == {("<b>pear</b>", markup), ("apple", "__proto__")}


def test_a_short_study_is_timed_without_its_pauses_and_gives_the_figure(
    page, start_server, tickets
):
    server = start_server("generated-tickets", "--study", "--annotator", "ada", "--length", 3)
    page.clock.install()
    page.goto(server.address)
    expect(page.get_by_text("First, 3 words")).to_be_visible()
    press(page, "p")
    word = page.locator("#item").text_content()
    page.clock.fast_forward("01:00")
    press(page, "p")
    expect(page.locator("#item h2")).to_have_text("Paused")
    page.clock.fast_forward("30:00")
    page.reload()
    expect(page.locator("#item h2")).to_have_text("Paused")
    for key in "p1s2p12s":
        press(page, key)
    expect(page.get_by_text("Finished")).to_be_visible()
    server.kill()

    answers = read_log(Path("logs/generated-tickets-ada.jsonl")).answers
    assert [answer.kind for answer in answers] == ["word"] * 3 + ["document"] * 3
    assert [answer.label for answer in answers[:3]] == ["account", None, "billing"]
    assert answers[0].item == word
    assert 60 <= answers[0].seconds < 30 * 60
    command = "run figure2 --jobs 1 --set logs=logs --set datasets=generated-tickets"
    result = CliRunner().invoke(main, command)
    assert result.exit_code == 0, result.output
    assert list(Path("results/figure2").glob("*.png"))
    assert '"simulated": false' in Path("results/figure2/manifest.json").read_text()
