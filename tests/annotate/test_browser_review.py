"""Reading, correcting and auditing documents as a person does, in headless Chromium."""

import csv
import re
import threading
import time
from pathlib import Path

from playwright.sync_api import expect

CLASSES = ["account", "billing", "delivery", "faults"]


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name, exact=True).click()
    return started.value.path()


def downloaded(page, name):
    with download(page, name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def open_id(page):
    return page.locator("#verdict .buttons bdi").text_content()


def test_a_class_is_paged_through_and_a_document_corrected_twice(page, press, open_work):
    open_work()
    predicted = {row["id"]: row["label"] for row in downloaded(page, "Predictions")}
    size = list(predicted.values()).count("billing")
    page.locator("#classes h3").get_by_text("billing").click()
    expect(page.locator("#pager")).to_contain_text(f"1–20 of {size}")
    expect(page.locator("#verdict")).to_contain_text(re.compile(r"Model\s*billing\s*\d+%"))
    reason = page.locator(".reasons .chip").first.text_content()
    expect(page.locator("#item mark", has_text=reason).first).to_be_visible()

    first = open_id(page)
    press("3")
    expect(page.locator("#document-list li").first).to_contain_text("delivery ✓")
    press("ArrowLeft")
    expect(page.locator("#verdict")).to_contain_text(re.compile(r"You\s*delivery"))
    press("4")
    expect(page.locator("#document-list li").first).to_contain_text("faults ✓")
    labelled = {r["id"]: r["label"] for r in downloaded(page, "Labelled documents") if r["label"]}
    assert labelled == {first: "faults"}
    press("u")
    expect(page.locator("#verdict")).to_contain_text(re.compile(r"You\s*delivery"))

    seen = [first]
    for _ in range(21):
        press("ArrowRight")
        seen.append(open_id(page))
    expect(page.locator("#pager")).to_contain_text("21–40 of")
    assert len(set(seen)) == 22
    assert {predicted[name] for name in seen[:20]} == {"billing"}


def test_a_search_finds_all_its_words_in_any_case_or_an_id(page, open_work, tickets):
    open_work()
    with tickets.open(newline="") as file:
        rows = list(csv.DictReader(file))
    both = [row for row in rows if all(w in row["text"].lower() for w in ("courier", "please"))]
    search = page.get_by_label("Search the documents")
    search.fill("COURIER please")
    expect(page.locator("#pager")).to_contain_text(f"of {len(both)}")
    expect(page.locator("#document-list mark", has_text="courier").first).to_be_visible()
    search.fill(rows[17]["id"])
    expect(page.locator("#pager")).to_contain_text("1–1 of 1")
    page.locator(".excerpt").click()
    expect(page.locator("#item")).to_have_text(rows[17]["text"])


def test_a_long_page_is_whole_fills_the_window_and_scrolls_by_key(page, press, open_work):
    pages = [("\n \n" * 9).join(f"{word} line {n}" for n in range(2000)) for word in ("ab", "cd")]
    open_work("a: [ab]\nb: [cd]\n", pages, method="ge-fl")
    page.set_viewport_size({"width": 1024, "height": 700})
    press("d")
    pane, paragraphs = page.locator("#item"), page.locator("#item p")
    assert pane.bounding_box()["height"] > page.viewport_size["height"] / 2
    expect(paragraphs.nth(5)).to_be_in_viewport()
    page.keyboard.press("PageDown")
    expect(paragraphs.first).not_to_be_in_viewport()
    page.keyboard.press("End")
    expect(page.get_by_text("line 1999")).to_be_in_viewport()
    press("1")
    expect(paragraphs.first).to_be_in_viewport()


def test_right_to_left_text_keeps_its_direction_in_lists_and_paragraphs(page, press, open_work):
    arabic = "أين طلبي؟ لم يصل الطرد."
    open_work("a: []\nb: []\n", [f"{arabic}\n\nSent from my phone.\n\n{arabic}"])
    press("d")
    expect(page.locator(".excerpt bdi")).to_have_css("direction", "rtl")
    for number, direction in enumerate(["rtl", "ltr", "rtl"]):
        expect(page.locator("#item p").nth(number)).to_have_css("direction", direction)


def test_an_audit_hides_the_model_gives_an_interval_and_is_not_trained_on(
    page, press, open_work, tickets
):
    open_work()
    with tickets.open(newline="") as file:
        truth = {row["id"]: row["label"] for row in csv.DictReader(file)}
    before = downloaded(page, "Predictions")
    predicted = {row["id"]: row["label"] for row in before}
    page.get_by_role("button", name="Audit").click()
    expect(page.get_by_text("Which class is this?")).to_be_visible()
    expect(page.locator("#question .chip, #question mark, .excerpt:visible")).to_have_count(0)

    right = 0
    for number in range(10):
        name = open_id(page)
        given = CLASSES[CLASSES.index(truth[name]) - (number < 3)]  # three are answered wrongly
        right += given == predicted[name]
        press(str(CLASSES.index(given) + 1))
    accuracy = page.locator("#audit .estimate").first
    expect(accuracy).to_have_text(re.compile(rf"Accuracy{10 * right}% \d+–\d+%"))
    press("u")
    assert open_id(page) == name
    expect(page.locator("#audit")).to_contain_text("9 documents audited")

    after = downloaded(page, "Predictions")
    assert [row["confidence"] for row in after] == [row["confidence"] for row in before]
    assert [row["answer_source"] for row in after].count("audit") == 9
    assert not any(row["label"] for row in downloaded(page, "Labelled documents"))


def test_several_labels_are_given_one_key_at_a_time_and_train_again(page, press, open_work, gefl):
    open_work(multi_label=True)
    press("d")
    first, pressed = open_id(page), page.locator("#choices [aria-pressed=true] bdi")
    for name in set(pressed.all_text_contents()) ^ {"billing", "faults"}:
        page.keyboard.press(str(CLASSES.index(name) + 1))
    expect(pressed).to_have_text(["billing", "faults"])
    press("Enter")
    second = open_id(page)
    for name in pressed.all_text_contents():
        page.keyboard.press(str(CLASSES.index(name) + 1))
    expect(pressed).to_have_count(0)
    press("-")

    page.get_by_role("button", name="Audit").click()
    expect(page.get_by_text("Which classes apply?")).to_be_visible()
    page.keyboard.type("13")
    press("Enter")
    expect(page.locator("#last-action")).to_contain_text(
        re.compile("Audited .* as account, delivery")
    )

    labelled = {r["id"]: r["label"] for r in downloaded(page, "Labelled documents") if r["label"]}
    assert labelled == {first: "billing|faults", second: "(none)"}
    options = "--words", "words.yaml", "--label-column", "label", "--multi-label"
    gefl("train", download(page, "Labelled documents"), "--format=csv", *options, "--out=m.gefl")
    assert download(page, "Model").read_bytes() == Path("m.gefl").read_bytes()


def test_ticks_stay_through_a_refit_and_only_a_confirmation_saves_them(page, press, open_work):
    open_work(multi_label=True)
    press("d")
    pressed, words = page.locator("#choices [aria-pressed=true] bdi"), Path("words.yaml")
    ticked = pressed.all_text_contents()
    other = next(name for name in CLASSES if name not in ticked)
    telling = ", ".join(re.findall(r"[a-z]{4,}", page.locator("#item").text_content()))
    words.write_text(words.read_text().replace(f"{other}: [", f"{other}: [{telling}, "))
    expect(page.locator("#verdict .heading")).to_contain_text(other)
    assert pressed.all_text_contents() == ticked
    page.keyboard.press(str(CLASSES.index(other) + 1))
    expect(pressed).to_have_count(len(ticked) + 1)
    press("s")

    page.get_by_role("button", name="Audit").click()
    expect(page.get_by_text("Which classes apply?")).to_be_visible()
    page.keyboard.press("1")
    press("Enter")
    page.keyboard.press("Enter")
    answers = [row["your_answer"] for row in downloaded(page, "Labelled documents")]
    assert list(filter(None, answers)) == ["account"]


def test_a_double_press_of_enter_confirms_one_document(page, press, open_work):
    open_work(multi_label=True)
    page.locator("#classes h3").get_by_text("billing").click()
    expect(page.locator("#verdict")).to_contain_text("· 1 of")
    browser, now = page.context.new_cdp_session(page), time.time()
    for seconds in (now, now + 0.2):  # The key events carry these times, however slow the test is.
        event = {"type": "rawKeyDown", "key": "Enter", "code": "Enter", "timestamp": seconds}
        browser.send("Input.dispatchKeyEvent", event)
        expect(page.locator("#verdict")).to_contain_text("· 2 of")
    press("ArrowRight")
    assert sum(bool(row["label"]) for row in downloaded(page, "Labelled documents")) == 1


def test_only_documents_that_are_answered_in_turn_count_as_sampled(page, press, open_work):
    open_work()
    sources = {}
    press("d")
    for source in ("sampled", "sampled", "picked"):
        if source == "picked":
            press("ArrowRight")
        sources[open_id(page)] = source
        press("1")
    page.locator("#classes h3").get_by_text("billing").click()
    expect(page.locator("#verdict")).to_contain_text("· 1 of")
    sources[open_id(page)] = "picked"
    press("2")
    rows = downloaded(page, "Labelled documents")
    assert {row["id"]: row["answer_source"] for row in rows if row["label"]} == sources


def test_what_a_search_finds_deep_in_a_long_text_is_marked_and_in_view(page, press, open_work):
    open_work(
        "a: [ab]\nb: [cd]\n", ["ab " * 20_000 + "Crème brûlée " + "ab " * 999, "cd"], method="ge-fl"
    )
    press("d")
    page.get_by_label("Search the documents").fill('"creme brulee"')
    expect(page.locator("#document-list mark")).to_have_text("Crème brûlée")
    expect(page.locator("#item mark.found")).to_be_in_viewport()


def test_the_page_works_while_embedding_and_then_goes_by_descriptions(page, serve, work_app):
    may_finish = threading.Event()
    kinds = [("apple", "pear", "plum", "fruit"), ("bus", "tram", "van", "vehicle")]

    def encoder(texts):
        may_finish.wait()
        return [[sum(word in text for word in kind) for kind in kinds] + [0.1] for text in texts]

    texts = [f"{word} {filler}" for kind in kinds for word in kind[:3] for filler in "abcdefgh"]
    page.goto(serve(work_app("x: []\ny: []\n", texts, encoder=encoder)))
    expect(page.locator("#model-status")).to_contain_text("learns from words alone")
    for name, description in {"x": "A fruit", "y": "A vehicle"}.items():
        page.get_by_label(f"Edit {name}").click()
        page.get_by_label("Description").fill(description)
        page.keyboard.press("Enter")
        expect(page.locator("#classes")).to_contain_text(description)
    with page.expect_download() as waiting:
        page.get_by_role("button", name="Predictions").click()
        expect(page.locator("#model-status")).to_contain_text("Your download starts when")
        may_finish.set()
    rows = csv.DictReader(waiting.value.path().read_text().splitlines())
    assert [row["label"] for row in rows] == ["x"] * 24 + ["y"] * 24
    expect(page.locator("#model-status")).to_contain_text("Up to date")
    expect(page.locator("#figures")).to_contain_text("–just changed class")
    page.keyboard.press("d")
    expect(page.locator(".reasons")).to_contain_text("overall meaning")
