import shutil
from email.message import EmailMessage

import pytest

from gefl.corpora.documents import DocumentSource, read_documents
from gefl.support.errors import GeflError

FILES = {
    "cars/1": b"From: a@b\nI.D.: 1\nNewsgroups: cars\nSubject: Brakes\n\nM\xfcller's car",
    "cars/deeper/2.txt": b"Note: not a header\n\nengine",
    "space/page.html": b"<title>Orbit</title><script>hidden()</script><p>a &amp; b",
    "space/photo": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x02\0\0\0",
    "words.yaml": b"cars: [car]",
}


@pytest.fixture
def folder(tmp_path):
    for name, content in FILES.items():
        (tmp_path / "news" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "news" / name).write_bytes(content)
    return tmp_path / "news"


@pytest.mark.parametrize("packing", [None, "zip", "gztar"])
def test_folders_and_archives(folder, packing, capsys):
    if packing:
        folder = folder.with_name(
            shutil.make_archive(folder, packing, folder.parent, "news").rpartition("/")[2]
        )
    documents = read_documents(DocumentSource(folder), with_labels=True)
    assert [" ".join(text.split()) for text in documents.texts] == [
        "Brakes Müller's car",
        "Note: not a header engine",
        "Orbit a & b",
    ]
    assert documents.labels == ["cars", "cars", "space"]
    assert documents.ids[0].endswith("cars/1")
    assert "Skipped 2 files that are not text" in capsys.readouterr().err


def test_a_folder_of_tables_is_not_taken_for_documents(tmp_path):
    (tmp_path / "a.csv").write_text("text\nhello\n")
    with pytest.raises(GeflError, match=r"a\.csv. If one is a table"):
        read_documents(DocumentSource(tmp_path))


def test_a_missing_file(tmp_path):
    with pytest.raises(GeflError, match=r"absent\.csv: No such file"):
        read_documents(DocumentSource(tmp_path / "absent.csv"))


@pytest.mark.parametrize("encoding", ["base64", "quoted-printable"])
def test_encoded_mail(tmp_path, encoding):
    message = EmailMessage()
    message["From"], message["Subject"] = "a@example.org", "Grüße"
    message.set_content("<p><b>Pa</b>ket für Sie</p>", subtype="html", cte=encoding)
    message.add_attachment(b"\1\2", maintype="application", subtype="pdf")
    (tmp_path / "one.eml").write_bytes(bytes(message))
    for path in (tmp_path, tmp_path / "one.eml"):
        (text,) = read_documents(DocumentSource(path)).texts
        assert text.split() == ["Grüße", "Paket", "für", "Sie"]
