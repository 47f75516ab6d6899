"""Naming classes and labelling words as a person does, in headless Chromium."""

import re
import signal
from pathlib import Path

import pytest
from playwright.sync_api import expect

from gefl.supervision.words import read_words

WORDS = Path("words.yaml")
TWO = "account: [password]\nbilling: [invoice]\n"


def told(page, text):
    expect(page.locator("#last-action")).to_contain_text(text)


def label_typed(page, text, key):
    page.keyboard.type(f"/{text}\n{key}")
    told(page, f"Saved {text} as")


def undo(page, then):
    page.keyboard.press("u")
    told(page, then)


def edit(page, name):
    page.get_by_label(f"Edit {name}").click()
    return page.get_by_role("dialog")


def test_answers_survive_a_reload_and_a_killed_server_and_train_a_model(
    page, press, start_server, tickets, gefl
):
    WORDS.write_text("# My notes\naccount: [password]  # surely\n")
    arguments = tickets, "--words", WORDS, "--classes", "billing,delivery"
    server = start_server(*arguments)
    page.goto(server.address)
    word = page.locator("#item h2")
    expect(page.locator("#item mark").first).to_be_visible()

    skipped = word.text_content()
    press("s")
    suggested = word.text_content()
    press("1")
    press("u")
    expect(word).to_have_text(suggested)
    press("2")
    label_typed(page, "parcel", "3")
    label_typed(page, "signed in", "1")
    press("d")
    press("3")

    page.reload()
    expect(page.locator("#among")).to_contain_text("Labelled by you (1)")
    server.kill()
    unsaved = word.text_content()
    page.keyboard.press("1")
    expect(page.get_by_role("alert")).to_contain_text("The server has stopped")
    expect(word).to_have_text(unsaved)

    start_server(*arguments, "--port", server.port)
    expect(page.get_by_role("alert")).to_be_hidden()
    page.reload()
    expect(page.locator("#among")).to_contain_text("Labelled by you (1)")
    assert word.text_content() != skipped
    assert WORDS.read_text() == (
        "# My notes\naccount: [password, signed in]  # surely\n"
        f"billing: [{suggested}]\ndelivery: [parcel]\n"
    )
    with page.expect_download() as download:
        page.get_by_role("button", name="Model", exact=True).click()
    assert len(gefl("predict", download.value.path(), tickets).stdout.splitlines()) == 601


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="no way to suspend a process")
def test_a_suspended_server_and_one_with_other_documents_are_announced(
    page, press, start_server, tickets
):
    options = "--words", WORDS, "--classes", "a,b"
    server = start_server(tickets, *options)
    page.goto(server.address)
    expect(page.locator("#item h2")).to_be_visible()
    server.process.send_signal(signal.SIGSTOP)
    page.keyboard.type("121")
    expect(page.get_by_text("The server is not answering")).to_be_visible()
    server.process.send_signal(signal.SIGCONT)
    told(page, "Saved")
    expect(page.get_by_text("The server is not answering")).to_be_hidden()
    assert [keyword.label for keyword in read_words(WORDS).keywords] == ["a"]

    press("d")
    server.kill()
    Path("other.txt").write_text("apple pie\npear tart\n")
    start_server("other.txt", *options, "--port", server.port)
    with page.expect_response("**/actions") as refusal:
        page.keyboard.press("1")
    assert not refusal.value.ok
    expect(page.get_by_role("alert")).to_contain_text("restarted on other documents")
    assert '"document"' not in Path("words.yaml.answers.ndjson").read_text()


def test_classes_and_words_can_be_typed_without_a_pause_and_with_commas(page, open_work):
    open_work(None)
    expect(page.get_by_text("Name your classes")).to_be_visible()
    page.get_by_label("A new class").click()
    page.keyboard.type("account\nbilling\ndelivery\nfaults\nsales, spam\n\n")
    expect(page.locator("#choices .class")).to_have_count(6)
    page.keyboard.type('/courier, tracking\n3/"Washington, DC"\n5')
    told(page, "Saved Washington, DC as sales")
    assert WORDS.read_text() == (
        "account: []\nbilling: []\ndelivery: [courier, tracking]\nfaults: []\n"
        'sales: ["Washington, DC"]\nspam: []\n'
    )


def test_a_click_makes_a_class_of_a_group_on_an_empty_start_or_within_a_class(page, open_work):
    open_work(None)
    groups = page.locator(".groups > li")
    expect(groups.nth(1)).to_be_visible()
    names = groups.locator("h3").all_text_contents()[:2]
    words = groups.first.locator(".chip").all_text_contents()
    for number in range(2):
        groups.nth(number).get_by_role("button", name="Make it a class").click()
        expect(groups.nth(number)).to_contain_text("Added")
    saved = read_words(WORDS)
    assert list(saved.classes) == names
    assert [keyword.word for keyword in saved.keywords if keyword.label == names[0]] == words

    page.get_by_label(f"Topics within {names[1]}").click()
    expect(page.locator("#verdict")).to_contain_text(f"the documents of {names[1]}")
    page.get_by_role("button", name="Make it a class", disabled=False).last.click()
    expect(page.locator("#classes h3")).to_have_count(3)
    undo(page, "Undid: added the class")
    assert read_words(WORDS) == saved


def test_a_class_is_described_renamed_merged_and_removed_and_all_is_undone(page, open_work):
    original = "acount: [password]\nbills: [invoice]\nmoney: [refund]\nspam: [cheap]\n"
    open_work(original)
    dialog = edit(page, "acount")
    dialog.get_by_label("Name").fill("Bills")
    page.keyboard.press("Enter")
    expect(dialog.get_by_role("alert")).to_contain_text("look like one")
    dialog.get_by_label("Name").fill("account")
    dialog.get_by_label("Description").fill("Signing in")
    page.keyboard.press("Enter")
    told(page, "Described acount; renamed acount to account")
    expect(page.locator("#classes")).to_contain_text("Signing in")

    edit(page, "money").get_by_label("Merge into").select_option("bills")
    dialog.get_by_role("button", name="Save").click()
    told(page, "Merged money into bills")
    edit(page, "spam").get_by_role("button", name="Remove class").click()
    expect(page.locator("#classes h3")).to_have_text(["account", "bills"])
    assert WORDS.read_text() == (
        "account:\n  description: Signing in\n  words: [password]\nbills: [invoice, refund]\n"
    )

    page.keyboard.type("uuu")
    expect(page.locator("#classes h3")).to_have_text(["acount", "bills", "money", "spam"])
    assert WORDS.read_text() == original.replace("acount: ", "acount:\n  words: ")


def test_undo_takes_back_a_removed_label_and_a_repeat_and_nothing_else(page, press, open_work):
    open_work(TWO)
    press("d")
    press("2")
    label_typed(page, "refund", "2")
    page.locator("#among").select_option(label="Labelled by you (1)")
    page.get_by_label("Remove this label").click()
    told(page, "Removed the label")
    undo(page, "Undid: removed the label of document")
    expect(page.locator("#document-list")).to_contain_text("billing ✓")

    page.keyboard.type("/password\n1")
    told(page, "Already had password in account")
    undo(page, "Undid: already had password")
    assert WORDS.read_text() == "account: [password]\nbilling: [invoice, refund]\n"


def test_undo_follows_an_editors_renaming_and_lost_words_are_offered_back(page, open_work):
    open_work(TWO)
    label_typed(page, "refund", "2")
    label_typed(page, "charged", "2")
    WORDS.write_text(WORDS.read_text().replace("billing", "money"))
    expect(page.locator("#classes h3").last).to_have_text("money")
    undo(page, "Undid: saved charged as money")
    assert WORDS.read_text() == "account: [password]\nmoney: [invoice, refund]\n"

    WORDS.write_text(outdated := "account: [password, login]\nmoney: [invoice]\n")
    expect(page.locator("#lost")).to_contain_text("saved refund as money")
    page.get_by_role("button", name="Put back").click()
    expect(page.locator("#lost")).to_be_hidden()
    assert WORDS.read_text() == "account: [password, login]\nmoney: [invoice, refund]\n"

    WORDS.write_text(outdated)
    page.get_by_role("button", name="Keep the file").click()
    expect(page.locator("#lost")).to_be_hidden()
    assert WORDS.read_text() == outdated


def test_an_undone_renaming_is_named_and_redone_and_keeps_another_tabs_description(page, open_work):
    open_work(TWO)
    dialog = edit(page, "billing")
    other = page.context.new_page()
    other.goto(page.url)
    edit(other, "billing").get_by_label("Description").fill("About money")
    other.keyboard.press("Enter")
    told(other, "Described billing")
    dialog.get_by_label("Name").fill("money")
    page.keyboard.press("Enter")
    told(page, "Renamed billing to money")
    expect(dialog).to_be_hidden()
    undo(page, "Undid: renamed billing to money")
    page.keyboard.press("Shift+U")
    told(page, "Redid: renamed billing to money")
    assert read_words(WORDS).descriptions == {"money": "About money"}


def test_typing_on_after_a_word_answers_and_undoes_nothing(page, open_work):
    open_work(TWO + "".join(f"class {number}: []\n" for number in range(18)), method="ge-fl")
    label_typed(page, "refund", "2")
    page.keyboard.type("/vba\nmacro\nqueue\n")
    expect(page.locator("#item h2")).to_have_text("queue")
    page.keyboard.press("Escape")
    page.keyboard.type("queue")
    expect(page.get_by_role("alert")).to_contain_text("press / first")
    label_typed(page, "login", "1")
    assert {k.word for k in read_words(WORDS).keywords} == {
        "password",
        "invoice",
        "refund",
        "login",
    }


def test_a_key_does_nothing_just_after_an_editor_has_given_it_another_class(page, open_work):
    open_work(TWO)
    page.evaluate("performance.now = () => 0")  # However slow the test is, no time passes.
    WORDS.write_text(swapped := "billing: [invoice]\naccount: [password]\n")
    expect(page.locator("#choices .class").first).to_contain_text("billing")
    page.keyboard.press("1")
    expect(page.get_by_role("alert")).to_contain_text("classes have just changed")
    assert WORDS.read_text() == swapped


@pytest.mark.parametrize("width", [380, 683, 1280])
def test_a_huge_word_and_long_class_names_leave_the_question_in_view(page, open_work, width):
    page.set_viewport_size({"width": width, "height": 700})
    names = "".join(f"Reimbursement and compensation {n}: [absent{n}]\n" for n in range(19))
    open_work(
        names + "fruit: [apple]\n", [f"{'x' * 5000} apple {n}" for n in range(9)], method="ge-fl"
    )
    page.get_by_label("Words or phrases").fill("x" * 200)
    page.keyboard.press("Enter")
    for mode in ("Words", "Review", "Audit"):
        page.get_by_role("button", name=re.compile(f"^{mode}")).first.click()
        expect(page.locator("body")).to_have_class(mode.lower())
        for part in ("#item", "#choices", "#last-action"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.95)
        expect(page.locator("#choices button").last).to_be_in_viewport()
        expect(page.locator("#warnings" if width > 900 else "#warning-count")).to_be_in_viewport()
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_key_only_brings_back_a_question_that_is_scrolled_out_of_view(page, open_work):
    page.set_viewport_size({"width": 683, "height": 600})
    open_work(original := TWO + "".join(f"class {n}: []\n" for n in range(18)), method="ge-fl")
    page.get_by_label("A new class").scroll_into_view_if_needed()
    expect(page.locator("#item")).not_to_be_in_viewport()
    page.keyboard.press("1")
    expect(page.locator("#item")).to_be_in_viewport()
    label_typed(page, "refund", "2")
    assert WORDS.read_text() == original.replace("invoice", "invoice, refund")


def test_a_double_click_is_one_action(page, open_work, slow_double_click):
    open_work("account: [aaaa, aaab, password]\nbilling: [invoice]\n")
    slow_double_click(page.get_by_label("Remove aaaa"), until=page.get_by_text("Removed aaaa"))
    slow_double_click(page.locator("#choices .class").last, until=page.get_by_text("as billing"))
    label_typed(page, "login", "1")
    labels = [keyword.label for keyword in read_words(WORDS).keywords]
    assert labels == ["account"] * 3 + ["billing"] * 2


def test_in_a_narrow_window_with_many_classes_results_and_errors_are_in_view(page, open_work):
    page.set_viewport_size({"width": 683, "height": 700})
    many = "".join(f"class {number}: [absent{number}]\n" for number in range(18))
    open_work(many + TWO, method="ge-fl")
    learned = page.locator("#classes .learned").last
    word = learned.text_content()
    learned.click()
    expect(page.locator("#item h2")).to_have_text(word)
    expect(page.locator("#item h2")).to_be_in_viewport()
    expect(page.locator("#choices .class").last).to_be_in_viewport()

    page.get_by_label("A new class").fill("Billing")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("look like one")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= 683


def test_an_input_method_keeps_its_keys_and_new_chinese_words_are_learned(page, open_work):
    sport = ["世界杯足球", "世界杯冠军", "足球冠军", "本届世界杯足球冠军"]
    money = ["股票基金", "股票银行", "银行基金", "股票基金银行"]
    open_work("体育: []\n财经: [股票]\n", [f"{t} {n}" for t in sport + money for n in range(5)])
    browser, box = page.context.new_cdp_session(page), page.get_by_label("Words or phrases")
    box.click()
    browser.send("Input.imeSetComposition", {"text": "shi", "selectionStart": 3, "selectionEnd": 3})
    for key in ("Enter", "Escape"):
        browser.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": key})
    expect(box).to_be_focused()
    browser.send("Input.insertText", {"text": "世界杯"})
    expect(box).to_have_value("世界杯")
    page.keyboard.type("\n1")
    told(page, "Saved 世界杯 as 体育")
    expect(page.locator("#model-status")).to_contain_text("Up to date")
    learned = page.locator("#classes > li").first.locator(".learned").all_text_contents()
    assert {"足球", "冠军"} & set(learned)
    assert not [word for word in learned if word in "世界杯" or "世界" in word or "界杯" in word]


def test_keys_work_on_other_keyboard_layouts(page, open_work):
    open_work(TWO + "".join(f"class {number}: []\n" for number in range(6)), method="ge-fl")
    browser = page.context.new_cdp_session(page)

    def strike(key, code, shift=False):
        event = {"type": "rawKeyDown", "key": key, "code": code, "modifiers": 8 * shift}
        browser.send("Input.dispatchKeyEvent", event)

    strike("é", "Digit2")  # French
    told(page, "as billing")
    strike("ы", "KeyS")  # Russian
    told(page, "Skipped")
    strike("u", "KeyF")  # Dvorak
    told(page, "Undid: skipped")
    strike("/", "Digit7", shift=True)  # German
    expect(page.get_by_label("Words or phrases")).to_be_focused()
    assert len(read_words(WORDS).keywords) == 3


def test_markup_is_text_and_two_tabs_add_up(page, press, open_work):
    markup = "<img src=x onerror=alert(1)>"
    open_work(None, ["1 < 2 apple", "pear & plum"])
    page.keyboard.type(f"{markup}\n__proto__\n\n")
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.locator("#choices .class")).to_have_count(2)

    label_typed(other, "<b>pear</b>", "1")
    label_typed(page, "apple", "2")
    expect(page.locator("#classes")).to_contain_text("<b>pear</b>")
    expect(page.locator("#classes")).to_contain_text(markup)
    expect(page.locator("main img, #classes .chip b")).to_have_count(0)
    saved = {(k.word, k.label) for k in read_words(WORDS).keywords}
    assert saved == {("<b>pear</b>", markup), ("apple", "__proto__")}
