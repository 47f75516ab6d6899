"""A real `gefl label` process, and a real browser to use it with."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import gefl

_QUIET_BROWSER = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


class Server:
    def __init__(self, *arguments):
        command = [sys.executable, "-m", "gefl", "label", "--no-browser", *map(str, arguments)]
        self._process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.address = self._process.stdout.readline().strip()
        self.port = self.address.rpartition(":")[2].strip("/")

    def kill(self):
        self._process.kill()
        self._process.communicate()


@pytest.fixture
def start_server():
    servers = []

    def start(*arguments):
        servers.append(server := Server(*arguments))
        assert server.address.startswith("http://127.0.0.1:")
        return server

    yield start
    for server in servers:
        if not server._process.stdout.closed:
            server.kill()


@pytest.fixture
def tickets(tmp_path, monkeypatch):
    """The generated example, in an otherwise empty working folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GEFL_CACHE", str(tmp_path / "cache"))
    return Path(shutil.copy(Path(gefl.__file__).parent / "examples" / "tickets.csv", "tickets.csv"))


@pytest.fixture(scope="module")
def browser():
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    if not (executable := next(found, None)):
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("the browser tests need chromium on PATH")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=_QUIET_BROWSER)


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
