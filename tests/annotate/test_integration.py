"""The page beside other programs: on a busy machine, with a model hub, and with LibreOffice."""

import csv
import json
import os
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect

TINY_ENCODER = Path(__file__).parents[1] / "encoder" / "fixtures" / "bert"
WORDS = "billing: [invoice]\ndelivery: [parcel]\n"
STARTS = 30 if os.environ.get("CI") else 3


def test_the_page_always_starts_on_a_busy_machine(start_server, tickets, monkeypatch, capfd):
    monkeypatch.setenv("GEFL_ENCODER", str(TINY_ENCODER))

    def start(number):
        Path(words := f"words{number}.yaml").write_text(WORDS)
        server = start_server(tickets, "--words", words)
        model = httpx.get(f"{server.address}api/files/model.gefl", timeout=600, trust_env=False)
        server.kill()
        return model.status_code

    with ThreadPoolExecutor(6) as starters:  # The servers are each other's load.
        assert list(starters.map(start, range(STARTS))) == [200] * STARTS
    assert "Traceback" not in capfd.readouterr().err


class SlowHub(BaseHTTPRequestHandler):
    """Serves the tiny encoder under any name, once the test lets it."""

    def do_GET(self):

        if self.path.startswith("/api/"):
            files = [f.relative_to(TINY_ENCODER).as_posix() for f in TINY_ENCODER.rglob("*.*")]
            listing = {"sha": "a" * 40, "siblings": [{"rfilename": file} for file in files]}
            body = json.dumps(listing).encode()
        else:
            body = (
                TINY_ENCODER / self.path.partition("/resolve/")[2].split("/", 1)[1]
            ).read_bytes()
        if self.path.endswith(".safetensors"):
            self.server.may_answer.wait()
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tickets, monkeypatch):
    """A local stand-in for the model hub, which a `gefl label` process has nothing from yet."""
    with ThreadingHTTPServer(("127.0.0.1", 0), SlowHub) as server:
        server.may_answer, server.status = threading.Event(), 200
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HOME", str(Path("hub").resolve()))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for name in ("HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_TOKEN"):
            monkeypatch.delenv(name, raising=False)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.may_answer.set()
        server.shutdown()


def test_the_page_works_during_the_first_download_of_the_encoder(
    page, hub, start_server, tickets, monkeypatch
):
    monkeypatch.setenv("GEFL_ENCODER", "someone/tiny")
    Path("words.yaml").write_text(WORDS)
    page.goto(start_server(tickets, "--words", "words.yaml").address)
    expect(page.locator("#model-status")).to_contain_text("learns from words alone")
    page.keyboard.type("/refund\n1")
    expect(page.locator("#last-action")).to_contain_text("Saved refund as billing")
    hub.may_answer.set()
    expect(page.locator("#model-status")).to_contain_text("It uses the encoder someone/tiny")


def test_the_page_goes_on_with_words_alone_if_the_default_encoder_cannot_be_had(
    page, hub, start_server, tickets, monkeypatch
):
    monkeypatch.delenv("GEFL_ENCODER")
    Path("words.yaml").write_text(WORDS)
    hub.status = 503
    hub.may_answer.set()
    page.goto(start_server(tickets, "--words", "words.yaml").address)
    expect(page.locator("#model-status")).to_contain_text("It uses words alone")
    page.get_by_label("Edit billing").click()
    expect(page.get_by_text("Only an encoder reads this")).to_be_visible()


@pytest.mark.parametrize(("suffix", "guard"), [("csv", "'"), ("xlsx", "")])
def test_libreoffice_shows_the_downloads_as_text(need_program, work_app, tmp_path, suffix, guard):
    texts = ["=1+1 parcel", "@SUM(1) invoice", "-2+3 parcel", 'Größe; 发票, "invoice"\nParcel']
    client = TestClient(work_app(WORDS, texts, method="ge-fl"), "http://127.0.0.1")
    key = client.get("/api/document?row=3").json()["key"]
    client.post("/api/actions", json={"kind": "document", "key": key, "labels": ["billing"]})
    tables = [Path(f"{name}.{suffix}") for name in ("labelled", "predictions")]
    for table in tables:
        table.write_bytes(client.get(f"/api/files/{table}").content)

    utf_8_csv = "Text - txt - csv (StarCalc):44,34,76"
    # Without its import dialog, LibreOffice must be told a CSV file's encoding.
    reading = [f"--infilter={utf_8_csv}"] if suffix == "csv" else []
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    converting = "--headless", "--convert-to", f"csv:{utf_8_csv}", "--outdir", "shown"
    subprocess.run([need_program("soffice"), profile, *reading, *converting, *tables], check=True)
    for table in tables:
        with Path("shown", table.with_suffix(".csv")).open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        assert [row["text"] for row in rows] == [*(guard + text for text in texts[:3]), texts[3]]
        assert [row["your_answer"] for row in rows] == ["", "", "", "billing"]
