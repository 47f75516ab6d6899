import json
import shutil
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from huggingface_hub import constants

from gefl.encoder import choice, download, record, runtime

FIXTURES = Path(__file__).with_name("fixtures")


@pytest.fixture
def restart():
    """Forget what this process has loaded, as a new one would."""

    def forget():
        for loader in runtime._from_hub, runtime._from_folder, record._find, choice._if_available:
            loader.cache_clear()

    forget()
    yield forget
    forget()


@pytest.fixture
def tiny(tmp_path):
    """A copy of a tiny model with random weights, which scripts/make_encoder_references.py made."""
    return shutil.copytree(FIXTURES / "bert", tmp_path / "tiny")


class Hub(BaseHTTPRequestHandler):
    """Serves the folders in `server.revisions`. `server.faults` says what fails for a file."""

    def do_GET(self):
        hub = self.server
        if is_listing := self.path.startswith("/api/"):
            name, folder = "listing", hub.revisions[hub.main]
            files = [f.relative_to(folder).as_posix() for f in folder.rglob("*.*")]
            content = {"sha": hub.main, "siblings": [{"rfilename": file} for file in files]}
        else:
            revision, name = self.path.partition("/resolve/")[2].split("/", 1)
        hub.requests[name] += 1
        fault = hub.faults.get(name)
        if fault == "stall":
            hub.closing.wait()
            return
        if isinstance(fault, int):
            body = b""
        elif is_listing:
            body = json.dumps(content).encode()
        else:
            body = (hub.revisions[revision] / name).read_bytes()
        body = b"<html>Please sign in" if fault == "portal" else body
        self.send_response(fault if isinstance(fault, int) else 200)
        self.send_header("Retry-After", "1000")
        if fault != "cut unannounced":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        is_cut = fault in ("cut", "cut unannounced", "stall midway")
        self.wfile.write(body[: len(body) // 2] if is_cut else body)
        if fault == "stall midway":
            hub.closing.wait()

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tiny, tmp_path, monkeypatch, restart):
    """A local stand-in for the Hugging Face hub, and an empty cache of its files."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.main, server.faults, server.requests = "a" * 40, {}, Counter()
        server.revisions, server.closing = {server.main: tiny}, threading.Event()
        monkeypatch.setattr(constants, "ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(download, "_CONNECT_SECONDS", 30)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()
