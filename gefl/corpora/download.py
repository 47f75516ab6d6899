"""Downloads into the user's cache. A file gets its final name only once it is known to be good."""

import logging
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from gefl.support.errors import CorpusUnavailable, GeflError
from gefl.support.progress import note

_CONNECT_AND_READ_SECONDS = (4, 60)
_SECONDS_BEFORE_RETRIES = (1, 3)


class DownloadFailed(CorpusUnavailable):
    """Every attempt to download a corpus failed."""


def download(
    url: str, sha256: str | None, target: Path, verify: Callable[[Path], object], remedy: str
) -> None:
    """Fetch a file, in up to three attempts.

    Args:
        url: Its address.
        sha256: Its checksum, if one is published.
        target: Where it goes once it is known to be good.
        verify: Raises for a bad file, which is the only guard where there is no checksum.
        remedy: What to tell the user if it cannot be had.
    """
    note(f"Downloading {url}")
    for pause in (*_SECONDS_BEFORE_RETRIES, None):
        try:
            _attempt(url, sha256, target, verify)
            return
        except (OSError, ValueError) as error:
            if pause is None:
                message = f"{url} could not be downloaded: {_cause(error)}. {remedy}"
                raise DownloadFailed(message) from error
            note(f"Trying again: {_cause(error)}.")
            time.sleep(pause)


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
            return "the transfer broke off"
        case OSError():
            return str(error)
        case GeflError():
            return "the file is damaged or is not this corpus"
    return "the file does not have the published checksum"
