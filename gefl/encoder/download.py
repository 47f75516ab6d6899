"""An encoder's files come from the Hugging Face hub, and are kept in its usual cache.

The hub's own client retries without limit on the time, and keeps waiting when it is told of too
many requests. Here each request is made once, and a failure names its cause.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from gefl.support.atomic import atomic_file, write_atomically
from gefl.support.errors import GeflError
from gefl.support.progress import note, track

if TYPE_CHECKING:
    from requests import Response

_CONNECT_SECONDS = 3
_LISTING_SECONDS = 10
_MEGABYTE = 2**20
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")
_COMMIT = re.compile("[0-9a-f]{40}")


class EncoderUnavailable(GeflError):
    """The encoder is not on this machine, and could not be downloaded."""


def file_digest(file: Path) -> str:
    """The SHA-256 of a file, or '' if there is none."""
    if not file.is_file():
        return ""
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def cached_snapshots(name: str) -> list[Path]:
    """The folders of all the revisions of a model that are on this machine."""
    return sorted(_repository(name).glob("snapshots/*")) if _HUB_NAME.fullmatch(name) else []


def fetch_revision(name: str, revision: str, digests: Mapping[str, str]) -> Path:
    """The folder of one revision, after downloading any file that is missing or damaged.

    Args:
        name: The model's name on the hub.
        revision: The hash of a commit.
        digests: The SHA-256 of each file that is needed.
    """
    folder = _snapshot(name, revision)
    wanted = [file for file, digest in digests.items() if file_digest(folder / file) != digest]
    _download(name, folder, wanted, digests)
    return folder


def fetch_latest(name: str, files: Iterable[str]) -> Path:
    """The folder of a model's main branch, with those of `files` that the model has.

    The hub is asked only if the cache lacks a file, so a model does not change by itself.
    """
    main = _repository(name) / "refs" / "main"
    if main.is_file():
        folder = _snapshot(name, main.read_text().strip())
        if all(_is_whole(folder / file) or _absence(folder, file).exists() for file in files):
            return folder
    with _request(name, f"api/models/{name}/revision/main", _LISTING_SECONDS) as response:
        listing = response.json()
        revision, listed = listing["sha"], {entry["rfilename"] for entry in listing["siblings"]}
    folder = _snapshot(name, revision)
    _download(name, folder, [f for f in files if f in listed and not _is_whole(folder / f)], {})
    for file in set(files) - listed:
        write_atomically(_absence(folder, file), "")
    write_atomically(main, revision)
    return folder


def _repository(name: str) -> Path:
    from huggingface_hub import constants

    if not _HUB_NAME.fullmatch(name):
        raise EncoderUnavailable(
            f"The encoder '{name}' is neither a folder nor a name on the Hugging Face hub, such as "
            "'intfloat/e5-small-v2'. Check its spelling."
        )
    return Path(constants.HF_HUB_CACHE, "--".join(["models", *name.split("/")]))


def _snapshot(name: str, revision: str) -> Path:
    # The revision comes from a model file or a server, and will name a folder.
    if not _COMMIT.fullmatch(revision):
        raise _unavailable(name, f"'{revision}' is not the hash of a revision")
    return _repository(name) / "snapshots" / revision


def _absence(snapshot: Path, file: str) -> Path:
    """The empty file by which the hub's cache remembers that a revision lacks `file`."""
    return snapshot.parents[1] / ".no_exist" / snapshot.name / file


def _is_whole(file: Path) -> bool:
    """Whether a file of weights or of JSON is there, and was not cut short."""
    from safetensors import SafetensorError, safe_open

    try:
        if file.suffix == ".json":
            json.loads(file.read_bytes())
        else:
            safe_open(file, "numpy")  # It compares the file's size with its header.
    except (OSError, ValueError, SafetensorError):
        return False
    return True


def _download(name: str, folder: Path, files: list[str], digests: Mapping[str, str]) -> None:
    from huggingface_hub import constants

    for file in files:
        path = f"{name}/resolve/{folder.name}/{file}"
        with _request(name, path, constants.HF_HUB_DOWNLOAD_TIMEOUT) as response:
            if file == files[0]:
                note(f"Downloading the encoder {name}. This happens only once.")
            content = b"".join(_megabytes(response, file))
        if file in digests and hashlib.sha256(content).hexdigest() != digests[file]:
            raise _unavailable(name, f"{file} arrived damaged")
        with atomic_file(folder / file) as target:
            target.write(content)
        if not _is_whole(folder / file):
            raise _unavailable(name, f"{file} arrived incomplete")


def _megabytes(response: "Response", file: str) -> Iterator[bytes]:
    size = int(response.headers.get("Content-Length", 0))
    return track(response.iter_content(_MEGABYTE), f"{file} (MB)", size // _MEGABYTE + 1)


@contextmanager
def _request(name: str, path: str, seconds: float) -> Iterator["Response"]:
    """One answer from the hub, which may be silent for at most `seconds` at a time."""
    import requests
    from huggingface_hub import constants, get_token

    if constants.HF_HUB_OFFLINE:
        raise _unavailable(name, "HF_HUB_OFFLINE is set")
    token = None if constants.HF_HUB_DISABLE_IMPLICIT_TOKEN else get_token()
    try:
        with requests.get(
            f"{constants.ENDPOINT}/{path}",
            headers={"Authorization": f"Bearer {token}"} if token else {},
            timeout=(_CONNECT_SECONDS, seconds),
            stream=True,
        ) as response:
            response.raise_for_status()
            yield response
    except (requests.RequestException, KeyError, TypeError) as error:
        raise _unavailable(name, _cause(error)) from error


def _cause(error: Exception) -> str:
    from requests import Response, exceptions

    match error:
        case exceptions.HTTPError(response=Response(status_code=429)):
            return "the hub has had too many requests (429), so try again in a few minutes"
        case exceptions.HTTPError(response=Response(status_code=401 | 403 | 404 as status)):
            return f"the hub has no such model, or keeps it private ({status})"
        case exceptions.HTTPError(response=Response(status_code=status)):
            return f"the hub answered with error {status}"
        case exceptions.ProxyError():
            return "the proxy in HTTPS_PROXY or HTTP_PROXY failed"
        case exceptions.SSLError():
            return "the hub's certificate is not trusted (REQUESTS_CA_BUNDLE names others)"
        case exceptions.ReadTimeout():
            return "the hub did not answer in time"
        case exceptions.ConnectionError(request=None) | exceptions.ChunkedEncodingError():
            return "the transfer broke off"
        case exceptions.ConnectionError():
            return "there is no connection to the hub"
    return "the answer was not the hub's"


def _unavailable(name: str, cause: str) -> EncoderUnavailable:
    return EncoderUnavailable(f"The encoder {name} could not be downloaded: {cause}.")
