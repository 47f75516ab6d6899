"""Downloads into the user's cache. A file gets its final name only once it is known to be good."""

import logging
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from urllib.parse import urlsplit

from gefl.support.errors import CorpusUnavailable, GeflError
from gefl.support.progress import note

_CONNECT_AND_READ_SECONDS = (4, 60)
_ATTEMPTS = 3
_BROKE_OFF = "the transfer broke off"
_failures: ContextVar[dict[str, str]] = ContextVar("failures")
"""Why each address failed, within `remembering_failures`."""


class DownloadFailed(CorpusUnavailable):
    """None of a corpus's addresses gave a good file."""


@contextmanager
def remembering_failures() -> Iterator[None]:
    """Within this block, an address that has failed is not tried again."""
    token = _failures.set({})
    try:
        yield
    finally:
        _failures.reset(token)


def download(
    urls: Sequence[str],
    sha256: str | None,
    target: Path,
    verify: Callable[[Path], object],
    remedy: str,
) -> None:
    """Fetch a file from the first of its addresses that gives a good one.

    Args:
        urls: Its addresses, in the order to try them.
        sha256: Its checksum, if one is published.
        target: Where it goes once it is known to be good.
        verify: Raises for a bad file, which is the only guard where there is no checksum.
        remedy: What to tell the user if it cannot be had.
    """
    failures = _failures.get({})
    for url in (url for url in urls if url not in failures):
        note(f"Downloading {url}")
        for _ in range(_ATTEMPTS):
            try:
                _attempt(url, sha256, target, verify)
            except (OSError, ValueError) as error:
                note(f"That failed: {(cause := _cause(error))}.")
                if cause != _BROKE_OFF:  # Only a transfer that had begun is worth another try.
                    break
            else:
                return
        failures[url] = cause
    causes = "; ".join(f"{urlsplit(url).hostname}: {failures[url]}" for url in urls)
    raise DownloadFailed(f"the download failed ({causes}). {remedy}")


def _attempt(url: str, sha256: str | None, target: Path, verify: Callable[[Path], object]) -> None:
    import pooch

    pooch.get_logger().setLevel(logging.ERROR)
    downloader = pooch.HTTPDownloader(
        progressbar=sys.stderr.isatty(), timeout=_CONNECT_AND_READ_SECONDS, chunk_size=2**16
    )
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".download-") as folder:
        draft = Path(pooch.retrieve(url, sha256, target.name, folder, downloader=downloader))
        verify(draft)
        draft.replace(target)


def _cause(error: Exception) -> str:
    import requests

    match error:
        case requests.HTTPError(response=requests.Response(status_code=status)):
            return f"the server answered {status}"
        case requests.ConnectionError() | requests.Timeout():
            return "no connection"
        case requests.RequestException():
            return _BROKE_OFF
        case OSError():
            return str(error)
        case GeflError():
            return "the file is damaged or is not this corpus"
    return "the file does not have the published checksum"
