"""Texts become vectors, by way of a cache that is keyed by content and private to the user."""

import hashlib
import os
import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from gefl.encoder.runtime import DEFAULT_ENCODER, WINDOW, Encoder, EncoderUnavailable, load_encoder
from gefl.support.arrays import Array, unit_length
from gefl.support.cache import cache_folder
from gefl.support.errors import GeflError
from gefl.support.progress import note

Embed = Callable[[Sequence[str]], Array]
"""Any function from a list of texts to a (texts, dimensions) array, such as an `Encoder`."""

AUTO, NO_ENCODER = "auto", "none"
MAX_CACHED = 500_000
"""Vectors; about 400 MB with the default encoder. The oldest give way."""

TOKEN_BUDGET = 170_000
"""How much of a corpus an encoder reads in training: half a minute's work for the default one."""

MOST_READ = 20_000
_LEAST_LETTERS_PER_TOKEN = 2.8
_TEXTS_TO_JUDGE = 300
_READABLE_SHARE = 0.6
_CHARACTERS = 8 * WINDOW
_TEXTS_PER_STEP = 20_000

_note_once = cache(note)
_words = re.compile(r"(?<![\w@#/])[^\W\d_]+(?![\w/])").findall


@dataclass(frozen=True)
class EncoderRecord:
    """Which encoder a model needs."""

    name: str
    """On the hub, or a folder. Empty for a function, which a file cannot hold."""
    weights_digest: str = ""
    function: Embed | None = field(default=None, compare=False)

    @classmethod
    def of(cls, encoder: Embed) -> "EncoderRecord":
        if isinstance(encoder, Encoder):
            return cls(encoder.name, encoder.weights_digest)
        return cls("", function=encoder)

    def load(self) -> Embed:
        """The very weights that were trained with, from their name or from $GEFL_ENCODER."""
        if self.function:
            return self.function
        if not self.name:
            raise GeflError(
                "This model was trained with a Python function as its encoder. Load it with "
                "KeywordClassifier.load(path, encoder=function)."
            )
        problem = "has other weights now"
        for name in filter(None, [_own_choice(), self.name]):
            try:
                if (encoder := load_encoder(name)).weights_digest == self.weights_digest:
                    return encoder
            except EncoderUnavailable:
                problem = "is not on this machine and could not be downloaded"
        raise GeflError(
            f"This model needs the encoder {self.name}, which {problem}. Set GEFL_ENCODER to a "
            "folder with a copy of it, or train again; with --encoder none, a model needs none."
        )


def encoder_name(choice: str) -> str:
    """The choice, with $GEFL_ENCODER in place of 'auto' if that is set."""
    return os.environ.get("GEFL_ENCODER") or AUTO if choice == AUTO else os.fspath(choice)


def choose_encoder(choice: str | Embed, texts: Sequence[str]) -> Embed | None:
    """The encoder for these texts, if any.

    'auto' stands for $GEFL_ENCODER if that is set. Otherwise it is the default encoder, unless
    that does not know the texts' language or cannot be had, which a note then says.
    """
    if callable(choice):
        return choice if len(texts) else None
    name = encoder_name(choice)
    if name == NO_ENCODER or not len(texts):
        return None
    if name != AUTO:
        return load_encoder(name)
    if (encoder := _default_encoder()) is None:
        return None
    some = [text for text in texts[:_TEXTS_TO_JUDGE] if _words(text[:_CHARACTERS])]
    if is_readable(some, encoder).sum() <= _READABLE_SHARE * len(some):
        _note_once(
            "The default encoder reads English, and these documents are mostly something else: "
            "training on words alone. --encoder names another."
        )
        return None
    return encoder


@cache
def _default_encoder() -> Encoder | None:
    try:
        return load_encoder(DEFAULT_ENCODER)
    except EncoderUnavailable:
        note(
            f"The encoder {DEFAULT_ENCODER} could not be downloaded: training on words alone, "
            "which is less accurate on short texts."
        )
        return None


def _own_choice() -> str | None:
    name = os.environ.get("GEFL_ENCODER")
    return None if name in (AUTO, NO_ENCODER) else name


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


def within_budget(texts: Sequence[str], encoder: Embed) -> tuple[int, float]:
    """How many texts, from the first, the encoder reads in training, and the share that it cuts."""
    if not isinstance(encoder, Encoder):
        return min(len(texts), MOST_READ), 0
    sizes: list[int] = []
    while len(sizes) < min(len(texts), MOST_READ) and sum(sizes) <= TOKEN_BUDGET:
        sizes += map(len, encoder.token_ids(list(map(opening, texts[len(sizes) :][:2_000]))))
    read = int(np.searchsorted(np.cumsum(sizes), TOKEN_BUDGET, "right"))
    return read, float(np.mean(np.array(sizes[:read]) >= WINDOW))


def is_readable(texts: Sequence[str], encoder: Embed) -> Array:
    """(texts,) whether each is in words that the encoder knows.

    Its tokeniser cuts any other language, and gibberish, into scraps of one or two letters.
    """
    words = [_words(opening(text))[:20] for text in texts]
    letters = np.array([len("".join(its)) for its in words])
    if not isinstance(encoder, Encoder):
        return letters > 0
    empty, *sizes = map(len, encoder.token_ids(["", *map(" ".join, words)]))
    return (letters > 0) & (letters >= _LEAST_LETTERS_PER_TOKEN * (np.array(sizes) - empty))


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
