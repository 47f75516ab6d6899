"""The claims that a config declares, each with our number and a verdict computed from the rows."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from gefl.experiments.presentation import Claim
from gefl.experiments.reporting.tables import Table
from gefl.experiments.results import Results, select


class Judgement(NamedTuple):
    ours: str
    verdict: str
    """holds, differs, not run or simulated."""


def claims_table(results: Results) -> Table:
    lines = [
        [claim.text, claim.paper, _test(claim), *judge(claim, results)]
        for claim in results.presentation.claims
    ]
    return Table(["claim", "published", "test", "ours", "verdict"], lines, [])


def judge(claim: Claim, results: Results) -> Judgement:
    rows = select(results.rows, claim.where)
    if rows.empty or not {*claim.for_each, claim.metric} <= {*rows}:
        return Judgement("", "not run")
    cases = rows[claim.for_each].drop_duplicates().to_dict("records") or [{}]
    values = {
        # A method that does not vary along a column takes part in each of its cases.
        " ".join(case.values()): _value(claim, select(rows, {k: [v, ""] for k, v in case.items()}))
        for case in cases
    }
    if not (values := {name: value for name, value in values.items() if not math.isnan(value)}):
        return Judgement("", "not run")

    lowest = -math.inf if claim.at_least is None else claim.at_least
    highest = math.inf if claim.at_most is None else claim.at_most
    misses = [name for name, value in values.items() if not lowest <= value <= highest]
    ours = "; ".join(
        f"{name}{': ' * bool(name)}{_number(claim, value)}{' ✗' * (name in misses)}"
        for name, value in values.items()
    )
    if "dataset" in claim.for_each and "dataset" not in claim.where:
        ours += "".join(f"; {dataset}: not run" for dataset in results.manifest.not_run)
    # A simulation's findings follow from its inputs, so they can confirm nothing about people.
    verdict = "simulated" if results.manifest.simulated else "differs" if misses else "holds"
    return Judgement(ours, verdict)


def _value(claim: Claim, rows: pd.DataFrame) -> float:
    own = select(rows, claim.of)
    value = float(own[claim.metric].mean())
    if claim.against is None:
        return value
    if claim.against == "paper":
        other = float(own["paper"].mean())
    elif (rivals := select(rows, claim.against)).empty or math.isnan(value):
        return math.nan
    elif claim.compare == "crossing":
        curve = rivals[claim.metric].groupby(pd.to_numeric(rivals[claim.along], errors="coerce"))
        return _crossing(curve.mean(), value)
    else:  # where `against` lists several values, the best of them counts
        listed = [key for key, values in claim.against.items() if isinstance(values, list)]
        means = rivals.groupby(listed)[claim.metric].mean() if listed else None
        other = float(rivals[claim.metric].mean() if means is None else means.max())
    if claim.compare == "ratio":
        return value / other if other else math.nan
    return value - other


def _crossing(curve: pd.Series, level: float) -> float:
    """Where the curve first reaches `level`, between its points on a log scale."""
    if not (curve >= level).any():
        return math.inf
    first = int((curve >= level).argmax())
    around = curve.iloc[max(0, first - 1) : first + 1]
    return float(np.expm1(np.interp(level, around, np.log1p(around.index.to_numpy(float)))))


def _number(claim: Claim, value: float) -> str:
    if claim.compare == "crossing":
        return f"{value:,.0f}" if value < math.inf else "never, in the range run"
    if claim.compare == "ratio":
        return f"{value:.2f}×"
    return f"{value:.3f}" if claim.against is None else f"{value:+.3f}"


def _test(claim: Claim) -> str:
    subject = claim.metric if claim.against is None else claim.compare
    subject = str(claim.along) if claim.compare == "crossing" else subject
    bounds = {"≥": claim.at_least, "≤": claim.at_most}
    stated = [f"{sign} {bound:g}" for sign, bound in bounds.items() if bound is not None]
    return f"{subject} {' and '.join(stated)}"
