"""Vectors and converted models are kept in the user's cache, each with a checksum.

Whatever is damaged is made again, and a full or read-only cache costs only time.
"""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile
from zlib import crc32

from gefl.support.atomic import atomic_file
from gefl.support.cache import cache_folder
from gefl.support.errors import GeflError

MAX_VECTORS = 500_000
"""About 400 MB with the default encoders. The oldest give way."""

_SCHEMA = "CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, vector BLOB)"
_CHECKSUM_BYTES = 4
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def converted_model(key: str, convert: Callable[[Path], None]) -> dict[str, bytes]:
    """The files that `convert` writes into a folder, by name. A zip file checks what it holds."""
    kept = cache_folder() / "encoders" / f"{key[:32]}.zip"
    damage = OSError, BadZipFile, EOFError, RuntimeError, ValueError
    with suppress(*damage), ZipFile(kept) as archive:
        if archive.comment.decode().split() == archive.namelist():
            return {name: archive.read(name) for name in archive.namelist()}
    with TemporaryDirectory() as folder:
        convert(Path(folder))
        files = {file.name: file.read_bytes() for file in Path(folder).iterdir()}
    with suppress(GeflError), atomic_file(kept) as target, ZipFile(target, "w") as archive:
        # No checksum covers a zip file's own listing, so the comment repeats it.
        archive.comment = " ".join(files).encode()
        for name, content in files.items():
            archive.writestr(name, content)
    return files


def recall_vectors(keys: Iterable[bytes]) -> dict[bytes, bytes]:
    """Those of the vectors that are there and whole."""
    found = {}
    with _database() as database:
        for key in keys:
            query = "SELECT CAST(vector AS BLOB) FROM vectors WHERE key=? AND vector NOT NULL"
            for (stored,) in database.execute(query, [key]):
                if stored == _with_checksum(key, vector := stored[_CHECKSUM_BYTES:]):
                    found[key] = vector
    return found


def remember_vectors(vectors: Mapping[bytes, bytes]) -> None:
    """Store vectors under their keys."""
    with _database() as database:
        rows = [(key, _with_checksum(key, vector)) for key, vector in vectors.items()]
        database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
        database.execute(
            "DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?", [MAX_VECTORS]
        )


def _with_checksum(key: bytes, vector: bytes) -> bytes:
    return crc32(key + vector).to_bytes(_CHECKSUM_BYTES) + vector


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    """The database of vectors, or an empty stand-in. An error ends the block quietly."""
    file = cache_folder() / "embeddings" / "vectors.sqlite"
    with closing(sqlite3.connect(":memory:")) as stand_in:
        stand_in.execute(_SCHEMA)
        database = stand_in
        with _removed_if_damaged(file):
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with closing(sqlite3.connect(file)) as trial:
                trial.execute(_SCHEMA)
            database = sqlite3.connect(file)
        with _removed_if_damaged(file), closing(database), database:
            yield database


@contextmanager
def _removed_if_damaged(file: Path) -> Iterator[None]:
    with suppress(OSError):
        try:
            yield
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", None) in _DAMAGE_CODES:
                file.unlink()
