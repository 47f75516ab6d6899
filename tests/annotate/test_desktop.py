"""The page in windows on a real X display, with real key events and a real input method."""

import json
import os
import socket
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect

from gefl.annotate.collection import load_collection
from gefl.annotate.study import StudySession
from gefl.corpora.documents import DocumentSource
from gefl.supervision.log import read_log
from gefl.supervision.words import read_words

WORDS = Path("words.yaml")
PATIENCE_SECONDS = 90
OFFLINE_FIREFOX = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "app.normandy.enabled": False,
    "browser.newtabpage.enabled": False,
    "marionette.port": 0,
    "focusmanager.testmode": False,
}


def until(find):
    """Wait for `find` to give something, and return that."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := find()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return found


class Desktop:
    """A private display and home folder, with the programs that run there."""

    def __init__(self, home, stack):
        self.home, self._stack = home, stack
        self.env = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8"}
        screen = self.start("Xvfb", "-displayfd", "1", "-nolisten", "tcp")
        self.env["DISPLAY"] = f":{screen.stdout.readline().strip()}"

    def start(self, *command):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
        process = self._stack.enter_context(subprocess.Popen(command, env=self.env, **options))
        self._stack.callback(process.terminate)
        return process

    def run(self, *command):
        return subprocess.run(command, env=self.env, capture_output=True, text=True).stdout

    def focus(self, title):
        window = until(lambda: self.run("xdotool", "search", "--onlyvisible", "--name", title))
        self.run("xdotool", "windowfocus", "--sync", window.split()[0])

    def type(self, text):
        self.run("xdotool", "type", text.replace("\n", "\r"))

    def press(self, *keys):
        self.run("xdotool", "key", *keys)


class Firefox:
    """Playwright cannot drive Debian's Firefox, so pages are read through its Marionette port."""

    def __init__(self, desktop, program, stack):
        (profile := desktop.home / "profile").mkdir()
        downloads = {"browser.download.folderList": 2, "browser.download.dir": str(Path.cwd())}
        preferences = (OFFLINE_FIREFOX | downloads).items()
        lines = (f"user_pref({json.dumps(name)}, {json.dumps(to)});" for name, to in preferences)
        (profile / "user.js").write_text("\n".join(lines))
        desktop.start(program, "--marionette", "--no-remote", "--profile", profile)
        port_file = profile / "MarionetteActivePort"
        port = int(until(lambda: port_file.exists() and port_file.read_text()))
        connection = stack.enter_context(socket.create_connection(("127.0.0.1", port), 120))
        self._desktop, self._stream = desktop, stack.enter_context(connection.makefile("rwb"))
        self._receive()
        self._call("WebDriver:NewSession")

    def open(self, address):
        self._call("WebDriver:Navigate", url=address)
        until(lambda: self.text("h1"))
        self._desktop.focus("gefl")
        self.click("h1")
        until(lambda: self._script("return document.hasFocus()"))

    def text(self, selector):
        return self._script("return document.querySelector(arguments[0])?.innerText", selector)

    def expect(self, selector, text):
        until(lambda: text in (self.text(selector) or ""))

    def click(self, selector):
        found = self._call("WebDriver:FindElement", using="css selector", value=selector)
        self._call("WebDriver:ElementClick", id=next(iter(found["value"].values())))

    def _script(self, script, *arguments):
        return self._call("WebDriver:ExecuteScript", script=script, args=arguments)["value"]

    def _call(self, command, **parameters):
        message = json.dumps([0, 0, command, parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert not error
        return result

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1) or pytest.fail("Firefox quit."), b":"))
        return json.loads(self._stream.read(int(length)))


@pytest.fixture
def desktop(need_program, tmp_path_factory):
    need_program("Xvfb")
    need_program("xdotool")
    with ExitStack() as stack:
        yield Desktop(tmp_path_factory.mktemp("home"), stack)


@pytest.fixture
def firefox(desktop, need_program, tickets):
    with ExitStack() as stack:
        yield Firefox(desktop, need_program("firefox-esr", "firefox"), stack)


def test_firefox_takes_classes_words_and_labels_and_downloads_them(
    desktop, firefox, serve, work_app
):
    firefox.open(serve(work_app(None)))
    firefox.click("#add-class input")
    desktop.type("billing, delivery\n\n")
    firefox.expect("#choices", "delivery")
    desktop.type("/parcel\n2")
    firefox.expect("#last-action", "Saved parcel as delivery")
    desktop.press("u")
    firefox.expect("#last-action", "Undid: saved parcel")
    desktop.press("shift+u")
    firefox.expect("#last-action", "Redid: saved parcel")
    firefox.expect("#model-status", "Up to date")
    desktop.press("d")
    firefox.expect("#verdict", "Model")
    desktop.press("1")
    firefox.expect("#document-list li", "✓")

    firefox.click("[data-download^=labelled]")
    table = Path("labelled.csv")
    until(lambda: table.exists() and ",billing,billing,sampled" in table.read_text())
    assert WORDS.read_text() == "billing: []\ndelivery: [parcel]\n"


def test_a_study_pauses_when_its_tab_is_left(desktop, firefox, serve, tickets):
    tickets.write_text("".join(tickets.read_text().splitlines(keepends=True)[:41]))
    collection, log = load_collection(DocumentSource(tickets)), Path("log.jsonl")
    firefox.open(serve(StudySession(collection, ["a", "b"], "ada", log, length=2).app()))
    firefox.expect("#choices", "Start")
    started = time.monotonic()
    desktop.press("p")
    firefox.expect("#choices", "Discard")
    desktop.press("ctrl+t")
    firefox.expect("#item", "Paused")
    paused = time.monotonic()
    time.sleep(1)
    desktop.press("ctrl+w")
    firefox.click("h1")
    resumed = time.monotonic()
    desktop.press("p")
    firefox.expect("#choices", "Discard")
    desktop.press("1")
    (answer,) = until(lambda: read_log(log).answers)
    assert answer.seconds < (paused - started) + (time.monotonic() - resumed)


def test_the_keys_of_a_pinyin_input_method_answer_nothing(
    desktop, need_program, launch_chromium, serve, work_app
):
    bus = desktop.start(need_program("dbus-daemon"), "--session", "--nofork", "--print-address")
    desktop.env["DBUS_SESSION_BUS_ADDRESS"] = bus.stdout.readline().strip()
    desktop.env["GTK_IM_MODULE"] = "ibus"
    desktop.start(need_program("ibus-daemon"), "--panel=disable", "--emoji-extension=disable")
    until(lambda: "libpinyin" in desktop.run("ibus", "list-engine"))
    page = launch_chromium(headless=False, env=desktop.env).new_page()
    page.goto(serve(work_app("体育: []\n财经: [股票]\n", ["足球比赛", "股票基金"])))
    desktop.focus("gefl")
    box = page.get_by_label("Words or phrases")
    box.click()
    until(
        lambda: (
            desktop.run("ibus", "engine", "libpinyin") or "pinyin" in desktop.run("ibus", "engine")
        )
    )

    desktop.type("zuqiu")
    expect(box).not_to_have_value("")
    desktop.press("Escape")  # This drops the composition, and must not leave the box.
    expect(box).to_have_value("")
    desktop.type("zuqiu1")  # The digit picks the first candidate.
    expect(box).to_have_value("足球")
    desktop.press("Return")
    expect(page.locator("#item h2")).to_have_text("足球")
    desktop.type("gupiao1")  # Nor does this digit give a class to the word in view.
    expect(box).to_have_value("股票")
    assert len(read_words(WORDS).keywords) == 1
    desktop.press("BackSpace", "BackSpace", "1")
    expect(page.locator("#last-action")).to_contain_text("Saved 足球 as 体育")
