"""Whatever happens to a command, the user's files stay whole."""

import errno
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import openpyxl
import pytest

from gefl.cli.outputs import check_output
from gefl.support.errors import GeflError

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


@pytest.mark.parametrize("out", ["old.csv", "new.xlsx", "new.parquet", "-"])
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
    assert "temporary folder" in done.stderr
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


PREDICT = "predict", "m.gefl", "tickets.csv"
DRAW = "audit", "m.gefl", "tickets.csv"


def edit(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new, 1))


def assert_refused(gefl, command, name, message):
    before = Path(name).read_bytes()
    assert message in gefl(*command, "--out", name, status=2).stderr
    assert Path(name).read_bytes() == before


@pytest.mark.parametrize("command", [TRAIN[:-1], PREDICT, DRAW])
def test_a_file_of_the_users_own_is_never_replaced(gefl, command):
    for name in "own.csv", "own.gefl":
        Path(name).write_text("id,text,label,notes\n7,A ticket in no other file,,call back\n")
        assert_refused(gefl, command, name, "is not a")


@pytest.mark.parametrize("command", [(*PREDICT, "--keep-columns"), DRAW])
def test_an_output_is_replaced_until_somebody_adds_to_it(gefl, command):
    for name in "out.csv", "out.xlsx":
        gefl(*command, "--out", name)
        gefl(*command, "--out", name)
    edit("out.csv", "\n", ",answer\n")
    book = openpyxl.load_workbook("out.xlsx")
    book.create_sheet("my notes")
    book.save("out.xlsx")
    for name in "out.csv", "out.xlsx":
        assert_refused(gefl, command, name, "has been changed")


def test_an_output_of_another_kind_is_not_replaced(gefl):
    gefl(*DRAW, "--out", "out.csv")
    assert_refused(gefl, PREDICT, "out.csv", "is not a predictions file")


@pytest.mark.parametrize("change", [(",billing,", ",faults,"), ("p_faults", "notes")])
def test_plain_predictions_need_no_receipt_unless_they_were_edited(gefl, empty_cache, change):
    empty_cache.write_text("a file where the folder should be")
    gefl(*PREDICT, "--out", "p.csv")
    gefl(*PREDICT, "--out", "p.csv")
    edit("p.csv", *change)
    assert_refused(gefl, PREDICT, "p.csv", "is not a predictions file")


def test_an_edit_made_while_the_command_runs_is_kept():
    output = check_output(Path("page.html"), "summary")
    with pytest.raises(GeflError), output.open():
        Path("page.html").write_text("mine")
    assert Path("page.html").read_text() == "mine"


def test_sigterm_leaves_no_draft_and_no_text_behind(tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    command = [*GEFL, "predict", "m.gefl", "-", "--out", "p.xlsx"]
    environment = os.environ | {"TMPDIR": str(temporary)}
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=environment) as predicting:
        predicting.stdin.write(b"my parcel is late\n" * 10_000)  # More than a pipe holds.
        assert list(temporary.iterdir()) and list(Path().glob(".*.part"))
        predicting.terminate()
        predicting.stdin.close()
        assert predicting.wait() == 128 + signal.SIGTERM
    assert not list(temporary.iterdir()) and not list(Path().glob("*p.xlsx*"))


def test_an_output_that_is_open_in_excel_is_named_as_such(gefl, monkeypatch):
    gefl(*PREDICT, "--out", "p.xlsx")

    def replace_as_windows_does(draft, target):
        raise PermissionError(errno.EACCES, "Access is denied", str(draft), None, str(target))

    monkeypatch.setattr(Path, "replace", replace_as_windows_does)
    assert "open in Excel" in gefl(*PREDICT, "--out", "p.xlsx", status=2).stderr


@pytest.mark.parametrize(
    "command",
    [
        (*DRAW, "--out", "sheet.xlsx"),
        (*PREDICT, "--keep-columns", "--out", "p.parquet"),
        *(("evaluate", *DRAW[1:], "--picture", f"c.{kind}") for kind in ("png", "pdf", "svg")),
    ],
)
def test_a_command_can_be_repeated_where_no_receipt_can_be_kept(gefl, empty_cache, command):
    empty_cache.write_text("a file where the folder should be")
    gefl(*command)
    gefl(*command)
    Path(command[-1]).write_text("mine")
    assert "is not a" in gefl(*command, status=2).stderr
    assert Path(command[-1]).read_text() == "mine"
