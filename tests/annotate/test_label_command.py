from pathlib import Path

import httpx
import pytest
from click.testing import CliRunner

from gefl.annotate.server import listen
from gefl.cli import main


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("tickets.csv", "--words FILE"),
        ("tickets.csv --words w.yaml --length 5", "go with --study"),
        ("tickets.csv --words tickets.csv", "is an input"),
        ("tickets.csv --words w.xlsx", "Save it as CSV"),
        ("tickets.csv --words w.yaml --method nope", "No method"),
        ("tickets.csv --words w.yaml --label-column id", "600 different values"),
        ("tickets.csv --words w.yaml --classes a --method ge-fl --encoder x", "uses no encoder"),
        ("tickets.csv --words w.yaml --classes a --encoder .", "encoder"),
        ("tickets.csv --study --multi-label", "one class"),
        ("tickets.csv --study", "--classes"),
        ("absent.csv --words w.yaml", "absent.csv"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(tickets, arguments, message):
    result = CliRunner().invoke(main, f"label --no-browser {arguments}")
    assert result.exit_code == 2
    assert message in result.output
    assert list(Path().glob("[!.]*")) == [tickets]


def test_paragraphs_can_be_the_documents(start_server, tickets):
    Path("notes").mkdir()
    Path("notes/a.txt").write_text("The parcel is late again.\n\nThe invoice is wrong again.\n")
    server = start_server("notes", "--words", "w.yaml", "--split", "paragraph")
    second = httpx.get(f"{server.address}api/document?row=1", timeout=120, trust_env=False).json()
    assert second["text"] == "The invoice is wrong again."
    assert second["name"].startswith("a.txt#")


def test_the_server_listens_on_loopback_and_names_a_port_in_use(tickets):
    with listen(0) as listener:
        host, port = listener.getsockname()
        result = CliRunner().invoke(main, f"label tickets.csv --words w.yaml --port {port}")
    assert host == "127.0.0.1"
    assert result.exit_code == 2
    assert "--port" in result.output
