"""Machines unlike a developer's: little memory, nowhere to write, forks, no gensim."""

import importlib.util
import subprocess
import sys

import numpy as np
import pytest
from numba.core import caching
from scipy import sparse

from gefl.cli import train
from gefl.corpora.sources import EXAMPLES
from gefl.supervision.lda import lda_candidates
from gefl.support.compiled import compiled
from gefl.support.errors import GeflError

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and ulimit -v")


def train_within(kilobytes, out):
    command = [sys.executable, "-m", "gefl", "train", EXAMPLES / "tickets.csv", "--out", out]
    limited = ["sh", "-c", f'ulimit -v {kilobytes} && exec "$@"', "sh", *command]
    words = ["--words", EXAMPLES / "words.yaml"]
    return subprocess.run([*limited, *words], capture_output=True, text=True, timeout=120)


@on_linux
def test_trains_in_little_address_space(tmp_path):
    done = train_within(1_400_000, tmp_path / "model.gefl")
    assert done.returncode == 0, done.stderr


@on_linux
def test_too_little_address_space_is_named(tmp_path):
    done = train_within(500_000, tmp_path / "model.gefl")
    assert done.returncode == 2 and done.stderr.count("\n") == 1 and "ulimit -v" in done.stderr


@pytest.mark.parametrize("error", [MemoryError(), OSError(12, "?")])
def test_running_out_of_memory_ends_with_one_message(gefl, monkeypatch, error):
    def run_out(**options):
        try:
            raise error
        except Exception as cause:
            raise GeflError("A file cannot be read.") from cause

    monkeypatch.setattr(train.train, "callback", run_out)
    output = gefl("train", "docs", "--words", "words", "--out", "model", status=2).output
    assert output.startswith("Error: Out of memory") and output.count("\n") == 1


def test_kernels_run_where_nothing_can_be_written(monkeypatch):
    def refuse(locator):
        raise PermissionError

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", refuse)
    assert compiled()(lambda number: number + 1)(1) == 2


KERNEL = """
from gefl.support.compiled import compiled

@compiled()
def successor(number):
    return number + 1
"""


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_truncated_cache_of_kernels_is_made_again(tmp_path, suffix):
    (tmp_path / "kernel.py").write_text(KERNEL)

    def successor():
        spec = importlib.util.spec_from_file_location("kernel", tmp_path / "kernel.py")
        spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
        return module.successor(1)

    successor()
    (file,) = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(file.read_bytes()[:30])
    assert successor() == 2 and file.stat().st_size > 30


POOL = """
import multiprocessing
from gefl import KeywordClassifier

texts = ["rocket orbit", "rocket launch", "doctor surgeon", "the surgeon left"]
model = KeywordClassifier({"space": ["orbit"], "med": ["doctor"]}, method="ge-fl").fit(texts)
for start in ("spawn", "fork"):
    with multiprocessing.get_context(start).Pool(1) as pool:
        print(*pool.map_async(model.predict, [["rocket"]]).get(60)[0], flush=True)
"""


@on_linux
def test_a_forked_pool_fails_at_once_with_a_remedy_that_works():
    done = subprocess.run([sys.executable, "-c", POOL], capture_output=True, text=True)
    assert done.stdout == "space\n" and "get_context('spawn')" in done.stderr


def test_lda_says_why_it_is_unavailable(monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    with pytest.raises(GeflError, match=r"gensim.*3\.14"):
        lda_candidates(sparse.csr_array(np.eye(3)))
