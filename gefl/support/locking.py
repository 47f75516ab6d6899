"""One writer at a time, among the threads of a server and among servers."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from gefl.support.errors import GeflError

_PATIENCE_SECONDS = 10


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold the lock of the file at `path`. The system releases it if the process is killed."""
    target = path.resolve()
    lock = FileLock(target.with_name(f".{target.name}.lock"))
    try:
        with lock.acquire(_PATIENCE_SECONDS, poll_interval=0.002):
            yield
    except Timeout as error:
        raise GeflError(f"{path}: another `gefl label` is stuck on it. Stop that one.") from error
    except OSError as error:
        raise GeflError(
            f"{path}: cannot be saved ({error.strerror}). "
            "Free some space, or choose a place that you may write to."
        ) from error
