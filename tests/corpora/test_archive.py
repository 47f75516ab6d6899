import zipfile

import pytest

from gefl.corpora import archive
from gefl.support.errors import GeflError


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in files.items():
            file.writestr(name, content)
    return path


def test_nothing_is_written_whatever_a_member_is_called(tmp_path):
    (inner := tmp_path / "inner").mkdir()
    path = zipped(inner / "a.zip", {"../out.txt": "a", "ok.txt": "b", "__MACOSX/._ok.txt": "c"})
    assert [content for _, content in archive.read_members(path)] == [b"a", b"b"]
    assert set(tmp_path.rglob("*")) == {inner, path}


def test_expansion_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "_ALWAYS_ALLOWED_BYTES", 1000)
    with pytest.raises(GeflError, match="200 times its size"):
        archive.read_members(zipped(tmp_path / "a.zip", {"a.txt": "a" * 2_000_000}))


def test_document_size_is_limited(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(archive.MAX_DOCUMENT_BYTES + 1)
    with pytest.raises(GeflError, match=r"huge\.txt is over 64 MB"):
        archive.read_members(tmp_path)
