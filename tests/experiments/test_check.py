import shutil

import pandas as pd
import pytest


@pytest.fixture
def folders(run, config, tmp_path):
    run(config(trials=5), out="old")
    shutil.copytree(tmp_path / "old", tmp_path / "new")
    return tmp_path / "new", tmp_path / "old"


def change(folder, edit):
    path = folder / "small/runs.csv"
    edit(pd.read_csv(path)).to_csv(path, index=False)


def lower(by, rows=slice(None)):
    def edit(runs):
        runs.loc[rows, "accuracy"] -= by
        return runs

    return edit


def test_rounding_passes(gefl, folders):
    change(folders[0], lower(0.003))
    assert "10 rows agree" in gefl("check", folders[0], "--against", folders[1]).stdout


@pytest.mark.parametrize(
    ("side", "edit", "message"),
    [
        (0, lower(0.021, 3), "method ge-fl, trial 3: accuracy went from"),
        (0, lower(0.008), "mean accuracy went from"),
        (0, lower(-0.05), "accuracy went from"),
        (0, lower(float("nan"), 0), "to nan"),
        (0, lambda runs: runs[1:], "has no counterpart here"),
        (1, lambda runs: runs[1:], "has no counterpart in the reference"),
        (0, lambda runs: runs[:0], "there are no rows"),
    ],
)
def test_differences_fail(gefl, folders, side, edit, message):
    change(folders[side], edit)
    assert message in gefl("check", folders[0], "--against", folders[1], status=1).stdout


def test_a_narrowed_run_checks_its_part(gefl, run, config, folders):
    run(config(trials=5), "--set", "trials=1", out="new")
    assert "2 rows agree" in gefl("check", folders[0], "--against", folders[1]).stdout
    change(folders[0], lambda runs: runs[1:])
    gefl("check", folders[0], "--against", folders[1], status=1)
    run(config("other"), out="new")
    assert "other: not in" in gefl("check", folders[0], "--against", folders[1], status=1).stdout


def test_a_check_that_could_not_fail_is_refused(gefl, folders, tmp_path):
    (link := tmp_path / "link").symlink_to(folders[1])
    for same in (folders[1], link, folders[1] / "small"):
        assert "both sides" in gefl("check", same, "--against", folders[1], status=2).stderr
    assert "no results" in gefl("check", tmp_path / "no", "--against", folders[1], status=2).stderr
