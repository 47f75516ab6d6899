"""The claims that a config declares, each with our number, its interval and a verdict."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from gefl.experiments.presentation import Claim
from gefl.experiments.reporting.tables import ReportTable
from gefl.experiments.results import Results, select
from gefl.support.arrays import Array
from gefl.support.spreadsheet import inert_text

_MARKS = {"holds": "", "within noise": " ≈", "differs": " ✗"}
"""A case's verdicts, from the best to the worst."""
_RANK = list(_MARKS).index
CLAIM_COLUMNS = (
    "claim", "verdict", "case", "value", "low", "high", "case_verdict", "test", "published",
    "simulated",
)  # fmt: skip


class Case(NamedTuple):
    """A claim's number for one dataset, or whatever else `for_each` and `for_some` name."""

    name: str
    value: float
    interval: tuple[float, float] | None
    """95%, over the trials; None if they do not vary."""
    verdict: str
    group: str = ""
    """The part of its name that `for_each` gives. One case of each group must pass."""


class Judgement(NamedTuple):
    """A claim with its cases."""

    claim: Claim
    cases: list[Case]
    simulated: bool

    @property
    def by_group(self) -> dict[str, str]:
        """The verdict of each group, which is that of its best case."""
        worst_first = sorted(self.cases, key=lambda case: -_RANK(case.verdict))
        verdicts = {case.group: case.verdict for case in worst_first}
        return {case.group: verdicts[case.group] for case in self.cases}

    @property
    def outcome(self) -> str:
        """The worst group's verdict, or 'not run'."""
        return max(self.by_group.values(), key=_RANK, default="not run")

    @property
    def verdict(self) -> str:
        """A simulation's findings follow from its inputs, so they confirm nothing about people."""
        return "simulated" if self.simulated and self.cases else self.outcome

    @property
    def holds_on_average(self) -> bool:
        """Whether the numbers pass the test, their intervals aside."""
        passing = (c for c in self.cases if _verdict(self.claim, c.value, c.value) == "holds")
        return {case.group for case in passing} == set(self.by_group)

    @property
    def test(self) -> str:
        claim = self.claim
        subject = claim.metric if claim.against is None else claim.compare
        subject = str(claim.along) if claim.compare == "crossing" else subject
        bounds = {"≥": claim.at_least, "≤": claim.at_most}
        stated = [f"{sign} {bound:g}" for sign, bound in bounds.items() if bound is not None]
        some = f", for some {' and '.join(claim.for_some)}" * bool(claim.for_some)
        return f"{subject} {' and '.join(stated)}{some}"

    def table(self) -> ReportTable:
        lines = [
            [
                case.name,
                self._number(case.value) + _MARKS[case.verdict],
                " to ".join(map(self._number, case.interval or ())),
            ]
            for case in self.cases
        ]
        columns = [*self.claim.for_each, *self.claim.for_some]
        header = [", ".join(columns).replace("_", " "), "ours", "95% interval"]
        shown = slice(not columns, 2 + any(case.interval for case in self.cases))
        return ReportTable(header[shown], [line[shown] for line in lines])

    def records(self) -> list[dict[str, object]]:
        """A row of claims.csv for each case; one with no numbers if the claim was not run."""
        claim = self.claim
        shared = {"claim": inert_text(claim.text), "verdict": self.outcome}
        shared |= {"published": inert_text(claim.paper), "test": self.test}
        rows: list[dict[str, object]] = [
            {"case": case.name, "value": case.value, "case_verdict": case.verdict}
            | dict(zip(("low", "high"), case.interval or (), strict=False))
            for case in self.cases
        ]
        return [row | shared | {"simulated": self.simulated} for row in rows or [{}]]

    def _number(self, value: float) -> str:
        if self.claim.compare == "crossing":
            return f"{value:,.0f}" if value < math.inf else "never, in the range run"
        if self.claim.compare in ("ratio", "speed-up"):
            return f"{value:.2f}×" if self.claim.compare == "ratio" else f"{value:.1f}×"
        return f"{value:.3f}" if self.claim.against is None else f"{value:+.3f}"


def judge(claim: Claim, results: Results) -> Judgement:
    """Compute a claim's number for each of its cases that has rows, and test it."""
    rows, cases = select(results.rows, claim.where), []
    columns = [*claim.for_each, *claim.for_some]
    if not rows.empty and {*columns, claim.metric, claim.along or "trial"} <= {*rows}:
        for at in rows[columns].drop_duplicates().to_dict("records") if columns else [{}]:
            # A method that does not vary along a column takes part in each of its cases.
            own = select(rows, {key: [value, ""] for key, value in at.items()})
            if case := _case(", ".join(at.values()), claim, own, results.manifest.keys):
                cases.append(case._replace(group=", ".join(at[key] for key in claim.for_each)))
    return Judgement(claim, cases, results.manifest.simulated)


def _case(name: str, claim: Claim, rows: pd.DataFrame, keys: list[str]) -> Case | None:
    sides = _sides(claim, rows.dropna(subset=claim.metric))
    if any(side.empty for side in sides):
        return None
    trials = pd.concat(sides)["trial"].unique()
    means = [_jackknife_means(side, claim.metric, keys, trials) for side in sides]
    values = _compare(claim, *means)
    if claim.against == "paper":
        values = values - sides[0]["paper"].mean()
    if math.isnan(value := float(values[0])):
        return None

    n_trials = min((n for side in sides if (n := side["trial"].nunique()) > 1), default=1)
    is_scale = claim.against is not None and claim.compare in ("ratio", "crossing", "speed-up")
    interval = _interval(values, n_trials, is_scale)
    return Case(name, value, interval, _verdict(claim, *(interval or (value, value))))


def _verdict(claim: Claim, low: float, high: float) -> str:
    lowest = -math.inf if claim.at_least is None else claim.at_least
    highest = math.inf if claim.at_most is None else claim.at_most
    if high < lowest or low > highest:
        return "differs"
    return "holds" if lowest <= low and high <= highest else "within noise"


def _sides(claim: Claim, rows: pd.DataFrame) -> list[pd.DataFrame]:
    """The rows of `of`, then any of `against`. Where that lists several values, the best counts."""
    own = select(rows, claim.of)
    if not isinstance(claim.against, dict):
        return [own]
    rivals = select(rows, claim.against)
    listed = [key for key, values in claim.against.items() if isinstance(values, list)]
    if listed and not (claim.reads_curves or rivals.empty):
        groups = (group for _, group in rivals.groupby(listed))
        rivals = max(groups, key=lambda group: group[claim.metric].mean())
    return [own, rivals]


def _jackknife_means(
    rows: pd.DataFrame, metric: str, keys: list[str], trials: Array
) -> pd.DataFrame:
    """A row for each setting: its mean over all the trials, then without each trial in turn."""
    runs = rows.groupby([*keys, "trial"])[metric].mean().unstack().reindex(columns=trials)
    values = runs.to_numpy()
    mean = np.nanmean(values, axis=1, keepdims=True)
    n_others = np.maximum(np.isfinite(values).sum(axis=1, keepdims=True) - 1, 1)
    without_each = mean + np.nan_to_num((mean - values) / n_others)
    return pd.DataFrame(np.hstack([mean, without_each]), runs.index)


def _compare(claim: Claim, own: pd.DataFrame, rivals: pd.DataFrame | None = None) -> Array:
    """The claim's number for each column of means."""
    if rivals is None:
        return own.mean().to_numpy()
    if claim.compare == "difference":
        return (own.mean() - rivals.mean()).to_numpy()
    if claim.compare == "ratio":
        return (own.mean() / rivals.mean().replace(0, np.nan)).to_numpy()

    ours, theirs = (
        side.groupby(
            pd.to_numeric(side.index.get_level_values(claim.along), errors="coerce")
        ).mean()
        for side in (own, rivals)
    )
    if claim.compare == "largest-gap":
        return (ours - theirs).max().to_numpy()
    if claim.compare == "crossing":
        return np.array([_crossing(theirs[column], own[column].mean()) for column in own])
    return np.array([_speed_up(ours[column], theirs[column]) for column in own])


def _crossing(curve: pd.Series, level: float) -> float:
    """Where the curve first reaches `level`, between its points on a log scale."""
    if not (reached := curve.to_numpy() >= level).any():
        return math.inf
    around = curve.iloc[max(0, reached.argmax() - 1) : reached.argmax() + 1]
    return float(np.expm1(np.interp(level, around, np.log1p(around.index.to_numpy(float)))))


def _speed_up(ours: pd.Series, theirs: pd.Series) -> float:
    """How many times further `theirs` must go to reach a point of `ours`, at most."""
    end = theirs.index.max()
    ratios = (min(end, _crossing(theirs, ours[x])) / x for x in ours.index if x > 0)
    return float(max(ratios, default=math.nan))


def _interval(values: Array, n_trials: int, on_log_scale: bool) -> tuple[float, float] | None:
    """The jackknife's 95% interval. `values` are the estimate, then those without each trial.

    For a difference of means this is exactly the paired t interval.
    """
    if n_trials < 2 or not np.isfinite(values).all() or (on_log_scale and values.min() <= 0):
        return None
    estimate, *others = np.log(values) if on_log_scale else values
    margin = stdtrit(n_trials - 1, 0.975) * np.std(others) * math.sqrt(len(others) - 1)
    ends = estimate + np.array([-margin, margin])
    low, high = np.exp(ends) if on_log_scale else ends
    return (float(low), float(high)) if margin > 1e-9 else None
