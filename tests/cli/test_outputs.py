"""Whatever happens to a command, the user's files stay whole."""

import random
import subprocess
import sys
import time
from pathlib import Path

import pytest

resource = pytest.importorskip("resource")
TRAIN = "train", "tickets.csv", "--words", "words.yaml", "--method", "ge-fl", "--out"
GEFL = sys.executable, "-m", "gefl"


@pytest.fixture(autouse=True)
def example(gefl, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gefl("example")
    gefl(*TRAIN, "m.gefl")


def test_a_model_replaces_only_a_model(gefl):
    Path("keep.csv").write_text("mine")
    assert "not a model" in gefl(*TRAIN, "keep.csv", status=2).stderr
    assert Path("keep.csv").read_text() == "mine"
    Path("m.gefl").rename("model")
    gefl(*TRAIN, "model")


def test_the_current_folder_can_be_predicted(gefl):
    Path("a.txt").write_text("my parcel is late")
    assert "a.txt,delivery" in gefl("predict", "m.gefl", ".").stdout


def test_a_killed_training_leaves_a_whole_model():
    whole, rng = Path("m.gefl").read_bytes(), random.Random(0)
    for _ in range(3):
        with subprocess.Popen([*GEFL, *TRAIN, "m.gefl"], stdout=subprocess.DEVNULL) as training:
            time.sleep(rng.uniform(0.3, 1.5))
            training.kill()
        assert Path("m.gefl").read_bytes() == whole  # the same input gives the same bytes


@pytest.mark.parametrize("out", ["old.csv", "new.xlsx", "-"])
def test_a_full_disk_is_a_clear_error(out):
    Path("old.csv").write_text(earlier := "id,label,confidence,p_a\n")
    with Path("redirected").open("w") as stdout:
        done = subprocess.run(
            [*GEFL, "predict", "m.gefl", "tickets.csv", "--out", out],
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
            stdout=stdout,
            stderr=subprocess.PIPE,
            text=True,
        )
    assert done.returncode == 2 and "File too large" in done.stderr
    assert Path("old.csv").read_text() == earlier and not list(Path().glob(".*.part"))


def test_training_matches_labels_as_scoring_does(gefl):
    Path("one.yaml").write_text("billing: [invoice]")
    Path("few.csv").write_text("text,label\nmy card was declined,Billing\nit crashes,faults\n")
    result = gefl(
        "train", "tickets.csv", "--words", "one.yaml", "--labelled", "few.csv", "--out", "m.gefl"
    )
    assert "count as 'other': 'faults'." in result.stderr


def test_shell_completion(gefl, monkeypatch):
    for name, value in {
        "_MAIN_COMPLETE": "bash_complete",
        "COMP_WORDS": "gefl pre",
        "COMP_CWORD": "1",
    }.items():
        monkeypatch.setenv(name, value)
    assert gefl().stdout == "plain,predict\n"
