"""Atomic writes and the cache."""

import errno
import os

import pytest

from gefl.support import cache
from gefl.support.atomic import atomic_file, write_atomically, write_together
from gefl.support.errors import GeflError


def test_an_interrupted_write_keeps_the_old_file(tmp_path):
    (path := tmp_path / "model").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_file(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


def test_a_full_disk_replaces_none_of_the_files(tmp_path, monkeypatch):
    paths = [tmp_path / name for name in "abc"]
    write_together(dict.fromkeys(paths, "old"))
    room = iter(range(2))

    def fsync(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(GeflError, match="No space left"):
        write_together(dict.fromkeys(paths, "new"))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"] * 3


def test_links_and_permissions_are_kept(tmp_path):
    (target := tmp_path / "private").touch(0o600)
    (link := tmp_path / "link").symlink_to(target)
    write_atomically(link, "new")
    assert link.is_symlink() and target.read_text() == "new" and target.stat().st_mode & 0o77 == 0


@pytest.mark.parametrize(
    "damage", [lambda b: b[:-3], lambda b: b"", lambda b: b.replace(b"one", b"two")]
)
def test_a_damaged_entry_is_made_again(empty_cache, damage):
    assert cache.cached("key", lambda: "one") == cache.cached("key", lambda: "unused") == "one"
    (entry,) = empty_cache.rglob("key")
    entry.write_bytes(damage(entry.read_bytes()))
    assert cache.cached("key", lambda: "again") == "again"


def test_an_unwritable_cache_loses_no_result(empty_cache):
    empty_cache.write_text("a file where the folder should be")
    assert cache.cached("key", lambda: 7) == 7
