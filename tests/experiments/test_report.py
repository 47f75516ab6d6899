import shutil
from pathlib import Path

import pandas as pd
import pytest

from gefl.experiments.presentation import Claim
from gefl.experiments.reporting.claims import judge
from gefl.experiments.reporting.tables import as_markdown
from gefl.experiments.results import Manifest, Results

FIXTURES = Path(__file__).parents[1] / "fixtures"
RUNS = [
    ("a", "ge", "", 0.8),
    ("a", "boost", "9", 0.7),
    ("a", "boost", "999", 0.9),
    ("b", "ge", "", 0.6),
    ("b", "boost", "9", 0.3),
]


def results(simulated=False):
    keys = ["dataset", "method", "n"]
    config = {"paper": {"values": {"a": {"ge": 0.85}}}}
    manifest = Manifest(
        name="x", config=config, keys=keys, metrics=["accuracy"], simulated=simulated
    )
    return Results(manifest, pd.DataFrame(RUNS, columns=[*keys, "accuracy"]).assign(trial="0"))


@pytest.mark.parametrize(
    ("claim", "ours", "verdict"),
    [
        ({"at_least": 0.69}, "0.700", "holds"),
        ({"at_most": 0.7, "for_each": ["dataset"]}, "a: 0.800 ✗; b: 0.600", "differs"),
        ({"against": "paper", "for_each": ["dataset"]}, "a: -0.050 ✗", "differs"),
        ({"against": {"n": [9, 999]}, "where": {"dataset": "a"}}, "-0.100 ✗", "differs"),
        ({"against": {"n": 9}, "compare": "ratio"}, "1.40×", "holds"),
        ({"against": {"n": "last"}, "for_each": ["dataset"]}, "a: -0.100 ✗; b: +0.300", "differs"),
        (
            {
                "against": {"method": "boost"},
                "compare": "crossing",
                "along": "n",
                "for_each": ["dataset"],
            },
            "a: 99; b: never, in the range run",
            "holds",
        ),
        ({"where": {"dataset": "c"}}, "", "not run"),
    ],
)
def test_verdicts_come_from_the_rows(claim, ours, verdict):
    claim = Claim(**{"text": "", "of": {"method": "ge"}, "at_least": 0} | claim)
    assert judge(claim, results()) == (ours, verdict)


def test_a_simulation_confirms_nothing():
    assert judge(Claim(text="", of={}, at_least=0), results(simulated=True)).verdict == "simulated"


def test_version_1_results_are_redrawn(gefl, tmp_path):
    folder = shutil.copytree(FIXTURES / "results-v1", tmp_path / "results")
    gefl("report", folder)
    readme = (folder / "README.md").read_text()
    assert "](curve/curve.png)" in readme and "| holds" in readme
    assert (folder / "curve/curve.png").read_bytes().startswith(b"\x89PNG")
    assert (folder / "curve/curve.pdf").read_bytes().startswith(b"%PDF")
    assert pd.read_csv(folder / "curve/summary.csv").trials.tolist() == [2, 2, 2]


def test_someone_elses_readme_is_kept(gefl, tmp_path):
    folder = shutil.copytree(FIXTURES / "results-v1", tmp_path / "results")
    (folder / "README.md").write_text("mine")
    gefl("report", folder, status=2)
    assert (folder / "README.md").read_text() == "mine"


@pytest.mark.parametrize(("text", "message"), [("{", "damaged"), ('{"version": 3}', "newer gefl")])
def test_damaged_or_newer_results(gefl, tmp_path, text, message):
    folder = shutil.copytree(FIXTURES / "results-v1", tmp_path / "results")
    (folder / "curve/manifest.json").write_text(text)
    assert message in gefl("report", folder, status=2).stderr


def test_text_stays_text_in_markdown():
    assert as_markdown("<b>|[a](b)\n*c* macro_f1") == r"\<b\>\|\[a\](b) \*c\* macro_f1"
