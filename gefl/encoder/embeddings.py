"""Texts become vectors, by way of a cache that is keyed by content and private to the user."""

import hashlib
import re
from collections.abc import Sequence

import numpy as np

from gefl.encoder.cache import recall_vectors, remember_vectors
from gefl.encoder.runtime import Embed, Encoder
from gefl.encoder.tokenizer import opening
from gefl.support.arrays import Array, unit_length
from gefl.support.errors import GeflError

TOKEN_BUDGET = 170_000
"""How much of a corpus an encoder reads in training: half a minute's work for the default one."""
MOST_READ = 20_000
"""The most documents that an encoder reads in training."""

_TEXTS_PER_STEP = 20_000
_TEXTS_PER_COUNT = 500
_KEY_BYTES = 16
_STORED_FLOAT = np.dtype("<f2")

_LEAST_LETTERS_PER_TOKEN = 2.8
_WORDS_TO_JUDGE, _CHARACTERS_TO_JUDGE = 20, 1024
_find_words = re.compile(r"(?<![\w@#/])[^\W\d_]+(?![\w/])").findall


def embed(texts: Sequence[str], encoder: Embed) -> Array:
    """The (texts, dimensions) unit vectors of one or more texts.

    An `Encoder`'s are cached. Any other function is called every time, since nothing tells when
    it has changed.
    """
    if not isinstance(encoder, Encoder):
        vectors = np.asarray(encoder(list(texts)), np.float32)
        if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
            raise GeflError("An encoder must return one row of finite numbers for each text.")
        return unit_length(vectors)
    steps = (texts[at : at + _TEXTS_PER_STEP] for at in range(0, len(texts), _TEXTS_PER_STEP))
    return np.vstack([_through_cache(step, encoder) for step in steps])


def within_budget(texts: Sequence[str], encoder: Embed) -> tuple[int, float]:
    """How many texts, from the first, are embedded in training, and the share that are long.

    A long text has more tokens than the encoder's window, so only excerpts of it are read.
    """
    if not isinstance(encoder, Encoder):
        return min(len(texts), MOST_READ), 0
    sizes: list[int] = []
    while len(sizes) < min(len(texts), MOST_READ) and sum(sizes) <= TOKEN_BUDGET:
        sizes += map(len, encoder.token_ids(texts[len(sizes) : len(sizes) + _TEXTS_PER_COUNT]))
    read = int(np.searchsorted(np.cumsum(sizes), TOKEN_BUDGET, "right"))
    # Excerpts of uneven parts may leave a few tokens of the window unused.
    return read, float(np.mean(np.array(sizes[:read]) >= 0.95 * encoder.settings.window))


def reads_any_language(encoder: Embed) -> bool:
    """Whether the encoder is multilingual. Nothing is known of a function."""
    return isinstance(encoder, Encoder) and encoder.is_multilingual


def knows_the_words(texts: Sequence[str], encoder: Embed) -> Array:
    """(texts,) whether each is in words that the encoder knows, and not in gibberish.

    Its tokeniser cuts unknown words into scraps of one or two letters.
    """
    words = [_find_words(opening(text, _CHARACTERS_TO_JUDGE))[:_WORDS_TO_JUDGE] for text in texts]
    letters = np.array([len("".join(its)) for its in words])
    if not isinstance(encoder, Encoder):
        return letters > 0
    empty, *sizes = map(len, encoder.token_ids(["", *map(" ".join, words)]))
    return (letters > 0) & (letters >= _LEAST_LETTERS_PER_TOKEN * (np.array(sizes) - empty))


def _through_cache(texts: Sequence[str], encoder: Encoder) -> Array:
    contents = ((encoder.fingerprint + text).encode(errors="replace") for text in texts)
    keys = [hashlib.sha256(content).digest()[:_KEY_BYTES] for content in contents]
    vectors = recall_vectors(set(keys))
    if new := {key: text for key, text in zip(keys, texts, strict=True) if key not in vectors}:
        # Fresh vectors are rounded as stored ones are, so that the cache changes no result.
        rows = encoder(list(new.values())).astype(_STORED_FLOAT)
        fresh = {key: row.tobytes() for key, row in zip(new, rows, strict=True)}
        remember_vectors(fresh)
        vectors |= fresh
    stored = np.frombuffer(b"".join(vectors[key] for key in keys), _STORED_FLOAT)
    return stored.reshape(len(texts), -1).astype(np.float32)
