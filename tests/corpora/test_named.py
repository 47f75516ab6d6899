"""Named corpora: downloads from a loopback server, trees made here, and the real archives."""

import gzip
import hashlib
import io
import socket
import tarfile
import threading
from collections import Counter
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from gefl.corpora.download import remembering_failures
from gefl.corpora.named import load_corpus, locate, pages_digest
from gefl.corpora.sources import SOURCES, Size
from gefl.support.errors import CorpusUnavailable, GeflError

POST = b"Newsgroups: %s\nSubject: greetings\n\nA writes:\n> quoted\ncaf\xe9 %d\n-- \nsignature"
GROUPS = ("rec.sport.hockey", "sci.med", "sci.space")
POSTS = {f"20_newsgroups/{g}/{n}": POST % (g.encode(), n) for g in GROUPS for n in (1, 2)}


def archive(files):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as tar:
        for name, content in reversed(files.items()):
            (info := tarfile.TarInfo(name)).size = len(content)
            tar.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


def unpack(files, folder):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


ARCHIVE = archive(POSTS)


@pytest.fixture
def data(tmp_path, monkeypatch, empty_cache):
    (folder := tmp_path / "data").mkdir()
    monkeypatch.setenv("GEFL_DATA", str(folder))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    return folder


@pytest.fixture
def publish(monkeypatch, data):
    def at(url, sha256=None, mirrors=()):
        counts, urls = dict.fromkeys(GROUPS, 2), (url, *mirrors) if url else ()
        small = replace(SOURCES["20-newsgroups"], urls=urls, sha256=sha256, expected=counts)
        monkeypatch.setitem(SOURCES, "20-newsgroups", small)

    at(None)
    return at


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            httpd.requests.append(self.path)
            half = len(ARCHIVE) // 2
            body = {
                "/good": ARCHIVE,
                "/pages": httpd.pages,
                "/flaky": ARCHIVE if len(httpd.requests) == 3 else ARCHIVE[:half],
                "/truncated": ARCHIVE[:half],
                "/corrupt": ARCHIVE[:half] + b"\0" * 8 + ARCHIVE[half + 8 :],
            }.get(self.path)
            self.send_response(200 if body else 404)
            self.send_header(
                "Content-Length",
                str(len(httpd.pages if self.path == "/pages" else ARCHIVE) if body else 0),
            )
            self.end_headers()
            self.wfile.write(body or b"")

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as httpd:
        httpd.requests, httpd.url = [], f"http://127.0.0.1:{httpd.server_port}"
        httpd.pages = b""
        threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
        yield httpd
        httpd.shutdown()


def test_downloads_once(server, publish):
    publish(f"{server.url}/good", hashlib.sha256(ARCHIVE).hexdigest())
    assert len(load_corpus("20-newsgroups").documents) == 6
    assert len(load_corpus("med-space").documents) == 4
    assert server.requests == ["/good"]


def test_a_mirror_serves_when_the_first_address_is_dead(server, publish):
    publish(f"{server.url}/missing", mirrors=[f"{server.url}/corrupt", f"{server.url}/good"])
    assert len(load_corpus("20-newsgroups").documents) == 6
    assert server.requests == ["/missing", "/corrupt", "/good"]


def test_a_dead_address_is_remembered_only_within_a_run(server, publish):
    publish(f"{server.url}/missing")
    for n_runs in (1, 2):
        with remembering_failures():
            for name in ("20-newsgroups", "med-space"):
                with pytest.raises(CorpusUnavailable, match="404"):
                    load_corpus(name)
        assert len(server.requests) == n_runs


def test_a_download_with_no_checksum_must_have_the_right_pages(server, data, monkeypatch, tmp_path):
    pages = {"webkb/course/x/a": b"<p>exam\n", "webkb/student/x/b": b"<p>my page\n"}
    (tmp_path / "right.tar.gz").write_bytes(archive(pages))
    source = replace(
        SOURCES["webkb"],
        urls=(f"{server.url}/pages",),
        expected={"course": 1, "student": 1},
        pages_digest=pages_digest(SOURCES["webkb"], tmp_path / "right.tar.gz"),
    )
    monkeypatch.setitem(SOURCES, "webkb", source)
    server.pages = archive(pages | {"webkb/course/x/a": b"<p>edited\n"})
    with pytest.raises(CorpusUnavailable, match="is not this corpus"):
        load_corpus("webkb")
    server.pages = archive({f"top/{name}": page + b"\r\n" for name, page in pages.items()})
    assert load_corpus("webkb").labels == ["course", "student"]


@pytest.mark.parametrize("name", [name for name in SOURCES if SOURCES[name].pages_digest])
def test_real_corpora_have_their_pages_digest(name, need_corpus):
    need_corpus(name)
    assert pages_digest(SOURCES[name], locate(name)[0]) == SOURCES[name].pages_digest


def test_a_transfer_that_breaks_off_is_tried_again(server, publish):
    publish(f"{server.url}/flaky")
    assert len(load_corpus("20-newsgroups").documents) == 6
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    ("path", "has_checksum", "cause"),
    [
        ("truncated", True, "broke off"),
        ("truncated", False, "broke off"),
        ("corrupt", True, "published checksum"),
        ("corrupt", False, "damaged"),
        ("missing", True, "404"),
    ],
)
def test_a_bad_download_leaves_nothing(server, publish, empty_cache, path, has_checksum, cause):
    publish(f"{server.url}/{path}", hashlib.sha256(ARCHIVE).hexdigest() if has_checksum else None)
    with pytest.raises(GeflError, match=cause):
        load_corpus("20-newsgroups")
    assert not list((empty_cache / "corpora").iterdir())


def test_without_a_connection_it_says_what_to_put_where(publish, gefl):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        publish(f"http://127.0.0.1:{closed.getsockname()[1]}/file")
        message = gefl("data", "fetch", "med-space", status=2).stderr
    assert "no connection). Get 20news-19997.tar.gz another way" in message


def test_an_archive_and_its_folder_read_alike(publish, data):
    unpack(POSTS, data)
    from_folder = load_corpus("20-newsgroups")
    (data / "20news-19997.tar.gz").write_bytes(ARCHIVE)
    assert load_corpus("20-newsgroups").digest == from_folder.digest


def test_changes_to_a_folder_are_seen_and_counted(publish, data):
    unpack(POSTS, data)
    before = load_corpus("20-newsgroups").digest
    (post := data / "20_newsgroups/sci.med/1").write_text("Subject: x\n\nedited")
    assert load_corpus("20-newsgroups").digest != before
    post.unlink()
    with pytest.raises(GeflError, match=r"'sci\.med' has 1 documents, not 2"):
        load_corpus("20-newsgroups")


@pytest.mark.parametrize(
    ("part", "words"),
    [
        ("body", "A writes: > quoted café 1 -- signature"),
        ("subject-and-body", "greetings A writes: > quoted café 1 -- signature"),
        ("own-words", "café 1"),
    ],
)
def test_parts_of_a_post(publish, data, part, words):
    unpack(POSTS, data)
    assert load_corpus("20-newsgroups", part=part).texts[0].split() == words.split()


def test_classes_by_name(publish, data):
    unpack(POSTS, data)
    grouped = load_corpus("20-newsgroups", {"science": ["sci"], "sport": ["rec.sport"]})
    assert Counter(grouped.labels) == {"science": 4, "sport": 2}
    with pytest.raises(GeflError, match=r"Did you mean 'sci\.space'"):
        load_corpus("20-newsgroups", ["sci.spce"])
    with pytest.raises(GeflError, match="falls under both"):
        load_corpus("20-newsgroups", ["sci", "sci.med"])


@pytest.mark.parametrize("top", ["sector", "repository/doc1"])
def test_industry_sector(data, monkeypatch, top):
    page = b"HTTP/1.0 200 OK\r\nServer: x\r\n\r\n<p>%s<script>hidden</script>"
    files = {
        "sector/financial.sector/banking.sector/money.center.banks.industry/http_a": page
        % b"loans",
        "sector/financial.sector/insurance.industry/http_b": page % b"risk",
        "sector/healthcare.sector/drugs.industry/http_c": page % b"pills",
        "sector/energy.sector/coal.industry/http_d": page % b"mines",
    }
    files = {name.replace("sector", top, 1): page for name, page in files.items()}
    (data / "sector.tar.gz").write_bytes(archive(files | {"repository/data/notes.txt": b"x"}))
    with pytest.raises(GeflError, match=r"'basic\.materials' has 0 documents, not 949"):
        load_corpus("financial-healthcare")
    counts = {"financial": 2, "healthcare": 1, "energy": 1}
    small = replace(SOURCES["industry-sector"], expected=counts)
    monkeypatch.setitem(SOURCES, "industry-sector", small)
    corpus = load_corpus("financial-healthcare")
    assert [text.strip() for text in corpus.texts] == ["loans", "risk", "pills"]
    assert corpus.labels == ["financial", "financial", "healthcare"]
    assert load_corpus("industry-sector", ["banking", "energy"]).labels == ["energy", "banking"]


@pytest.mark.parametrize("place", ["absa-multi.csv.gz", "tasks/absa-multi.csv.gz"])
def test_a_corpus_that_users_supply(data, monkeypatch, place):
    with pytest.raises(
        CorpusUnavailable, match=r"Mining-opinion-Features .* to absa-multi\.csv\.gz"
    ):
        load_corpus("absa-multi")
    packed = gzip.compress(b'text,label\n"dear\n\nfish",food|price\nrude,service\n')
    for content, problem in (packed[:-9], "format"), (packed, "2 documents in 3 classes, not 3,0"):
        unpack({place: content}, data)
        with pytest.raises(GeflError, match=problem):
            load_corpus("absa-multi")
    monkeypatch.setitem(SOURCES, "absa-multi", replace(SOURCES["absa-multi"], expected=Size(2, 3)))
    assert load_corpus("absa-multi").documents[0][:2] == ("dear\n\nfish", "food|price")


@pytest.mark.parametrize("name", SOURCES)
def test_real_corpora_have_their_counts_and_no_header(name, need_corpus):
    need_corpus(name)
    corpus = load_corpus(name)
    headers = ("Xref:", "Path:", "Newsgroups:", "MIME-Version:", "Date:", "HTTP/")
    assert sum(text.startswith(headers) for text in corpus.texts) < len(corpus.texts) / 500
