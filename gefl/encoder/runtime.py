"""A pretrained sentence encoder, from the Hugging Face hub or a folder, run in int8 on the CPU."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gefl.encoder.cache import converted_model
from gefl.encoder.download import EncoderUnavailable, fetch_latest, fetch_revision, file_digest
from gefl.encoder.settings import (
    SETTINGS_FILES,
    EncoderSettings,
    prefix_for,
    read_json,
    read_settings,
)
from gefl.encoder.tokenizer import WindowTokenizer
from gefl.support.arrays import Array, unit_length
from gefl.support.cache import digest
from gefl.support.errors import GeflError
from gefl.support.progress import track
from gefl.support.threads import thread_count

__all__ = ["DEFAULT_ENCODER", "Embed", "Encoder", "EncoderUnavailable", "load_encoder"]

Embed = Callable[[Sequence[str]], Array]
"""Any function from a list of texts to a (texts, dimensions) array, such as an `Encoder`."""

DEFAULT_ENCODER = "intfloat/e5-small-v2"
MULTILINGUAL_ENCODER = "ibm-granite/granite-embedding-107m-multilingual"

CONFIG, TOKENIZER, WEIGHTS = MODEL_FILES = "config.json", "tokenizer.json", "model.safetensors"
_BATCH_TOKENS = 256
_MULTILINGUAL_VOCABULARY = 100_000
"""Encoders for one language know 30,000 to 64,000 tokens, and multilingual ones 105,000 or more."""
_POOL = {
    "mean": lambda states: states.mean(axis=1),
    "cls": lambda states: states[:, 0],
    "max": lambda states: states.max(axis=1),
}


class PinnedEncoder(NamedTuple):
    """A default encoder, as one revision on the hub has it."""

    revision: str
    digests: dict[str, str]
    settings: EncoderSettings


PINNED = {
    DEFAULT_ENCODER: PinnedEncoder(
        "ffb93f3bd4047442299a41ebb6fa998a38507c52",
        {
            CONFIG: "5dfb0363cd0243be179c03bcaafd1542d0fbb95e8cbcf575fff3e229342adc2f",
            TOKENIZER: "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
            WEIGHTS: "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1",
        },
        EncoderSettings("mean", "query: "),
    ),
    MULTILINGUAL_ENCODER: PinnedEncoder(
        "d6cffd338414d6a1c1f5decfad5fec62eebc90d5",
        {
            CONFIG: "aa3b6a5d1d6efeacdb844fb8ba773556463af2195003ad5e70a6f014d11be9cf",
            TOKENIZER: "7fc9e475f2ac473f070052d92b0c46ec2b91d9cd672935feb6fd837a65d33f78",
            WEIGHTS: "ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283",
        },
        EncoderSettings("cls"),
    ),
}


@dataclass(frozen=True, eq=False)
class Encoder:
    """Turns texts into unit vectors. A text's vector does not depend on the texts beside it.

    Attributes:
        name: Its name on the hub, or its folder.
        folder: Where its config.json, tokenizer.json and model.safetensors are.
        digests: The SHA-256 of each of those files.
        settings: How it reads a text and pools the tokens.
        revision: The hub's commit that the files come from, if they do.
    """

    name: str
    folder: Path
    digests: dict[str, str]
    settings: EncoderSettings
    revision: str = ""

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return Encoder, (self.name, self.folder, self.digests, self.settings, self.revision)

    @property
    def weights_digest(self) -> str:
        """The SHA-256 of model.safetensors."""
        return self.digests[WEIGHTS]

    @cached_property
    def fingerprint(self) -> str:
        """A hash of all that decides the vectors, which a copy under another name shares."""
        return digest(sorted(self.digests.items()), self.settings)

    @property
    def is_multilingual(self) -> bool:
        """Whether its vocabulary is large enough to cover many languages."""
        return self._config.get("vocab_size", 0) >= _MULTILINGUAL_VOCABULARY

    def token_ids(self, texts: Sequence[str]) -> list[list[int]]:
        """The tokens that the encoder reads of each text."""
        return self._tokenizer(texts)

    def __call__(self, texts: Sequence[str]) -> Array:
        """The (texts, dimensions) unit vectors of one or more texts."""
        runtime, ids = self._runtime, self.token_ids(texts)
        pool_tokens = _POOL[self.settings.pooling]
        # The conversion stores MPNet's positions as token types.
        needs_positions = self._config["model_type"] == "mpnet"

        def embed_batch(rows: list[int]) -> Array:
            positions = [list(range(len(ids[row]))) for row in rows] if needs_positions else None
            output = runtime.forward_batch([ids[row] for row in rows], token_type_ids=positions)
            return pool_tokens(np.array(output.last_hidden_state))

        batches = list(_equally_long(ids))
        # It has threads of its own, so that minutes of embedding do not hold up the shared pool.
        threads = ThreadPoolExecutor(thread_count())
        try:
            vectors = list(track(threads.map(embed_batch, batches), "Embedding", len(batches)))
        finally:
            threads.shutdown(cancel_futures=True)
        return unit_length(np.vstack(vectors))[np.argsort(np.concatenate(batches))]

    @cached_property
    def _config(self) -> dict[str, Any]:
        return read_json(self.folder / CONFIG)

    @cached_property
    def _tokenizer(self) -> WindowTokenizer:
        return WindowTokenizer(self.folder / TOKENIZER, self.settings)

    @cached_property
    def _runtime(self) -> Any:
        import ctranslate2

        key = digest(self.digests[WEIGHTS], self.digests[CONFIG], ctranslate2.__version__)
        return ctranslate2.Encoder(
            self.name,
            files=converted_model(key, self._convert),
            compute_type="int8",
            inter_threads=thread_count(),
            intra_threads=1,
        )

    def _convert(self, target: Path) -> None:
        from gefl.encoder.conversion import convert

        # Changed files must not be cached under the key of the old ones.
        if file_digests(self.folder) != self.digests:
            raise GeflError(
                f"The encoder {self.name} has changed since it was opened. Start again."
            )
        convert(self.folder / WEIGHTS, self._config, target, self.name)


def load_encoder(name: str) -> Encoder:
    """The encoder in the folder `name`, or else the one of that name on the Hugging Face hub.

    It is downloaded once, into the hub's usual cache.

    Raises:
        EncoderUnavailable: If it is not on this machine and cannot be downloaded.
    """
    if not (folder := Path(name).expanduser()).is_dir():
        return _from_hub(name)
    files = [folder / file for file in (*MODEL_FILES, *SETTINGS_FILES)]
    stamps = [(file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.exists()]
    return _from_folder(folder.resolve(), tuple(stamps))


@lru_cache(maxsize=2)
def _from_hub(name: str) -> Encoder:
    if pinned := PINNED.get(name):
        folder = fetch_revision(name, pinned.revision, pinned.digests)
        return Encoder(name, folder, pinned.digests, pinned.settings, pinned.revision)
    folder = fetch_latest(name, (*MODEL_FILES, *SETTINGS_FILES))
    return _open(name, folder, prefix_for(name), revision=folder.name)


@lru_cache(maxsize=2)
def _from_folder(folder: Path, stamps: Hashable) -> Encoder:
    """The files' sizes and times are in the key, so that a changed folder is opened again."""
    return _open(str(folder), folder)


def _open(name: str, folder: Path, prefix: str = "", revision: str = "") -> Encoder:
    digests = file_digests(folder)
    if missing := [file for file in MODEL_FILES if not digests[file]]:
        raise GeflError(
            f"The encoder {name} has no {missing[0]}. Choose one with {', '.join(MODEL_FILES)}."
        )
    # A copy of a default encoder gives the same vectors, even without its files of settings.
    known = {pinned.digests[WEIGHTS]: pinned.settings for pinned in PINNED.values()}
    defaults = known.get(digests[WEIGHTS], EncoderSettings(prefix=prefix))
    return Encoder(name, folder, digests, read_settings(folder, name, defaults), revision)


def file_digests(folder: Path) -> dict[str, str]:
    """The SHA-256 of each of an encoder's files, or '' for one that is missing."""
    return {file: file_digest(folder / file) for file in MODEL_FILES}


def _equally_long(ids: list[list[int]]) -> Iterator[list[int]]:
    """Batches of rows with the same number of tokens, which need no padding."""
    by_length = sorted(range(len(ids)), key=lambda row: -len(ids[row]))
    for length, group in groupby(by_length, lambda row: len(ids[row])):
        rows, size = list(group), max(1, _BATCH_TOKENS // length)
        yield from (rows[first : first + size] for first in range(0, len(rows), size))
