import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_rel

from gefl.experiments.presentation import Claim, View
from gefl.experiments.reporting.claims import judge
from gefl.experiments.reporting.report import as_text, save_results
from gefl.experiments.reporting.tables import as_markdown, build_table
from gefl.experiments.results import Manifest, Results

FIXTURES = Path(__file__).parents[1] / "fixtures"
RUNS = [
    ("a", "ge", "", 0.8, "0"),
    ("a", "boost", "9", 0.7, "0"),
    ("a", "boost", "999", 0.9, "0"),
    ("b", "ge", "", 0.6, "0"),
    ("b", "boost", "9", 0.3, "0"),
]


def results(runs=RUNS, simulated=False, config=None):
    keys = ["dataset", "method", "n"]
    config = config or {"paper": {"values": {"a": {"ge": 0.85}}}}
    manifest = Manifest(
        name="x", config=config, keys=keys, metrics=["accuracy"], simulated=simulated
    )
    return Results(manifest, pd.DataFrame(runs, columns=[*keys, "accuracy", "trial"]))


def claim(**keys):
    return Claim(**{"text": "", "of": {"method": "ge"}, "at_least": 0} | keys)


EACH = {"for_each": ["dataset"]}
CURVE = {"against": {"method": "boost"}, "along": "n"}


@pytest.mark.parametrize(
    ("keys", "ours", "verdict"),
    [
        ({"at_least": 0.69}, [["0.700"]], "holds"),
        ({"at_most": 0.7} | EACH, [["a", "0.800 ✗"], ["b", "0.600"]], "differs"),
        ({"against": "paper"} | EACH, [["a", "-0.050 ✗"]], "differs"),
        ({"against": {"n": [9, 999]}, "where": {"dataset": "a"}}, [["-0.100 ✗"]], "differs"),
        ({"against": {"n": 9}, "compare": "ratio"}, [["1.40×"]], "holds"),
        ({"against": {"n": "last"}} | EACH, [["a", "-0.100 ✗"], ["b", "+0.300"]], "differs"),
        (
            {"compare": "crossing"} | CURVE | EACH,
            [["a", "99"], ["b", "never, in the range run"]],
            "holds",
        ),
        ({"at_most": 0.7, "for_some": ["dataset"]}, [["a", "0.800 ✗"], ["b", "0.600"]], "holds"),
        (
            {"of": {}, "at_least": 0.65, "for_some": ["method"]} | EACH,
            [
                ["a, ge", "0.800"],
                ["a, boost", "0.800"],
                ["b, ge", "0.600 ✗"],
                ["b, boost", "0.300 ✗"],
            ],
            "differs",
        ),
        ({"where": {"dataset": "c"}}, [], "not run"),
    ],
)
def test_verdicts_come_from_the_rows(keys, ours, verdict):
    judgement = judge(claim(**keys), results())
    assert (judgement.table().rows, judgement.verdict) == (ours, verdict)


@pytest.mark.parametrize(
    ("lead", "verdict"),
    [(0.03, "holds"), (0.002, "within noise"), (-0.002, "within noise"), (-0.03, "differs")],
)
def test_a_difference_has_the_paired_t_interval(lead, verdict):
    rng = np.random.default_rng(0)
    rival, noise = rng.normal(0.7, 0.1, 8), rng.normal(0, 0.01, 8)
    sides = {"ge": rival + noise - noise.mean() + lead, "best": rival, "worse": rival[::-1] - 0.05}
    runs = [("a", name, "", y, str(t)) for name, ys in sides.items() for t, y in enumerate(ys)]
    (case,) = judge(claim(against={"method": ["worse", "best"]}), results(runs)).cases
    assert case.interval == pytest.approx(
        tuple(ttest_rel(sides["ge"], rival).confidence_interval())
    )
    assert case.verdict == verdict


@pytest.mark.parametrize(
    ("compare", "ours", "expected"),
    [
        ("largest-gap", [0.6, 0.85, 0.85, 0.85], 0.25),
        ("speed-up", [0.5, 0.7, 0.7, 0.7], 2),  # 0.7 at 20, and at 40
        ("speed-up", [0.95] * 4, 8),  # never reached, so the end counts
    ],
)
def test_comparisons_of_curves(compare, ours, expected):
    sides = {"ge": ours, "boost": [0.5, 0.6, 0.7, 0.9]}
    runs = [
        ("a", name, str(10 * 2**n), y, "0") for name, ys in sides.items() for n, y in enumerate(ys)
    ]
    (case,) = judge(claim(compare=compare, **CURVE), results(runs)).cases
    assert case.value == pytest.approx(expected)


def test_the_report_opens_with_what_holds_and_what_does_not(gefl, tmp_path):
    small = "financial-healthcare"
    runs = [
        (name, "ge", "", y + t / 100, str(t))
        for name, y in (("a", 0.8), (small, 0.6))
        for t in range(3)
    ]
    claims = [
        {"text": "Long", "short": f"Over {bound}", "of": {}, "at_least": bound} | EACH
        for bound in (0.5, 0.6, 0.7)
    ]
    config = {"title": "T: x", "datasets": {"a": {}, small: {}}, "methods": {}, "claims": claims}
    save_results(results(runs, config=config), {}, tmp_path / "x")
    gefl("report", tmp_path)
    opening, section = (tmp_path / "README.md").read_text().split("## T: x")
    assert "**Claims that hold**\n\n- [T](#t-x): Over 0.5.\n" in opening
    assert (
        f"noise**\n\n- [T](#t-x): Over 0.6 (true of the means, but unclear on {small})." in opening
    )
    assert f"not hold**\n\n- [T](#t-x): Over 0.7 (fails on {small})." in opening
    assert "0.610 ≈" in section and "0.585 to 0.635" in section
    assert all("1,394" in (tmp_path / "x" / name).read_text() for name in ("x.md", "summary.csv"))


def test_a_simulation_confirms_nothing():
    assert judge(Claim(text="", of={}, at_least=0), results(simulated=True)).verdict == "simulated"


def test_version_1_results_are_redrawn(gefl, tmp_path):
    folder = shutil.copytree(FIXTURES / "results-v1", tmp_path / "results")
    gefl("report", folder)
    readme = (folder / "README.md").read_text()
    assert "](curve/curve.png)" in readme and "**holds**" in readme
    assert (folder / "curve/curve.png").read_bytes().startswith(b"\x89PNG")
    assert (folder / "curve/curve.pdf").read_bytes().startswith(b"%PDF")
    assert pd.read_csv(folder / "curve/summary.csv").trials.tolist() == [2, 2, 2]


def test_version_2_results_are_redrawn(gefl, tmp_path):
    folder = shutil.copytree(FIXTURES / "results-v2", tmp_path / "results")
    gefl("report", folder)
    assert pd.read_csv(folder / "curve/summary.csv").trials.tolist() == [2] * 4
    assert pd.read_csv(folder / "curve/claims.csv").verdict.tolist() == ["within noise"]


def test_files_for_a_paper(tmp_path):
    runs = [(d, m, n, y + t / 100, str(t)) for d, m, n, y, _ in RUNS for t in range(3)]
    config = {
        "title": "R&D: 5% of {all}",
        "datasets": {"a": {}, "b": {}},
        "methods": {},
        "labels": {"method": {"ge": "GE & co"}},
        "views": [{"rows": ["dataset", "n"], "mean_row": True}, {"rows": ["dataset"], "name": "t"}],
        "claims": [{"text": "=Over", "of": {"method": "ge"}, "at_least": 0.7} | EACH],
    }
    config["views"] += [
        {"name": "down", "rows": ["method"], "columns": "dataset", "best": "lowest"}
    ]
    config["views"] += [{"kind": "figure", "name": "f", "x": "n"}]
    save_results(found := results(runs, config=config), {}, tmp_path)

    latex = (tmp_path / "t.tex").read_text()
    assert r"\caption{R\&D: 5\% of \{all\}. Accuracy" in latex and r"dataset & GE \& co" in latex
    assert r"b & \textbf{0.610 $\pm$ 0.010} & 0.310 $\pm$ 0.010 \\" in latex
    assert latex.count("textbf") == 3  # The two methods tie on a.
    assert (tmp_path / "x.tex").read_text().count("textbf") == 1  # Only the means have rivals.
    assert (
        r"boost & \textbf{0.810 $\pm$ 0.010} & \textbf{0.310" in (tmp_path / "down.tex").read_text()
    )
    assert "GE &amp; co" in (tmp_path / "f.svg").read_text()
    assert as_text(found).startswith("R&D: 5%") and "\\" not in as_text(found)

    claims = pd.read_csv(tmp_path / "claims.csv")
    assert claims.claim.tolist() == ["'=Over"] * 2 and set(claims.verdict) == {"differs"}
    assert claims.case_verdict.tolist() == ["holds", "differs"]
    assert claims.loc[1, ["value", "low", "high"]].tolist() == pytest.approx(
        [0.61, 0.5852, 0.6348], abs=1e-4
    )


def test_a_users_file_in_the_folder_is_not_replaced(gefl, config, tmp_path):
    (tmp_path / "small").mkdir()
    (tmp_path / "small/runs.csv").write_text("mine")
    assert "Move it away" in gefl("run", config(), "--out", tmp_path, "--jobs", 1, status=2).stderr
    assert (tmp_path / "small/runs.csv").read_text() == "mine"


def test_someone_elses_readme_is_kept(gefl, tmp_path):
    folder = shutil.copytree(FIXTURES / "results-v1", tmp_path / "results")
    (folder / "README.md").write_text("mine")
    gefl("report", folder, status=2)
    assert (folder / "README.md").read_text() == "mine"


@pytest.mark.parametrize(("text", "message"), [("{", "damaged"), ('{"version": 99}', "newer gefl")])
def test_damaged_or_newer_results(gefl, tmp_path, text, message):
    folder = shutil.copytree(FIXTURES / "results-v1", tmp_path / "results")
    (folder / "curve/manifest.json").write_text(text)
    assert message in gefl("report", folder, status=2).stderr


def test_text_stays_text_in_markdown():
    assert as_markdown("<b>|[a](b)\n*c* macro_f1") == r"\<b\>\|\[a\](b) \*c\* macro_f1"


def test_published_words_stand_beside_ours():
    keys = ["dataset", "method", "word", "label"]
    runs = [("d", "m", word, "x", share, "0") for word, share in (("a", 1), ("b", 1), ("c", 0.5))]
    manifest = Manifest(name="x", config={}, keys=keys, metrics=["accuracy"])
    agreed = Results(manifest, pd.DataFrame(runs, columns=[*keys, "accuracy", "trial"]))
    table = build_table(agreed, View(kind="words", published={"d": {"x": ["b", "c"], "y": ["e"]}}))
    assert table.rows == [["d", "x", "a, b", "b, c", "b"], ["d", "y", "", "e", ""]]
