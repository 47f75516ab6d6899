"""Real processes: a cluster that loses a worker, runs that are killed or that collide."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress

import pandas as pd
import psutil
import pytest
from distributed import Client

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")

PLUGIN = """
from gefl.experiments import Settings, trainer

class First(Settings):
    first: int = 5

@trainer("first", "words")
def first(task, settings: First):
    return lambda documents: task.associations[: settings.first].soft_labels(documents.counts)
"""


@contextmanager
def process(*arguments, cache, cwd=None):
    """In its own group, so that a signal reaches its workers too, as a terminal's does."""
    with subprocess.Popen(
        [sys.executable, "-m", *map(str, arguments)],
        env=os.environ | {"GEFL_CACHE": str(cache)},
        cwd=cwd,
        start_new_session=True,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as running:
        try:
            yield running
        finally:
            with suppress(ProcessLookupError):
                os.killpg(running.pid, signal.SIGKILL)


def wait_for_cells(cache, running):
    """Until some cells are finished; the first two entries are the corpus and its counts."""
    while len(list(cache.glob("work/*/[!.]*"))) < 6:
        assert running.poll() is None, running.stderr.read()
        time.sleep(0.005)


@pytest.mark.parametrize("sent", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_keeps_old_results_and_resumes(run, config, tmp_path, monkeypatch, sent):
    expected = run(config(trials=60), out="reference")
    run(config())
    before = {path: path.read_bytes() for path in tmp_path.glob("out/small/*")}
    cache, path = tmp_path / "cache", config(trials=60)
    with process("gefl", "run", path, "--out", tmp_path / "out", "--jobs", 2, cache=cache) as first:
        wait_for_cells(cache, first)
        os.killpg(first.pid, sent)
        assert first.wait() != 0 and "Traceback" not in first.stderr.read()
    assert {path: path.read_bytes() for path in tmp_path.glob("out/small/*")} == before
    monkeypatch.setenv("GEFL_CACHE", str(cache))
    pd.testing.assert_frame_equal(run(path), expected)


@pytest.mark.parametrize("sent", [signal.SIGKILL, signal.SIGTERM])
def test_no_worker_outlives_its_run(config, tmp_path, sent):
    command = "gefl", "run", config(trials=2000), "--out", tmp_path, "--jobs", 2
    with process(*command, cache=tmp_path / "cache") as running:
        wait_for_cells(tmp_path / "cache", running)
        workers = psutil.Process(running.pid).children(recursive=True)
        running.send_signal(sent)  # to the parent alone
        running.communicate(timeout=30)  # its children hold the pipe open while they live
    assert len(workers) >= 2


def test_two_runs_on_one_folder_leave_one_whole_result(config, tmp_path):
    command = "gefl", "run", config(), "--out", tmp_path, "--jobs", 1, "--set"
    with (
        process(*command, "trials=3", cache=tmp_path / "cache") as one,
        process(*command, "trials=4", cache=tmp_path / "cache") as other,
    ):
        assert (one.wait(), other.wait()) == (0, 0)
    trials = pd.read_csv(tmp_path / "small/runs.csv").trial.nunique()
    assert set(pd.read_csv(tmp_path / "small/summary.csv").trials) == {trials}
    assert f'"trials={trials}"' in (tmp_path / "small/manifest.json").read_text()


def test_a_cluster_gives_the_local_rows_though_a_worker_dies(run, config, tmp_path):
    (tmp_path / "mine.py").write_text(PLUGIN)
    settings = {"features": "random-by-frequency", "words": 20}
    path = config(trials=60, settings=settings, plugins=["mine.py"], methods=["ge-fl", "first"])
    expected = run(path)
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{free.getsockname()[1]}"
    quiet = "--no-dashboard", "--dashboard-address", "127.0.0.1:0"

    with ExitStack() as stack:

        def start(name, *arguments):
            (home := tmp_path / name).mkdir()
            return stack.enter_context(process(*arguments, cache=home, cwd=home))

        start("scheduler", "dask", "scheduler", "--host", address, *quiet)
        worker = "dask", "worker", address, "--host", "127.0.0.1", "--nthreads", 1, "--no-nanny"
        doomed, _ = start("one", *worker, *quiet), start("two", *worker, *quiet)
        with Client(address, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        driver = start("driver", "gefl", "run", path, "--scheduler", address)
        wait_for_cells(tmp_path / "driver", driver)
        doomed.kill()
        rows = tmp_path / "driver/results/small/runs.csv"
        assert not rows.exists()
        assert driver.wait(120) == 0, driver.stderr.read()
    pd.testing.assert_frame_equal(pd.read_csv(rows), expected)
