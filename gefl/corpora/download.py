"""Downloads into the user's cache. A file gets its final name only once it is known to be good."""

import logging
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from gefl.support.errors import GeflError
from gefl.support.progress import note

_CONNECT_AND_READ_SECONDS = (4, 60)


def download(
    url: str, sha256: str | None, target: Path, verify: Callable[[Path], object], remedy: str
) -> None:
    """`verify` raises for a bad file, which is the only guard where no checksum is published."""
    import pooch

    pooch.get_logger().setLevel(logging.ERROR)
    note(f"Downloading {url}")
    downloader = pooch.HTTPDownloader(
        progressbar=sys.stderr.isatty(), timeout=_CONNECT_AND_READ_SECONDS, chunk_size=2**16
    )
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".download-") as folder:
            draft = Path(pooch.retrieve(url, sha256, target.name, folder, downloader=downloader))
            verify(draft)
            draft.replace(target)
    except (OSError, ValueError) as error:
        raise GeflError(f"Could not download {url}: {_cause(error)}. {remedy}") from error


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
