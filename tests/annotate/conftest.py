"""A real server, in a thread or as a `gefl label` process, and a real browser to use it with."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

import gefl
from gefl.annotate.collection import load_collection
from gefl.annotate.live_model import TrainingOptions
from gefl.annotate.server import address_of, listen
from gefl.annotate.work import WorkSession
from gefl.corpora.documents import DocumentSource

WORDS = """\
account: [password, signed in]
billing: [invoice, refund]
delivery: [parcel, courier]
faults: [crashes, error]
"""

_OFFLINE_CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class Server:
    def __init__(self, *arguments):
        command = [sys.executable, "-m", "gefl", "label", "--no-browser", *map(str, arguments)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.address = self.process.stdout.readline().strip()
        self.port = self.address.rpartition(":")[2].strip("/")

    def kill(self):
        self.process.kill()
        self.process.communicate()


@pytest.fixture
def start_server():
    servers = []

    def start(*arguments):
        servers.append(server := Server(*arguments))
        assert server.address.startswith("http://127.0.0.1:")
        return server

    yield start
    for server in servers:
        if not server.process.stdout.closed:
            server.kill()


@pytest.fixture
def tickets(tmp_path, monkeypatch):
    """The generated example, in an otherwise empty working folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GEFL_CACHE", str(tmp_path / "cache"))
    return Path(shutil.copy(Path(gefl.__file__).parent / "examples" / "tickets.csv", "tickets.csv"))


@pytest.fixture
def work_app(tickets):
    """Work mode on `words.yaml`, which None leaves as it is. `texts` stand in for the tickets."""

    def make(words=WORDS, texts=None, label_column=None, encoder="none", **options):
        if words is not None:
            Path("words.yaml").write_text(words, encoding="utf-8")
        if texts:
            lines = (json.dumps({"text": text}) for text in texts)
            Path("few.jsonl").write_text("\n".join(lines))
        source = DocumentSource(Path("few.jsonl") if texts else tickets, label_column=label_column)
        options = TrainingOptions(encoder=encoder, **options)
        return WorkSession(load_collection(source), Path("words.yaml"), [], options).app()

    return make


@pytest.fixture
def serve():
    """Serve an application from this process, which is much quicker than starting another."""
    with ExitStack() as stack:

        def start(app):
            listener = stack.enter_context(listen(0))
            server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
            thread = threading.Thread(target=server.run, args=[[listener]])
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            return address_of(listener)

        yield start


@pytest.fixture
def open_work(page, serve, work_app):
    """Open work mode, and wait for its first model."""

    def open_page(*arguments, **options):
        page.goto(serve(work_app(*arguments, **options)))
        expect(page.locator("#model-status")).to_contain_text(re.compile("Up to date|No model"))
        expect(page.locator("#document-list .excerpt").first).to_be_visible()

    return open_page


@pytest.fixture
def press(page):
    """Press a key that changes the question, and wait until it has."""

    def press(key):
        question = page.locator("#item")
        before = question.text_content()
        page.keyboard.press(key)
        expect(question).not_to_have_text(before)

    return press


@pytest.fixture(scope="session")
def need_program():
    """The path of the first of some programs. Without any, a test skips, except in CI."""

    def need(*names):
        if not (path := next(filter(None, map(shutil.which, names)), None)):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on PATH")
        return path

    return need


@pytest.fixture(scope="module")
def launch_chromium(need_program):
    program = need_program("chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield partial(playwright.chromium.launch, executable_path=program, args=_OFFLINE_CHROMIUM)


@pytest.fixture(scope="module")
def browser(launch_chromium):
    return launch_chromium()


@pytest.fixture
def page(browser):
    """Any script error or breach of the content security policy fails the test."""
    problems = []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on(
            "console", lambda said: "Security Policy" in said.text and problems.append(said.text)
        )
        yield page
    assert not problems


@pytest.fixture
def slow_double_click(page):
    """A double click whose second half comes only once the first has changed the page."""

    def click(button, until):
        button.click()
        expect(until).to_be_visible()
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)

    return click
