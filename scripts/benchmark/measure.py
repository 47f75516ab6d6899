"""Wall time and peak memory."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from statistics import median
from threading import Thread
from typing import NamedTuple

import psutil

from gefl.support.cache import cache_folder

Rows = Iterator[dict[str, str]]
GEFL = [sys.executable, "-m", "gefl"]


class Cost(NamedTuple):
    seconds: float
    gigabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.gigabytes:.2f} GB"


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The median, after one run that compiles and warms caches."""
    work()
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return median(times)


def cost(command: list, folder: Path, cache: str | None = None) -> Cost:
    """A whole process. Memory is the highest sum over its process tree.

    The cache starts empty but for the converted encoders, which a machine makes only once.
    """
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryFile("w+") as output:
        (encoders := cache_folder() / "encoders").mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):
            Path(cache or empty, "encoders").symlink_to(encoders.resolve())
        peak, started = 0, time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)),
            cwd=folder,
            env=os.environ | {"GEFL_CACHE": cache or empty},
            stdout=output,
            stderr=subprocess.STDOUT,
        )
        # Reading memory takes from the cores being timed, so it is seldom; the end is seen at once.
        waiting = Thread(target=process.wait)
        waiting.start()
        while waiting.is_alive():
            peak = max(peak, _resident(process.pid))
            waiting.join(0.1)
        elapsed = time.perf_counter() - started
        output.seek(0)
        if process.returncode:
            sys.exit(f"{command} failed:\n{output.read()[-2000:]}")
        return Cost(elapsed, peak / 1e9, output.read())


def _resident(pid: int) -> int:
    try:
        process = psutil.Process(pid)
        return sum(p.memory_info().rss for p in [process, *process.children(recursive=True)])
    except psutil.Error:  # it ended meanwhile
        return 0
