"""A pretrained sentence encoder, from the Hugging Face hub or a folder, run in int8 on the CPU."""

import hashlib
import json
import re
import shutil
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from gefl.support.arrays import Array
from gefl.support.cache import cache_folder, cached, digest
from gefl.support.errors import GeflError
from gefl.support.progress import note, track
from gefl.support.threads import thread_count

DEFAULT_ENCODER = "intfloat/e5-small-v2"
WINDOW = 128
"""An encoder reads this many tokens from the start of a text."""

_WEIGHTS = "model.safetensors"
_NEEDED = ("config.json", "tokenizer.json", _WEIGHTS)
_POOLING = "1_Pooling/config.json"
_BATCH_TOKENS = 512
_CONNECT_SECONDS = 3
_E5 = re.compile(r"(?<![a-z0-9])e5-")


class EncoderUnavailable(GeflError):
    """The encoder is not on this machine, and could not be downloaded."""


class Encoder:
    """Turns texts into unit vectors. A text's vector does not depend on the texts beside it.

    Parameters
    ----------
    name : a model's name on the hub, or a folder; kept in the models trained with it
    folder : where its config.json, tokenizer.json and model.safetensors are
    """

    def __init__(self, name: str, folder: Path) -> None:
        self.name, self._folder = name, folder
        # The E5 models were trained with this prefix, and their files do not say so.
        self.prefix = "query: " if _E5.search(f"{name} {folder}".lower()) else ""

    def __reduce__(self) -> tuple[type, tuple[str, Path]]:
        return Encoder, (self.name, self._folder)

    @cached_property
    def weights_digest(self) -> str:
        """The SHA-256 of model.safetensors."""
        file = (self._folder / _WEIGHTS).resolve()

        def of_content() -> str:
            with file.open("rb") as weights:
                return hashlib.file_digest(weights, "sha256").hexdigest()

        stamp = file.stat()
        return cached(digest("weights", str(file), stamp.st_size, stamp.st_ctime_ns), of_content)

    def token_ids(self, texts: Sequence[str]) -> list[list[int]]:
        """The tokens that the encoder reads of each text."""
        given = [self.prefix + text for text in texts]
        return [encoding.ids for encoding in self._tokenizer.encode_batch(given)]

    def __call__(self, texts: Sequence[str]) -> Array:
        """(texts, dimensions)"""
        ids, runtime = self.token_ids(texts), self._runtime
        first_only = self._json(_POOLING).get("pooling_mode_cls_token", False)

        is_relative = self._json("config.json").get("model_type") == "mpnet"  # see the conversion

        def pooled(rows: list[int]) -> Array:
            positions = [list(range(len(ids[row]))) for row in rows] if is_relative else None
            output = runtime.forward_batch([ids[row] for row in rows], token_type_ids=positions)
            states = np.array(output.last_hidden_state)
            return states[:, 0] if first_only else states.mean(axis=1)

        batches = list(_equally_long(ids))
        # Threads of its own, so that minutes of embedding do not hold up the shared pool.
        pool = ThreadPoolExecutor(thread_count())
        try:
            vectors = np.vstack(list(track(pool.map(pooled, batches), "Embedding", len(batches))))
        finally:
            pool.shutdown(cancel_futures=True)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors[np.argsort(np.concatenate(batches))]

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer, Truncation

        try:
            tokenizer = Tokenizer.from_file(str(self._folder / "tokenizer.json"))
        except Exception as error:  # the library raises nothing narrower
            raise GeflError(f"{self.name}: tokenizer.json cannot be read ({error}).") from error
        tokenizer.padding, tokenizer.truncation = None, Truncation(WINDOW)
        return tokenizer.compile()

    @cached_property
    def _runtime(self) -> Any:
        import ctranslate2

        def load(folder: Path) -> Any:
            return ctranslate2.Encoder(
                str(folder), compute_type="int8", inter_threads=thread_count(), intra_threads=1
            )

        key = digest(self.weights_digest, self._json("config.json"), ctranslate2.__version__)
        if (kept := cache_folder() / "encoders" / key[:32]).is_dir():
            return load(kept)
        with TemporaryDirectory() as draft:
            self._convert(Path(draft))
            _keep(Path(draft), kept)
            return load(Path(draft))

    def _convert(self, folder: Path) -> None:
        from safetensors import SafetensorError

        from gefl.encoder.conversion import FAMILIES, convert

        config = self._json("config.json")
        if (family := config.get("model_type")) not in FAMILIES:
            raise GeflError(
                f"{self.name}: a model of type '{family}'. Give an encoder of one of the types "
                f"{', '.join(FAMILIES)}."
            )
        try:
            convert(self._folder / _WEIGHTS, config, folder)
        except (KeyError, ValueError, TypeError, SafetensorError) as error:
            raise GeflError(
                f"{self.name}: its weights are damaged, or not those of a plain {family} model "
                f"({error}). Choose another encoder."
            ) from error

    def _json(self, name: str) -> dict[str, Any]:
        file = self._folder / name
        try:
            return dict(json.loads(file.read_bytes())) if file.exists() else {}
        except (ValueError, TypeError) as error:
            raise GeflError(f"{file}: not valid JSON. Get a new copy of the encoder.") from error


@lru_cache(maxsize=2)
def load_encoder(name: str) -> Encoder:
    """The encoder in the folder `name`, or else the one of that name on the hub.

    It is downloaded once, into Hugging Face's usual cache.
    """
    if (folder := Path(name).expanduser()).is_dir():
        name = str(folder := folder.resolve())
    else:
        folder = _from_hub(name)
    if missing := [file for file in _NEEDED if not (folder / file).is_file()]:
        raise GeflError(f"The encoder {name} has no {missing[0]}. It needs {', '.join(_NEEDED)}.")
    return Encoder(name, folder)


def _from_hub(name: str) -> Path:
    import huggingface_hub as hub

    try:
        found = [hub.try_to_load_from_cache(name, file) for file in _NEEDED]
        if all(isinstance(path, str) for path in found):
            return Path(str(found[0])).parent
        # One short request first, since a download retries for a long time where there is no net.
        hub.model_info(name, timeout=_CONNECT_SECONDS)
        note(f"Downloading the encoder {name}, once.")
        return Path(hub.snapshot_download(name, allow_patterns=[*_NEEDED, _POOLING]))
    except Exception as error:  # its errors come from several libraries, with no common base
        raise EncoderUnavailable(
            f"The encoder '{name}' is not a folder, and could not be downloaded "
            f"({type(error).__name__})."
        ) from error


def _keep(draft: Path, folder: Path) -> None:
    """Copy a converted model into the cache, whole or not at all. Failure costs only time."""
    with suppress(OSError):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder.parent) as beside:
            Path(shutil.copytree(draft, Path(beside, "model"))).rename(folder)


def _equally_long(ids: list[list[int]]) -> Iterator[list[int]]:
    """Batches of rows with the same number of tokens, which need no padding."""
    by_length = sorted(range(len(ids)), key=lambda row: -len(ids[row]))
    for length, group in groupby(by_length, lambda row: len(ids[row])):
        rows, size = list(group), max(1, _BATCH_TOKENS // length)
        yield from (rows[first : first + size] for first in range(0, len(rows), size))
