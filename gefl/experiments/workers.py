"""Where jobs run: this process, local processes or a Dask cluster. The jobs are the same."""

import logging
import multiprocessing
import os
import signal
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from joblib import Parallel, cpu_count, delayed

from gefl.experiments.cells.dataset import Dataset
from gefl.support.cache import code_digest
from gefl.support.errors import GeflError

_CONNECT_SECONDS = 10


class Job(NamedTuple):
    """A call of `function(dataset, *arguments)` for a worker to make."""

    function: Callable[..., Any]
    dataset: Dataset
    arguments: tuple[Any, ...]


Workers = Callable[[Sequence[Job]], Iterator[tuple[int, Any]]]
"""Yields each job's position and result as it finishes."""


@contextmanager
def open_workers(processes: int | None, scheduler: str | None = None) -> Iterator[Workers]:
    """A cluster's workers, or so many local processes: by default, one for each core."""
    if scheduler is None:
        yield lambda jobs: _run_locally(jobs, processes or cpu_count())
        return
    with _connect(scheduler) as client:
        yield lambda jobs: _run_on_cluster(jobs, client)


def _run_locally(jobs: Sequence[Job], processes: int) -> Iterator[tuple[int, Any]]:
    parallel = Parallel(
        processes if len(jobs) > 1 else 1,
        return_as="generator_unordered",
        batch_size=1,
        max_nbytes=None,
        initializer=_end_with_parent,
        initargs=(_lifeline()[0],),
    )
    try:
        with _deaf_to_interrupts():
            finishing = parallel(delayed(_run)(position, *job) for position, job in enumerate(jobs))
        yield from finishing
    except BrokenExecutor as error:
        raise GeflError(
            "A worker process was killed, perhaps for lack of memory. Finished cells are kept: "
            "run the command again, with fewer --jobs."
        ) from error


@contextmanager
def _deaf_to_interrupts() -> Iterator[None]:
    """Workers that start in this block ignore Ctrl-C. It reaches the parent, which stops them."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
            stack.callback(signal.signal, signal.SIGINT, handler)
        yield


@cache
def _lifeline() -> tuple[Connection, Connection]:
    """A pipe that nobody writes to. The system closes it when this process ends, in any way."""
    return multiprocessing.Pipe(duplex=False)


def _end_with_parent(lifeline: Connection) -> None:
    def wait() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def _connect(scheduler: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise GeflError(
            '--scheduler needs Dask. In the checkout: pip install ".[cluster]"'
        ) from error
    logging.getLogger("distributed").setLevel(logging.ERROR)
    try:
        return Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise GeflError(
            f"No Dask scheduler answers at {scheduler}. Start one with `dask scheduler`."
        ) from error


def _run_on_cluster(jobs: Sequence[Job], client: Any) -> Iterator[tuple[int, Any]]:
    from distributed import KilledWorker, as_completed

    # A dataset goes up once, as a task: the scheduler can then restore it when a worker dies.
    datasets = {id(job.dataset): job.dataset for job in jobs}
    # Dask warns of the large graph that a dataset makes.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        sent = {
            key: client.submit(_Parcel(dataset), pure=False) for key, dataset in datasets.items()
        }
    futures = [
        client.submit(_Parcel((code_digest(), position, job.function, job.arguments)).run,
                      sent[id(job.dataset)], pure=False)
        for position, job in enumerate(jobs)
    ]  # fmt: skip
    try:
        for future in as_completed(futures, loop=client.loop):
            yield future.result()
    except KilledWorker as error:
        raise GeflError(
            "One job killed several workers, perhaps for lack of memory. Finished cells are kept: "
            "give the workers more memory and run the command again."
        ) from error


class _Parcel:
    """Keeps Dask from looking inside its content for tasks."""

    def __init__(self, content: Any) -> None:
        self.content = content

    def __call__(self) -> Any:
        return self.content

    def run(self, dataset: Dataset) -> tuple[int, Any]:
        code, position, function, arguments = self.content
        if code != code_digest():
            raise GeflError(
                "A worker has another version of gefl or of its numerical libraries, and could "
                "give other rows. Install the same versions on every machine."
            )
        return _run(position, function, dataset, arguments)


def _run(
    position: int, function: Callable[..., Any], dataset: Dataset, arguments: tuple[Any, ...]
) -> tuple[int, Any]:
    return position, function(dataset, *arguments)
