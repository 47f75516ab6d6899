"""Texts become vectors, by way of a cache that is keyed by content and private to the user."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress

import numpy as np

from gefl.support.arrays import Array
from gefl.support.cache import cache_folder
from gefl.support.errors import GeflError
from gefl.text.encoder import WINDOW, Encoder

Embed = Callable[[Sequence[str]], Array]
"""Any function from a list of texts to a (texts, dimensions) array, such as an `Encoder`."""

MAX_CACHED = 500_000
"""Vectors; about 400 MB with the default encoder. The oldest give way."""

_CHARACTERS = 8 * WINDOW
_TEXTS_PER_STEP = 20_000


def opening(text: str) -> str:
    """As much of a text as an encoder could read, with its spacing evened out."""
    return " ".join(text[: 4 * _CHARACTERS].split())[:_CHARACTERS].encode(errors="replace").decode()


def embed(texts: Sequence[str], encoder: Embed) -> Array:
    """(texts, dimensions) unit vectors for one or more texts.

    An `Encoder`'s are cached. Any other function is called every time, since nothing tells when
    it has changed.
    """
    if not isinstance(encoder, Encoder):
        vectors = np.asarray(encoder(list(texts)), np.float32)
        if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
            raise GeflError("An encoder must return one row of finite numbers for each text.")
        return unit_length(vectors)
    steps = (texts[at : at + _TEXTS_PER_STEP] for at in range(0, len(texts), _TEXTS_PER_STEP))
    return np.vstack([_through_cache(list(map(opening, step)), encoder) for step in steps])


def unit_length(vectors: Array) -> Array:
    """Each row divided by its length; a row of zeros stays."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def _through_cache(texts: list[str], encoder: Encoder) -> Array:
    salt = f"{encoder.weights_digest} {WINDOW} {encoder.prefix}"
    keys = {text: hashlib.sha256((salt + text).encode()).digest()[:16] for text in texts}
    found: dict[str, bytes] = {}
    with _database() as database:
        for text, key in keys.items():
            if row := database.execute("SELECT vector FROM vectors WHERE key=?", [key]).fetchone():
                found[text] = row[0]
    if new := [text for text in keys if text not in found]:
        # Fresh vectors are rounded as stored ones are, so that the cache changes no result.
        found |= zip(new, map(np.ndarray.tobytes, encoder(new).astype("<f2")), strict=True)
        with _database() as database:
            rows = [(keys[text], found[text]) for text in new]
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
            database.execute(
                "DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?",
                [MAX_CACHED],
            )
    stored = np.frombuffer(b"".join(found[text] for text in texts), "<f2")
    return stored.reshape(len(texts), -1).astype(np.float32)


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    """A full, read-only or damaged cache costs time, not the result."""
    schema = "CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, vector BLOB)"
    try:
        (folder := cache_folder() / "embeddings").mkdir(mode=0o700, parents=True, exist_ok=True)
        database = sqlite3.connect(folder / "vectors.sqlite")
        database.execute(schema)
    except (OSError, sqlite3.Error):
        (database := sqlite3.connect(":memory:")).execute(schema)
    with closing(database), suppress(sqlite3.Error), database:
        yield database
